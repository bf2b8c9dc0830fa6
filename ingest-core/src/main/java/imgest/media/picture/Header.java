package imgest.media.picture;

import imgest.media.Framing;

/**
 * What a file says before its pixels.
 *
 * @param width as stored, before any rotation
 * @param profile the embedded ICC profile, or empty
 */
@SuppressWarnings("ArrayRecordComponent")
record Header(int width, int height, Exif exif, byte[] profile) {
  static final byte[] NO_PROFILE = {};

  Header {
    if (width <= 0 || height <= 0) {
      throw new IllegalArgumentException("its size is given as " + width + "x" + height);
    }
  }

  /**
   * Returns the shape of pixels of these resolutions. A fax's 204 by 98 stand for 2 to 1, and 204
   * by 196 for square.
   */
  static double pixelHeight(double across, double down) {
    double ratio = Math.max(across / down, down / across);
    double rounded = ratio >= 1.4 && ratio <= 4.5 ? Math.round(2 * ratio) / 2.0 : 1;
    return across > down ? rounded : 1 / rounded;
  }

  long pixels() {
    return (long) width * height;
  }

  /** Returns the pixels left when each side is divided by the scale, and rounded up. */
  long pixelsAt(int scale) {
    return ((width - 1L) / scale + 1) * ((height - 1L) / scale + 1);
  }

  /** Returns by how much the framing shrinks the side that it shrinks less. */
  double shrinkFor(Framing framing) {
    return Math.min((double) width / framing.x().scaled(), (double) height / framing.y().scaled());
  }
}
