package imgest.model.engine.avx2;

import static imgest.model.engine.avx2.Tiling.SPAN;
import static imgest.model.engine.avx2.Tiling.TOKENS;
import static imgest.model.engine.avx2.Tiling.covering;

/**
 * The input of a product, rounded to bytes in memory that the caller owns. That memory holds room
 * for a tile's totals, then the bytes, and then each token's step.
 */
public record RoundedTokens(long address, int count, int width) {
  /** Returns how many rows the kernels read and write for this many tokens. */
  public static int paddedCount(int count) {
    return covering(count, TOKENS) * TOKENS;
  }

  /** Returns how wide a row of the input must be. Zeros fill what is beyond its own width. */
  public static int paddedWidth(int width) {
    return covering(width, SPAN) * SPAN;
  }

  public static long bytesNeeded(int count, int width) {
    return ProductKernel.TOTALS_BYTES
        + (long) paddedCount(count) * (paddedWidth(width) + Float.BYTES);
  }

  /** Fills its memory from the padded rows of floats at this address. */
  public void round(long floats) {
    RoundingKernel.run(floats, bytes(), steps(), spans(), tiles());
  }

  long totals() {
    return address;
  }

  long bytes() {
    return address + ProductKernel.TOTALS_BYTES;
  }

  long steps() {
    return bytes() + (long) paddedCount(count) * paddedWidth(width);
  }

  int spans() {
    return covering(width, SPAN);
  }

  int tiles() {
    return covering(count, TOKENS);
  }
}
