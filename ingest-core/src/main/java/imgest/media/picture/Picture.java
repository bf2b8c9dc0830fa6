package imgest.media.picture;

import imgest.media.Pixels;

/**
 * A decoded picture, as stored: not yet upright, and in its own colour space.
 *
 * @param scale stored pixels for each of these
 * @param storedWidth the full width, which at a reduced size ends within the last pixel
 * @param profile the ICC profile of the pixels, or empty for sRGB
 */
@SuppressWarnings("ArrayRecordComponent")
record Picture(Pixels pixels, int scale, int storedWidth, int storedHeight, byte[] profile) {}
