package imgest.media.picture;

import imgest.media.Framing;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Reads a GIF's first frame with FFmpeg, in its place on the whole screen. */
final class GifCodec implements Codec {
  private static final int EXTENSION = 0x21;
  private static final int FRAME = 0x2c;
  private static final int END = 0x3b;

  private final byte[] file;
  private final Header header;
  private final int firstFrameEnd;

  /** Walks to the end of the first frame, since FFmpeg takes a cut one for complete. */
  GifCodec(byte[] file) throws IOException {
    this.file = file;
    ByteBuffer in = Bytes.littleEndian(file);
    ByteBuffer screen = Bytes.take(in, 13);
    skipPalette(in, screen.get(10));
    for (int kind = in.get(); kind != FRAME; kind = in.get()) {
      if (kind != EXTENSION) {
        throw new IOException("it holds no picture");
      }
      skipBlocks(in);
    }
    // Left, top, width, height, flags.
    ByteBuffer frame = Bytes.take(in, 9);
    skipPalette(in, frame.get(8));
    skipBlocks(in);
    this.firstFrameEnd = in.position();
    // Browsers enlarge a screen that is too small for the first frame.
    this.header =
        new Header(
            Math.max(screen.getChar(6), frame.getChar(0) + frame.getChar(4)),
            Math.max(screen.getChar(8), frame.getChar(2) + frame.getChar(6)),
            Exif.NONE,
            Header.NO_PROFILE);
  }

  @Override
  public Header header() {
    return header;
  }

  @Override
  public Picture decode(Framing framing, MemoryBudget.Share memory) throws IOException {
    // The decoder may keep a second screen, to restore after the frame.
    long nativeBytes = Ffmpeg.nativeBytes(firstFrameEnd, header.width(), header.height(), 8);
    Canvas canvas = new Canvas(header, framing, memory, firstFrameEnd, nativeBytes);
    byte[] still = Arrays.copyOf(file, firstFrameEnd + 1);
    Bytes.littleEndian(still)
        .putChar(6, (char) header.width())
        .putChar(8, (char) header.height())
        .put(firstFrameEnd, (byte) END);
    Ffmpeg.decode(
        new Ffmpeg.Coded("gif", still, header.width(), header.height()),
        null,
        (y, rgba) -> canvas.paint(0, y, rgba));
    return canvas.picture();
  }

  private static void skipPalette(ByteBuffer in, int flags) {
    if ((flags & 0x80) != 0) {
      Bytes.skip(in, 6L << (flags & 7));
    }
  }

  /** Extensions and pixel data alike are one byte, then blocks up to an empty one. */
  private static void skipBlocks(ByteBuffer in) {
    Bytes.skip(in, 1);
    for (int length = in.get() & 0xff; length > 0; length = in.get() & 0xff) {
      Bytes.skip(in, length);
    }
  }
}
