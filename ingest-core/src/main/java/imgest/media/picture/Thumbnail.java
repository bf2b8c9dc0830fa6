package imgest.media.picture;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.RunOptions;
import imgest.media.Blob;
import imgest.media.Decoding;
import imgest.media.Framing;
import imgest.media.Medium;

/** Makes a small upright JPEG of a picture, which holds nothing of the file but its pixels. */
public final class Thumbnail {
  private Thumbnail() {}

  /**
   * Fits a part of an item into a square of this side, never enlarging it.
   *
   * @param part its id, or empty for the first
   * @throws ImgestException with the bare reason
   */
  public static byte[] jpeg(
      Medium medium, Blob content, String part, int side, RunOptions options) {

    return PictureWriter.jpeg(
        medium
            .picture(content, part, fitting(side, options))
            .orElseThrow(
                () ->
                    new ImgestException(ErrorCode.BAD_IMAGE, "its file no longer has that part")));
  }

  /** Asks a medium for whole pictures that fit a square of this side. */
  public static Decoding fitting(int side, RunOptions options) {
    return new Decoding((width, height) -> fit(width, height, side), options);
  }

  private static Framing fit(int width, int height, int side) {
    double scale = Math.min(1, (double) side / Math.max(width, height));
    return new Framing(span(width, scale), span(height, scale), Framing.Filter.BICUBIC);
  }

  private static Framing.Span span(int length, double scale) {
    return Framing.Span.whole((int) Math.max(1, Math.round(length * scale)));
  }
}
