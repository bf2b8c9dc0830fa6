package imgest.media.picture;

import imgest.media.Framing;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reads a GIF's frames with FFmpeg, in its place on the whole screen. */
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
  public Picture decode(Framing framing, Backdrop backdrop, MemoryBudget.Share memory)
      throws IOException {
    return new AnimationFrame(
            header, new Ffmpeg.Coded("gif", firstFrame(), header.width(), header.height()))
        .decode(framing, backdrop, memory);
  }

  private byte[] firstFrame() {
    byte[] still = Arrays.copyOf(file, firstFrameEnd + 1);
    return Bytes.littleEndian(still)
        .putChar(6, (char) header.width())
        .putChar(8, (char) header.height())
        .put(firstFrameEnd, (byte) END)
        .array();
  }

  @Override
  public List<Codec> laterFrames() {
    List<byte[]> frames = new ArrayList<>(List.of(firstFrame()));
    ByteBuffer in = Bytes.littleEndian(file).position(firstFrameEnd);
    for (int start = firstFrameEnd; in.hasRemaining() && in.get(in.position()) != END; ) {
      boolean isFrame = in.get() == FRAME;
      if (isFrame) {
        skipPalette(in, Bytes.take(in, 9).get(8));
      }
      skipBlocks(in);
      if (isFrame) {
        frames.add(Arrays.copyOfRange(file, start, in.position()));
        start = in.position();
      }
    }
    return AnimationFrame.later(header, "gif", new byte[0], frames);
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
