package imgest.media.picture;

import imgest.media.Framing;
import imgest.media.Pixels;

/**
 * Gathers rows of a picture or of its tiles, and averages them in squares as they arrive, so that
 * the heap never holds the picture at full size. What is never painted is white.
 */
final class Canvas {
  /** The sum of a square of 16 by 16 samples still fits a char. */
  private static final int MAX_SCALE = 16;

  /** Squares are a crude filter: leave the last factor of three to the proper one. */
  private static final int OVERSAMPLING = 3;

  private final Header header;
  private final int scale;
  private final int width;

  /** Sums of 255 less each sample, which makes zero white. */
  private final char[] darkness;

  /** Takes the memory for the canvas, and for what the decoder needs beside it. */
  Canvas(
      Header header, Framing framing, MemoryBudget.Share memory, long heapBytes, long nativeBytes) {
    this.header = header;
    this.scale = scaleFor(header, framing);
    this.width = (header.width() - 1) / scale + 1;
    // Each pixel is three sums, and at the end three bytes.
    memory.take(heapBytes + 9 * header.pixelsAt(scale) + 4L * header.width(), nativeBytes);
    this.darkness = new char[Math.toIntExact(3 * header.pixelsAt(scale))];
  }

  /** Returns the side of the squares that may be averaged, for this framing. */
  static int scaleFor(Header header, Framing framing) {
    return (int) Math.max(1, Math.min(MAX_SCALE, header.shrinkFor(framing) / OVERSAMPLING));
  }

  /** Paints a row whose first pixel is at (left, y). What lies outside the picture is dropped. */
  void paint(int left, int y, byte[] rgba) {
    if (y < 0 || y >= header.height()) {
      return;
    }
    int end = Math.min(header.width(), left + rgba.length / 4);
    int x = Math.max(0, left);
    for (int square = x / scale; x < end; square++) {
      int red = 0;
      int green = 0;
      int blue = 0;
      for (int stop = Math.min(end, (square + 1) * scale); x < stop; x++) {
        int at = 4 * (x - left);
        int alpha = rgba[at + 3] & 0xff;
        red += (~rgba[at] & 0xff) * alpha;
        green += (~rgba[at + 1] & 0xff) * alpha;
        blue += (~rgba[at + 2] & 0xff) * alpha;
      }
      int to = 3 * (y / scale * width + square);
      darkness[to] = (char) (darkness[to] + (red + 127) / 255);
      darkness[to + 1] = (char) (darkness[to + 1] + (green + 127) / 255);
      darkness[to + 2] = (char) (darkness[to + 2] + (blue + 127) / 255);
    }
  }

  Picture picture() {
    byte[] rgb = new byte[darkness.length];
    int height = darkness.length / 3 / width;
    for (int y = 0; y < height; y++) {
      int rows = Math.min(scale, header.height() - y * scale);
      for (int x = 0; x < width; x++) {
        int area = rows * Math.min(scale, header.width() - x * scale);
        int at = 3 * (y * width + x);
        for (int i = at; i < at + 3; i++) {
          rgb[i] = (byte) (255 - (darkness[i] + area / 2) / area);
        }
      }
    }
    return new Picture(
        new Pixels(width, height, rgb), scale, header.width(), header.height(), header.profile());
  }
}
