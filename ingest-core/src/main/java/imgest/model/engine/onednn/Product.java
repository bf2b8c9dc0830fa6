package imgest.model.engine.onednn;

import org.jspecify.annotations.Nullable;

/** A linear layer whose weights are ready for a kernel. Threads share it. */
interface Product {
  /**
   * Applies the layer, and then either applies the activation or adds the residual.
   *
   * @param type what the result is wanted in, though it may be given in fp32
   */
  Tensor apply(
      Workspace space,
      Value input,
      Fused.@Nullable Function activation,
      @Nullable Tensor residual,
      NumberType type);

  default void close() {}
}
