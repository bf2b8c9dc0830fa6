package imgest.media.picture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import imgest.media.Framing;
import imgest.media.Pixels;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import javax.imageio.IIOImage;
import javax.imageio.ImageIO;
import javax.imageio.ImageWriteParam;
import javax.imageio.ImageWriter;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Makes image files in memory. */
final class TestImages {
  private TestImages() {}

  /** Smooth, and unlike itself when turned or mirrored. */
  static BufferedImage scene(int width, int height) {
    BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_3BYTE_BGR);
    for (int y = 0; y < height; y++) {
      for (int x = 0; x < width; x++) {
        int blue = (int) (127 + 120 * Math.sin(9.0 * x / width + 5.0 * y / height));
        image.setRGB(x, y, (255 * x / width) << 16 | (255 * y / height) << 8 | blue);
      }
    }
    return image;
  }

  static byte[] encode(BufferedImage image, String format) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    assertThat(ImageIO.write(image, format, bytes)).isTrue();
    return bytes.toByteArray();
  }

  static byte[] progressiveJpeg(BufferedImage image) throws IOException {
    ImageWriter writer = ImageIO.getImageWritersByFormatName("jpeg").next();
    ImageWriteParam settings = writer.getDefaultWriteParam();
    settings.setProgressiveMode(ImageWriteParam.MODE_DEFAULT);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (MemoryCacheImageOutputStream out = new MemoryCacheImageOutputStream(bytes)) {
      writer.setOutput(out);
      writer.write(null, new IIOImage(image, null, null), settings);
    }
    return bytes.toByteArray();
  }

  /** Returns a TIFF structure with the orientation, and a capture time of 19 characters. */
  static byte[] exif(int orientation, String time) {
    ByteBuffer tiff =
        ByteBuffer.allocate(76).put("MM\0*".getBytes(UTF_8)).putInt(8).putShort((short) 2);
    tiff.putShort((short) 0x0112).putShort((short) 3).putInt(1).putInt(orientation << 16);
    tiff.putShort((short) 0x8769).putShort((short) 4).putInt(1).putInt(38).putInt(0);
    tiff.putShort((short) 1)
        .putShort((short) 0x9003)
        .putShort((short) 2)
        .putInt(20)
        .putInt(56)
        .putInt(0);
    return tiff.put(time.getBytes(UTF_8)).array();
  }

  /** Returns an uncompressed TIFF of a 3-byte picture, with the same two EXIF tags. */
  static byte[] tiffWithExif(BufferedImage image, int orientation, String time) {
    int width = image.getWidth();
    int height = image.getHeight();
    byte[] rgb = (byte[]) image.getRaster().getDataElements(0, 0, width, height, null);
    byte[] exif = exif(orientation, time);
    // The EXIF block is a TIFF already: keep its second directory, and point to a new first one.
    int[][] tags = {
      {256, width},
      {257, height},
      {258, 8},
      {262, 2},
      {273, exif.length},
      {274, orientation},
      {277, 3},
      {279, rgb.length},
      {0x8769, 38}
    };
    int directory = exif.length + rgb.length;
    ByteBuffer tiff = ByteBuffer.allocate(directory + 6 + 12 * tags.length).put(exif).put(rgb);
    tiff.putInt(4, directory).putShort((short) tags.length);
    for (int[] tag : tags) {
      tiff.putShort((short) tag[0]).putShort((short) 4).putInt(1).putInt(tag[1]);
    }
    return tiff.array();
  }

  /** Decodes at full size. */
  static Pixels whole(byte[] file) {
    return ImageDecoder.decode(file, TestImages::framing).pixels();
  }

  static Pixels whole(BufferedImage image) throws IOException {
    return whole(encode(image, "png"));
  }

  /** Decodes at 48x32. */
  static DecodedImage small(byte[] file) {
    return ImageDecoder.decode(file, (width, height) -> framing(48, 32));
  }

  static Framing framing(int width, int height) {
    return new Framing(
        Framing.Span.whole(width), Framing.Span.whole(height), Framing.Filter.BICUBIC);
  }

  /** Returns the scene, transparent at the left and opaque at the right. */
  static BufferedImage fadingScene(int width, int height) {
    BufferedImage scene = scene(width, height);
    BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_4BYTE_ABGR);
    for (int y = 0; y < height; y++) {
      for (int x = 0; x < width; x++) {
        image.setRGB(x, y, (scene.getRGB(x, y) & 0xffffff) | (255 * x / width) << 24);
      }
    }
    return image;
  }

  /** Adds an APPn segment after the JFIF header. */
  static byte[] withSegment(byte[] jpeg, int app, String tag, byte[] content) {
    int at = 4 + ByteBuffer.wrap(jpeg).getShort(4);
    int length = 2 + tag.length() + content.length;
    return ByteBuffer.allocate(jpeg.length + 2 + length)
        .put(jpeg, 0, at)
        .putShort((short) (0xffe0 + app))
        .putShort((short) length)
        .put(tag.getBytes(UTF_8))
        .put(content)
        .put(jpeg, at, jpeg.length - at)
        .array();
  }

  /** Adds a chunk after the PNG's header. */
  static byte[] withChunk(byte[] png, String type, byte[] content) {
    int at = 33;
    java.util.zip.CRC32 crc = new java.util.zip.CRC32();
    crc.update(type.getBytes(UTF_8));
    crc.update(content);
    return ByteBuffer.allocate(png.length + 12 + content.length)
        .put(png, 0, at)
        .putInt(content.length)
        .put(type.getBytes(UTF_8))
        .put(content)
        .putInt((int) crc.getValue())
        .put(png, at, png.length - at)
        .array();
  }

  static double meanDifference(Pixels a, Pixels b) {
    assertThat(List.of(a.width(), a.height())).isEqualTo(List.of(b.width(), b.height()));
    return IntStream.range(0, a.rgb().length)
        .map(i -> Math.abs((a.rgb()[i] & 0xff) - (b.rgb()[i] & 0xff)))
        .average()
        .orElseThrow();
  }
}
