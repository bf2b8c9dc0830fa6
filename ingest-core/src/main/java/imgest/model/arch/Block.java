package imgest.model.arch;

import imgest.model.arch.TensorOps.Mask;
import org.jspecify.annotations.Nullable;

/** A pre-norm transformer block. The two scales are DINOv2's LayerScale. */
record Block(
    Norm attentionNorm,
    Attention attention,
    @Nullable Weight attentionScale,
    Norm mlpNorm,
    Mlp mlp,
    @Nullable Weight mlpScale) {

  /** [b, n, w] to [b, n, w]. */
  <T> T forward(TensorOps<T> ops, T x, Mask mask) {
    T normed = ops.norm(x, attentionNorm);
    return finish(ops, x, attention.forward(ops, normed, normed, mask));
  }

  /** Works out one token only, [b, 1, w], which must be one that may see all the others. */
  <T> T forwardToken(TensorOps<T> ops, T x, int index) {
    T normed = ops.norm(x, attentionNorm);
    T attended = attention.forward(ops, ops.token(normed, index), normed, Mask.NONE);
    return finish(ops, ops.token(x, index), attended);
  }

  <T> T finish(TensorOps<T> ops, T residual, T attended) {
    T x = ops.add(residual, scaled(ops, attended, attentionScale));
    return ops.add(x, scaled(ops, mlp.forward(ops, ops.norm(x, mlpNorm)), mlpScale));
  }

  /**
   * Returns it with its norms and scales moved into the layers.
   *
   * @param first whether it is the first of its stack. With LayerScale, that block's last layer
   *     stays exact: rounded, it takes DINOv2's cosine on a picture of one strong colour down to
   *     0.83.
   * @param oneToken whether it is for {@link #forwardToken}. A layer that sees one token is next to
   *     no work, and its errors would reach the vector unaveraged, so it stays exact.
   */
  Block folded(Folding folding, boolean first, boolean oneToken) {
    return new Block(
        attentionNorm.plain(),
        attention.folded(folding, attentionNorm, attentionScale, oneToken),
        null,
        mlpNorm.plain(),
        mlp.folded(folding, mlpNorm, mlpScale, oneToken, oneToken || (first && mlpScale != null)),
        null);
  }

  private static <T> T scaled(TensorOps<T> ops, T x, @Nullable Weight scale) {
    return scale == null ? x : ops.scale(x, scale);
  }
}
