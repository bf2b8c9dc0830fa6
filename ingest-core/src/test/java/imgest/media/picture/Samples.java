package imgest.media.picture;

import static imgest.media.picture.TestImages.encode;
import static imgest.media.picture.TestImages.scene;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** One small file of every supported kind, each showing the same scene. */
final class Samples {
  static final int WIDTH = 96;
  static final int HEIGHT = 64;

  /** The scene as pillow-heif saves it at quality 50: FFmpeg's LGPL build cannot encode HEVC. */
  private static final String HEIC =
      """
      AAAAHGZ0eXBoZWljAAAAAG1pZjFoZWljbWlhZgAAAVZtZXRhAAAAAAAAACFoZGxyAAAAAAAAAABwaWN0AAAAAAAAAAAA
      AAAAAAAAACJpbG9jAAAAAERAAAEAAQAAAAABegABAAAAAAAAAOgAAAAjaWluZgAAAAAAAQAAABVpbmZlAgAAAAABAABo
      dmMxAAAAAA5waXRtAAAAAAABAAAA1mlwcnAAAAC3aXBjbwAAAHhodmNDAQNwAAAAkAAAAAAAHvAA/P34+AAADwNgAAEA
      GEABDAH//wNwAAADAJAAAAMAAAMAHroCQGEAAQArQgEBA3AAAAMAkAAAAwAAAwAeoDCBBZbqSSmubgIaDAgAAAMAyAAA
      AwAIQGIAAQAHRAHBcrAiQAAAABNjb2xybmNseAABAA0ABoAAAAAUaXNwZQAAAAAAAABgAAAAQAAAABBwaXhpAAAAAAMI
      CAgAAAAXaXBtYQAAAAAAAAABAAEEgQIDBAAAAPBtZGF0AAAA5CgBrxOAaHLCSwE4YhxlesSH/wGpzOmvUP1fW8YACIOz
      7uMOiJDoAX0mDaEeWnHZwfz57a0b/oCa2mz2unUCpONkwgcghawEsHmuiyX5xGHO1OXrynMSNXyBRWgPRKXOqZtvygJ0
      iswYtxMY+Cyy1DUsUho+YZ1TcM8Q5HSYb7+KWPd9OL4//zxCqD4zMToYQ1aFNFfrKkFM1z2Rg12viRkqO5qUeE6uzAKX
      nYCv7ruNLajn0YNjgo81VYdncvv0KIbOMP+g1SspmQj4ulXpFBkoHx87THX3ka8mLOKA1sIXNEfuMA==
      """;

  private Samples() {}

  /** Each name starts with the format's. */
  static Map<String, byte[]> all() throws IOException {
    BufferedImage scene = scene(WIDTH, HEIGHT);
    Map<String, byte[]> files = new TreeMap<>();
    for (String format : List.of("jpeg", "png", "gif", "bmp", "tiff")) {
      files.put(format, encode(scene, format));
    }
    BufferedImage masked = new BufferedImage(WIDTH, HEIGHT, BufferedImage.TYPE_USHORT_565_RGB);
    masked.createGraphics().drawImage(scene, 0, 0, null);
    files.put("bmp masked", encode(masked, "bmp"));
    files.put("jpeg progressive", TestImages.progressiveJpeg(scene));
    files.put("jpeg reduced", encode(scene(4 * WIDTH, 4 * HEIGHT), "jpeg"));
    for (String compression : List.of("LZW", "Deflate", "PackBits", "JPEG")) {
      files.put("tiff " + compression, tiff(scene, compression, 0));
      files.put("tiff tiled " + compression, tiff(scene, compression, 32));
    }
    files.put("webp", NativeEncoder.webp(scene, 0));
    files.put("webp lossless", NativeEncoder.webp(scene, 1));
    files.put("webp animated", animatedWebp(WIDTH, HEIGHT, 0, scene));
    files.put("avif", AvifBuilder.of(scene).build());
    files.put("avif grid", AvifBuilder.tiled(scene, 64).build());
    files.put("heic", Base64.getMimeDecoder().decode(HEIC));
    return files;
  }

  /** Writes strips for a tile size of 0. Uses the JDK's writer, which is not the reader's twin. */
  static byte[] tiff(BufferedImage image, String compression, int tile) throws IOException {
    Iterator<ImageWriter> writers = ImageIO.getImageWritersByFormatName("tiff");
    ImageWriter writer = writers.next();
    while (!writer.getClass().getName().startsWith("com.sun.")) {
      writer = writers.next();
    }
    ImageWriteParam settings = writer.getDefaultWriteParam();
    settings.setCompressionMode(ImageWriteParam.MODE_EXPLICIT);
    settings.setCompressionType(compression);
    if (tile > 0) {
      settings.setTilingMode(ImageWriteParam.MODE_EXPLICIT);
      settings.setTiling(tile, tile, 0, 0);
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (MemoryCacheImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
      writer.setOutput(out);
      writer.write(null, new IIOImage(image, null, null), settings);
    }
    return bytes.toByteArray();
  }

  /** The first frame starts at {@code left}; a black frame follows, and then the extra chunks. */
  static byte[] animatedWebp(
      int width, int height, int left, BufferedImage first, byte[]... extra) {
    ByteArrayOutputStream content = new ByteArrayOutputStream();
    content.writeBytes("WEBP".getBytes(UTF_8));
    content.writeBytes(
        chunk(
            "VP8X",
            AvifBuilder.join(
                new byte[] {0x12, 0, 0, 0},
                Arrays.copyOf(triples(width - 1, height - 1).array(), 6))));
    content.writeBytes(chunk("ANIM", new byte[6]));
    for (BufferedImage frame : List.of(first, new BufferedImage(8, 8, first.getType()))) {
      byte[] still = NativeEncoder.webp(frame, 0);
      int start = Bytes.has(still, 12, "VP8X") ? 30 : 12;
      byte[] place = triples(left / 2, 0, frame.getWidth() - 1, frame.getHeight() - 1, 100).array();
      byte[] whole = AvifBuilder.join(place, Arrays.copyOfRange(still, start, still.length));
      content.writeBytes(chunk("ANMF", whole));
    }
    content.writeBytes(AvifBuilder.join(extra));
    return chunk("RIFF", content.toByteArray());
  }

  static byte[] chunk(String name, byte[] content) {
    int length = content.length;
    return Bytes.littleEndian(new byte[8 + length + length % 2])
        .put(name.getBytes(UTF_8))
        .putInt(length)
        .put(content)
        .array();
  }

  /** Returns numbers of three bytes each, and a last zero byte. */
  private static ByteBuffer triples(int... values) {
    ByteBuffer bytes = Bytes.littleEndian(new byte[3 * values.length + 1]);
    for (int i = 0; i < values.length; i++) {
      bytes.putInt(3 * i, values[i]);
    }
    return bytes;
  }
}
