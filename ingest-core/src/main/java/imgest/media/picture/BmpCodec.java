package imgest.media.picture;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import imgest.media.Framing;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Reads BMP with FFmpeg, except for pixels described by bit masks: FFmpeg knows only a few of
 * those, and the JDK's reader takes any.
 */
final class BmpCodec implements Codec {
  /** Where the second header starts, whose size tells its version. */
  private static final int INFO = 14;

  /** Four letters, stored backwards. */
  private static final int COLOUR_SPACE = INFO + 56;

  private static final int OS2_SIZE = 12;
  private static final int V5_SIZE = 124;
  private static final int UNCOMPRESSED = 0;
  private static final int BIT_MASKS = 3;

  private final byte[] file;
  private final Header header;

  BmpCodec(byte[] file) throws EOFException {
    this.file = file;
    ByteBuffer in = Bytes.littleEndian(file);
    int size = in.getInt(INFO);
    if (file.length <= INFO + size) {
      throw new EOFException();
    }
    if (size == OS2_SIZE) {
      this.header =
          new Header(in.getChar(INFO + 4), in.getChar(INFO + 6), Exif.NONE, Header.NO_PROFILE);
      return;
    }
    // A negative height means that the rows run from the top.
    int height = Math.abs(in.getInt(INFO + 8));
    this.header =
        new Header(
            in.getInt(INFO + 4),
            height,
            Exif.NONE,
            size == V5_SIZE ? profile(file) : Header.NO_PROFILE);
  }

  @Override
  public Header header() {
    return header;
  }

  @Override
  public Picture decode(Framing framing, Backdrop backdrop, MemoryBudget.Share memory)
      throws IOException {
    ByteBuffer in = Bytes.littleEndian(file);
    int compression = in.getInt(INFO) >= 40 ? in.getInt(INFO + 16) : UNCOMPRESSED;
    if (compression == BIT_MASKS) {
      return decodeMasked(backdrop, memory);
    }
    // 1 and 2 are run-length codings.
    if (compression < 0 || compression > BIT_MASKS) {
      throw ImageDecoder.unsupported("BMP with compression " + compression);
    }
    // FFmpeg leaves the rest of a cut run-length picture blank.
    int bits = in.getChar(INFO + (in.getInt(INFO) == OS2_SIZE ? 10 : 14));
    long length = compression == UNCOMPRESSED ? header.pixels() * bits / 8 : in.getInt(INFO + 20);
    if (in.getInt(10) + length > file.length) {
      throw new EOFException();
    }
    long nativeBytes = Ffmpeg.nativeBytes(file.length, header.width(), header.height(), 4);
    Canvas canvas = new Canvas(header, framing, backdrop, memory, 0, nativeBytes);
    Ffmpeg.decode(
        new Ffmpeg.Coded("bmp", file, header.width(), header.height()),
        ColourCoding.FULL_RANGE,
        (y, rgba) -> canvas.paint(0, y, rgba));
    return canvas.picture();
  }

  private Picture decodeMasked(Backdrop backdrop, MemoryBudget.Share memory) throws IOException {
    int step = ImageIoInput.reserve(header, 32, 0, memory);
    byte[] bytes = file;
    if (Bytes.has(file, COLOUR_SPACE, "KNIL")) {
      // The file names its profile by a path, which some JDKs would open. Call it sRGB instead.
      bytes = file.clone();
      ByteBuffer.wrap(bytes).put(COLOUR_SPACE, "BGRs".getBytes(ISO_8859_1));
    }
    try (ImageIoInput input = new ImageIoInput(ImageIoPlugins.BMP, bytes)) {
      return input.read(header, step, backdrop, null, header.profile());
    }
  }

  private static byte[] profile(byte[] file) {
    ByteBuffer in = Bytes.littleEndian(file);
    long start = INFO + Integer.toUnsignedLong(in.getInt(INFO + 112));
    long end = start + Integer.toUnsignedLong(in.getInt(INFO + 116));
    return Bytes.has(file, COLOUR_SPACE, "DEBM") && end <= file.length
        ? Arrays.copyOfRange(file, (int) start, (int) end)
        : Header.NO_PROFILE;
  }
}
