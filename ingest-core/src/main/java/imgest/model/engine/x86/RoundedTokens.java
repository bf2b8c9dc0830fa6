package imgest.model.engine.x86;

import static imgest.model.engine.x86.Tiling.SPAN;
import static imgest.model.engine.x86.Tiling.covering;

import org.jspecify.annotations.Nullable;

/**
 * The input of a product, rounded to bytes in memory that the caller owns. That memory holds the
 * kernels' scratch space, then the bytes, and then each token's step.
 */
public record RoundedTokens(Tiling tiling, long address, int count, int width) {
  /**
   * Returns how many rows the kernels may read and write for this many tokens. Their last tile may
   * lack all but one of its tokens, and the largest tile is that of AMX.
   */
  public static int paddedCount(int count) {
    return count + Tiling.AMX.tokens - 1;
  }

  /** Returns how wide a row of the input must be. Zeros fill what is beyond its own width. */
  public static int paddedWidth(int width) {
    return covering(width, SPAN) * SPAN;
  }

  public static long bytesNeeded(int count, int width) {
    return scratchBytes(width) + (long) paddedCount(count) * (paddedWidth(width) + Float.BYTES);
  }

  /** Returns the room for a tile's totals, or for one prepared token. */
  private static int scratchBytes(int width) {
    return Math.max(Tiling.AMX.tokens * Tiling.AMX.lineBytes(), paddedWidth(width) * Float.BYTES);
  }

  /** Fills its memory from the padded rows of floats at this address. */
  public void round(long floats, @Nullable Preparation preparation) {
    RoundingKernel.run(floats, this, preparation);
  }

  long scratch() {
    return address;
  }

  long bytes() {
    return address + scratchBytes(width);
  }

  long steps() {
    return bytes() + (long) paddedCount(count) * paddedWidth(width);
  }

  int spans() {
    return covering(width, SPAN);
  }

  int tiles() {
    return covering(count, tokensOfTile());
  }

  int tokensOfTile() {
    return tiling.tokensOfTile(count);
  }
}
