package imgest.api;

import java.util.Locale;

/** The arithmetic that a model runs in. Vectors of all precisions may share a store. */
public enum Precision {
  /** The fastest that the hardware has, and that this model is known to keep its accuracy in. */
  AUTO,
  /** The reference. */
  FP32,
  /**
   * Matrix products in bfloat16, with sums and norms in fp32. Slow on a CPU without such
   * instructions.
   */
  BF16,
  /** The same in float16, which every GPU has. Slow on most CPUs. */
  FP16,
  /** Matrix products in 8-bit integers, on a CPU. The rest stays in floating point. */
  INT8;

  /** Returns the name that {@code --precision} takes. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
