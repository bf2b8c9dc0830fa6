package imgest.model.remote;

import imgest.media.Pixels;
import java.util.function.IntBinaryOperator;

/**
 * Two built-in pictures. Stores record a server's vector for the first, so it must never change.
 */
public final class TestCards {
  /** The captions differ in length, so that their token counts show whether a server pads. */
  static final String FIRST_CAPTION = "a red circle";

  static final String SECOND_CAPTION = "a black and white chessboard pattern";

  private static final int SIDE = 256;

  private TestCards() {}

  /** A red disc on a sky that fades into grass. */
  public static Pixels first() {
    return draw(
        (x, y) ->
            Math.hypot(x - 96, y - 112) < 56 ? 0xd02020 : (0x40 << 16) | (0xb0 << 8) | (255 - y));
  }

  /** A chessboard. */
  public static Pixels second() {
    return draw((x, y) -> (x / 32 + y / 32) % 2 == 0 ? 0x101010 : 0xf0f0f0);
  }

  private static Pixels draw(IntBinaryOperator colourAt) {
    byte[] rgb = new byte[3 * SIDE * SIDE];
    for (int i = 0; i < rgb.length; i++) {
      rgb[i] = (byte) (colourAt.applyAsInt(i / 3 % SIDE, i / 3 / SIDE) >> (16 - 8 * (i % 3)));
    }
    return new Pixels(SIDE, SIDE, rgb);
  }
}
