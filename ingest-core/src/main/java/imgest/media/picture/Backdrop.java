package imgest.media.picture;

/** What shows through a transparent picture. */
enum Backdrop {
  WHITE,
  /**
   * For a picture that is white wherever it is not transparent. It is grey, so that a white shape
   * on black is another picture.
   */
  DARK,
  /** For a picture whose alpha is unused: each pixel counts as opaque. */
  NONE;

  static final int DARK_GREY = 64;

  /** Returns a sample as it shows on this backdrop. */
  int blend(int sample, int alpha) {
    return switch (this) {
      case WHITE -> (sample * alpha + 255 * (255 - alpha) + 127) / 255;
      case DARK -> (sample * alpha + DARK_GREY * (255 - alpha) + 127) / 255;
      case NONE -> sample;
    };
  }

  /** Returns a sample that was stored multiplied by its alpha as it was before. */
  static int straight(int sample, int alpha) {
    return alpha == 0 ? 0 : Math.min(255, (255 * sample + alpha / 2) / alpha);
  }
}
