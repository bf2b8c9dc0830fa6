package imgest.model.arch;

import imgest.model.arch.Linear.Feed;

/** SigLIP's image tower: there is no class token, and a learned probe gathers the vector. */
record AttentionPoolTower(
    Linear patches,
    Weight positions,
    Transformer transformer,
    Weight probe,
    Attention attention,
    Norm norm,
    Mlp mlp)
    implements Tower {

  @Override
  public <T> T forward(TensorOps<T> ops, T pixels) {
    T x = transformer.allTokens(ops, ops.shift(ops.patches(pixels, patches), positions));
    T pooled = attention.forward(ops, ops.broadcast(probe, x), x, TensorOps.Mask.NONE);
    return ops.add(pooled, mlp.forward(ops, ops.norm(pooled, norm)));
  }

  @Override
  public long tokens() {
    return positions.shape()[0];
  }

  @Override
  public int width() {
    return transformer.width();
  }

  @Override
  public Folded folded() {
    return Folded.by(
        width(),
        folding ->
            new AttentionPoolTower(
                folding.writer(patches, null, Feed.FINE),
                folding.tokens(positions),
                transformer.foldedForAllTokens(folding),
                probe,
                attention.withFoldedContext(folding, transformer.finalNorm()),
                norm,
                mlp));
  }
}
