package imgest.media.picture;

import imgest.media.Framing;
import imgest.media.Pixels;
import java.util.Arrays;

/**
 * A picture reduced to a grid of mean colours, which is enough to tell that it shows nothing, or
 * nothing new.
 */
public final class Sketch {
  private static final int SIDE = 64;

  /**
   * Two cells differ if a colour is further apart than this, of 255. Noise and compression stay
   * below it.
   */
  private static final int NOTICEABLE = 14;

  /**
   * So many cells may differ in the same picture, as a mouse pointer or a running clock makes them.
   */
  private static final int FEW_CELLS = 6;

  private final int[] cells = new int[3 * SIDE * SIDE];

  public Sketch(Pixels picture) {
    Framing.Span side = Framing.Span.whole(SIDE);
    byte[] rgb =
        ImageDecoder.framed(
                picture, Orientation.UPRIGHT, new Framing(side, side, Framing.Filter.BILINEAR))
            .rgb();
    Arrays.setAll(cells, at -> rgb[at] & 0xff);
  }

  public boolean isFlat() {
    long[] sums = new long[3];
    for (int at = 0; at < cells.length; at++) {
      sums[at % 3] += cells[at];
    }
    int[] even = new int[cells.length];
    Arrays.setAll(even, at -> (int) (sums[at % 3] / (SIDE * SIDE)));
    return isNear(even);
  }

  public boolean repeats(Sketch earlier) {
    return isNear(earlier.cells);
  }

  private boolean isNear(int[] other) {
    int differing = 0;
    for (int cell = 0; cell < cells.length; cell += 3) {
      int apart = 0;
      for (int at = cell; at < cell + 3; at++) {
        apart = Math.max(apart, Math.abs(cells[at] - other[at]));
      }
      differing += apart > NOTICEABLE ? 1 : 0;
    }
    return differing <= FEW_CELLS;
  }
}
