package imgest.media.picture;

import imgest.media.Pixels;

/**
 * A decoded picture, as stored: not yet upright, and in its own colour space.
 *
 * @param scale stored pixels for each of these
 * @param storedWidth the full width, which at a reduced size ends within the last pixel
 * @param profile the ICC profile of the pixels, or empty for sRGB
 * @param transparent whether the backdrop shows anywhere
 */
@SuppressWarnings("ArrayRecordComponent")
record Picture(
    Pixels pixels,
    int scale,
    int storedWidth,
    int storedHeight,
    byte[] profile,
    boolean transparent) {
  Picture(Pixels pixels, int scale, int storedWidth, int storedHeight, byte[] profile) {
    this(pixels, scale, storedWidth, storedHeight, profile, false);
  }

  /** Returns it as a picture that was this many times as large before its decoder shrank it. */
  Picture shrunkFrom(int factor, int width, int height, byte[] itsProfile) {
    return new Picture(pixels, scale * factor, width, height, itsProfile, transparent);
  }
}
