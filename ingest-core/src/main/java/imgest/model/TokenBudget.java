package imgest.model;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.media.Framing;

/** Qwen3-VL's sizing of pictures: whole tokens along each side, between 4 and a cap in all. */
record TokenBudget(int tokenSide, int maxTokens) {
  static final int PUBLISHED_SIDE = 32;

  private static final int MIN_TOKENS = 4;
  private static final int MAX_RATIO = 200;

  Framing framing(int width, int height) {
    if (Math.max(width, height) > (long) MAX_RATIO * Math.min(width, height)) {
      throw new ImgestException(
          ErrorCode.BAD_IMAGE,
          "at %sx%s it is over %s times as long as wide, which this model does not take"
              .formatted(width, height, MAX_RATIO));
    }
    double area = (double) width * height;
    double token = (double) tokenSide * tokenSide;
    // Python rounds halves to even.
    double columns = Math.max(1, Math.rint((double) width / tokenSide));
    double rows = Math.max(1, Math.rint((double) height / tokenSide));
    if (columns * rows > maxTokens) {
      double shrink = Math.sqrt(area / (maxTokens * token));
      columns = Math.max(1, Math.floor(width / shrink / tokenSide));
      rows = Math.max(1, Math.floor(height / shrink / tokenSide));
    } else if (columns * rows < MIN_TOKENS) {
      double growth = Math.sqrt(MIN_TOKENS * token / area);
      columns = Math.ceil(width * growth / tokenSide);
      rows = Math.ceil(height * growth / tokenSide);
    }
    return new Framing(
        Framing.Span.whole(((int) columns) * tokenSide),
        Framing.Span.whole(((int) rows) * tokenSide),
        Framing.Filter.BICUBIC);
  }

  /** For other models: the picture as it is, unless it is larger than the cap's area. */
  Framing shrinking(int width, int height) {
    double scale = Math.min(1, tokenSide * Math.sqrt(maxTokens / ((double) width * height)));
    return new Framing(
        Framing.Span.whole(Math.max(1, (int) (width * scale))),
        Framing.Span.whole(Math.max(1, (int) (height * scale))),
        Framing.Filter.BICUBIC);
  }
}
