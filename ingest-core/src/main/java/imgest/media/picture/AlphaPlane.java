package imgest.media.picture;

import java.awt.Dimension;
import java.io.IOException;

/** The transparency of a HEIF picture, which is coded as a grey picture of its own, of any size. */
final class AlphaPlane {
  private final Dimension size;
  private final Dimension pictureSize;
  private final boolean premultiplied;
  private final byte[] samples;

  AlphaPlane(HeifImage image, Dimension pictureSize, boolean premultiplied) throws IOException {
    this.size = image.size();
    this.pictureSize = pictureSize;
    this.premultiplied = premultiplied;
    this.samples = new byte[Math.toIntExact(image.pixels())];
    image.decode(ColourCoding.FULL_RANGE, 1, this::keep);
  }

  private void keep(int left, int y, byte[] rgba) {
    int end = y < size.height ? Math.min(size.width, left + rgba.length / 4) : 0;
    for (int x = left; x < end; x++) {
      samples[y * size.width + x] = rgba[4 * (x - left) + 1];
    }
  }

  /** Makes a row of the picture, whose first pixel is at (left, y), as transparent as it is. */
  void applyTo(int left, int y, byte[] rgba) {
    int end = y < pictureSize.height ? Math.min(pictureSize.width, left + rgba.length / 4) : 0;
    long row = (long) y * size.height / pictureSize.height * size.width;
    for (int x = left; x < end; x++) {
      byte alpha = samples[(int) (row + (long) x * size.width / pictureSize.width)];
      int at = 4 * (x - left);
      if (premultiplied) {
        for (int i = at; i < at + 3; i++) {
          rgba[i] = (byte) Backdrop.straight(rgba[i] & 0xff, alpha & 0xff);
        }
      }
      rgba[at + 3] = alpha;
    }
  }
}
