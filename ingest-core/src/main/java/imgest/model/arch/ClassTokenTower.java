package imgest.model.arch;

import imgest.model.arch.Linear.Feed;
import org.jspecify.annotations.Nullable;

/** The image tower of ViT, DINOv2 and CLIP: the vector is what the class token becomes. */
record ClassTokenTower(
    Linear patches,
    Weight classToken,
    Weight positions,
    @Nullable Norm leadingNorm,
    Transformer transformer,
    @Nullable Linear projection)
    implements Tower {

  @Override
  public <T> T forward(TensorOps<T> ops, T pixels) {
    T x = ops.patches(pixels, patches); // [b, n, w]
    x = ops.shift(ops.concat(ops.broadcast(classToken, x), x), positions); // [b, 1 + n, w]
    if (leadingNorm != null) {
      x = ops.norm(x, leadingNorm);
    }
    T pooled = transformer.oneToken(ops, x, 0);
    return projection == null ? pooled : ops.linear(pooled, projection);
  }

  @Override
  public long tokens() {
    return positions.shape()[positions.shape().length - 2];
  }

  @Override
  public int width() {
    return transformer.width();
  }

  @Override
  public Folded folded() {
    return Folded.by(width(), this::folded);
  }

  private Tower folded(Folding folding) {
    Linear exit =
        folding.reader(
            transformer.finalNorm(),
            projection == null ? folding.identity() : projection,
            Feed.EXACT);
    if (leadingNorm != null) {
      // This norm's gain acts on the stream itself, so the rotation can only come after it.
      Transformer entered = transformer.foldedForOneToken(folding, folding.entry());
      return new ClassTokenTower(patches, classToken, positions, leadingNorm, entered, exit);
    }
    return new ClassTokenTower(
        folding.writer(patches, null, Feed.FINE),
        folding.tokens(classToken),
        folding.tokens(positions),
        null,
        transformer.foldedForOneToken(folding, null),
        exit);
  }
}
