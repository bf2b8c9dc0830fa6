package imgest.media.picture;

import imgest.media.Framing;
import imgest.media.Pixels;

/** Makes a small upright JPEG of a picture, which holds nothing of the file but its pixels. */
public final class Thumbnail {
  private Thumbnail() {}

  /**
   * Fits the picture into a square of this side, never enlarging it.
   *
   * @throws ImgestException as {@link ImageDecoder#decode} does
   */
  public static byte[] jpeg(byte[] file, int side) {
    Pixels pixels = ImageDecoder.decode(file, (width, height) -> fit(width, height, side)).pixels();
    return PictureWriter.jpeg(pixels);
  }

  private static Framing fit(int width, int height, int side) {
    double scale = Math.min(1, (double) side / Math.max(width, height));
    return new Framing(span(width, scale), span(height, scale), Framing.Filter.BICUBIC);
  }

  private static Framing.Span span(int length, double scale) {
    return Framing.Span.whole((int) Math.max(1, Math.round(length * scale)));
  }
}
