package imgest.model.engine.x86;

import imgest.model.arch.Linear;
import imgest.model.engine.Int8Matrix;
import java.nio.ByteBuffer;

/** A way to add up a tile's products, with the rounding and the order of weights that it needs. */
interface Sums {
  static Sums of(Tiling tiling) {
    return tiling.hasDotProduct() ? new DotSums(tiling) : new StrandSums();
  }

  Int8Matrix round(Linear layer);

  /** Packs one output's weights into its four bytes of each line, from this position. */
  void pack(byte[] weights, ByteBuffer packed, int at);

  /**
   * Emits code that leaves a tile's 32-bit totals in the first registers, token after token. It
   * moves {@link ProductKernel#INPUT} and {@link ProductKernel#WEIGHTS} past what it has read.
   */
  void emit(Assembler code);
}
