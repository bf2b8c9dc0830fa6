package imgest.media.picture;

import imgest.media.Framing;
import imgest.media.Pixels;

/**
 * Gathers rows of a picture or of its tiles, and averages them in squares as they arrive, so that
 * the heap never holds the picture at full size. What is never painted is white, or black for a
 * dark backdrop.
 */
final class Canvas {
  /** The sum of a square of 16 by 16 samples still fits a char. */
  private static final int MAX_SCALE = 16;

  /** Squares are a crude filter: leave the last factor of three to the proper one. */
  private static final int OVERSAMPLING = 3;

  private final Header header;
  private final int scale;
  private final int width;

  private final Backdrop backdrop;

  /** All ones for a white backdrop, else zero. */
  private final int ground;

  private long opacity;

  /** Sums of how far each sample is from that ground. */
  private final char[] distances;

  /** Takes the memory for the canvas, and for what the decoder needs beside it. */
  Canvas(
      Header header,
      Framing framing,
      Backdrop backdrop,
      MemoryBudget.Share memory,
      long heapBytes,
      long nativeBytes) {
    this.backdrop = backdrop;
    this.ground = backdrop == Backdrop.DARK ? 0 : 0xff;
    this.header = header;
    this.scale = scaleFor(header, framing);
    this.width = (header.width() - 1) / scale + 1;
    // Each pixel is three sums, and at the end three bytes.
    memory.take(heapBytes + 9 * header.pixelsAt(scale) + 4L * header.width(), nativeBytes);
    this.distances = new char[Math.toIntExact(3 * header.pixelsAt(scale))];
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
    int ignored = backdrop == Backdrop.NONE ? 0xff : 0;
    int lift = backdrop == Backdrop.DARK ? Backdrop.DARK_GREY : 0;
    for (int square = x / scale; x < end; square++) {
      int red = 0;
      int green = 0;
      int blue = 0;
      int shown = 0;
      for (int stop = Math.min(end, (square + 1) * scale); x < stop; x++) {
        int at = 4 * (x - left);
        int alpha = (rgba[at + 3] | ignored) & 0xff;
        shown += 255 - alpha;
        red += ((rgba[at] ^ ground) & 0xff) * alpha;
        green += ((rgba[at + 1] ^ ground) & 0xff) * alpha;
        blue += ((rgba[at + 2] ^ ground) & 0xff) * alpha;
      }
      opacity -= shown;
      int to = 3 * (y / scale * width + square);
      distances[to] = (char) (distances[to] + (red + lift * shown + 127) / 255);
      distances[to + 1] = (char) (distances[to + 1] + (green + lift * shown + 127) / 255);
      distances[to + 2] = (char) (distances[to + 2] + (blue + lift * shown + 127) / 255);
    }
    opacity += 255L * Math.max(0, end - Math.max(0, left));
  }

  Picture picture() {
    byte[] rgb = new byte[distances.length];
    int height = distances.length / 3 / width;
    for (int y = 0; y < height; y++) {
      int rows = Math.min(scale, header.height() - y * scale);
      for (int x = 0; x < width; x++) {
        int area = rows * Math.min(scale, header.width() - x * scale);
        int at = 3 * (y * width + x);
        for (int i = at; i < at + 3; i++) {
          rgb[i] = (byte) (ground ^ ((distances[i] + area / 2) / area));
        }
      }
    }
    return new Picture(
        new Pixels(width, height, rgb),
        scale,
        header.width(),
        header.height(),
        header.profile(),
        opacity < 255 * header.pixels());
  }
}
