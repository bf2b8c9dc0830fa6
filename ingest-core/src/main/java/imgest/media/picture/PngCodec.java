package imgest.media.picture;

import com.drew.imaging.png.PngChunk;
import com.drew.imaging.png.PngChunkReader;
import com.drew.imaging.png.PngChunkType;
import com.drew.imaging.png.PngHeader;
import com.drew.imaging.png.PngProcessingException;
import com.drew.lang.SequentialByteArrayReader;
import imgest.media.Framing;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.zip.InflaterInputStream;
import javax.imageio.ImageTypeSpecifier;

/** Reads PNG with the JDK's reader, which gives an animation's default picture. */
final class PngCodec implements Codec {
  private static final int MAX_PROFILE_BYTES = 16 << 20;
  private static final int SIGNATURE_BYTES = 8;
  private static final byte[] END_CHUNK = HexFormat.of().parseHex("0000000049454e44ae426082");

  private final byte[] file;
  private final Header header;

  PngCodec(byte[] stored) throws IOException {
    this.file = withEndChunk(stored);
    Set<PngChunkType> wanted = Set.of(PngChunkType.IHDR, PngChunkType.eXIf, PngChunkType.iCCP);
    try {
      Map<PngChunkType, byte[]> chunks = new HashMap<>();
      for (PngChunk chunk :
          new PngChunkReader().extract(new SequentialByteArrayReader(file), wanted)) {
        chunks.putIfAbsent(chunk.getType(), chunk.getBytes());
      }
      PngHeader size = new PngHeader(chunks.get(PngChunkType.IHDR));
      byte[] exif = chunks.get(PngChunkType.eXIf);
      byte[] profile = chunks.get(PngChunkType.iCCP);
      this.header =
          new Header(
              size.getImageWidth(),
              size.getImageHeight(),
              exif == null ? Exif.NONE : Exif.ofBlock(exif),
              profile == null ? Header.NO_PROFILE : inflateProfile(profile));
    } catch (PngProcessingException e) {
      throw new IOException(e);
    }
  }

  @Override
  public Header header() {
    return header;
  }

  @Override
  public Picture decode(Framing framing, MemoryBudget.Share memory) throws IOException {
    try (ImageIoInput input = new ImageIoInput(ImageIoPlugins.PNG, file)) {
      ImageTypeSpecifier type = input.reader().getImageTypes(0).next();
      int step = ImageIoInput.reserve(header, ImageIoInput.bitsPerPixel(type), 0, memory);
      return input.read(header, step, type, header.profile());
    }
  }

  /** The readers insist on the last chunk, which is empty. They notice missing pixels anyway. */
  private static byte[] withEndChunk(byte[] file) {
    ByteBuffer in = ByteBuffer.wrap(file);
    long at = SIGNATURE_BYTES;
    while (at + END_CHUNK.length <= file.length) {
      if (Bytes.has(file, (int) at + 4, "IEND")) {
        return file;
      }
      // Each chunk has its length, its type and a checksum around its content.
      at += Integer.toUnsignedLong(in.getInt((int) at)) + END_CHUNK.length;
    }
    return at > file.length || at == SIGNATURE_BYTES
        ? file
        : ByteBuffer.allocate((int) at + END_CHUNK.length)
            .put(file, 0, (int) at)
            .put(END_CHUNK)
            .array();
  }

  /** The chunk is a name, a zero, the compression method, and the deflated profile. */
  private static byte[] inflateProfile(byte[] chunk) {
    int start = 0;
    while (start < chunk.length && chunk[start] != 0) {
      start++;
    }
    try (InputStream in =
        new InflaterInputStream(new ByteArrayInputStream(chunk, start + 2, chunk.length))) {
      return in.readNBytes(MAX_PROFILE_BYTES);
    } catch (IOException e) {
      // Viewers show such a picture as sRGB.
      return Header.NO_PROFILE;
    }
  }
}
