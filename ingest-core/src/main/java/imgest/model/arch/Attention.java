package imgest.model.arch;

import imgest.model.arch.Linear.Feed;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Multi-head attention with its four projections. */
record Attention(Linear query, Linear key, Linear value, Linear output, int heads) {
  <T> T forward(TensorOps<T> ops, T asking, T context, TensorOps.Mask mask) {
    T q = ops.linear(asking, query);
    T k = ops.linear(context, key);
    T v = ops.linear(context, value);
    return ops.linear(ops.attention(q, k, v, heads, mask), output);
  }

  /** Reads the projections {@code prefix + name}, given in the order of the components. */
  static Attention read(Weights weights, Dimensions size, String prefix, String... names) {
    List<Linear> layers =
        Stream.of(names).map(n -> weights.linear(prefix + n, size.width(), size.width())).toList();
    return new Attention(layers.get(0), layers.get(1), layers.get(2), layers.get(3), size.heads());
  }

  /**
   * Folds it into a block, between the norm and the stream. Each head's values are rotated too, and
   * the output layer undoes that, so that its input has no channel that stands out.
   *
   * @param oneToken whether a single token asks, whose own layers stay exact
   */
  Attention folded(Folding folding, Norm norm, @Nullable Weight scale, boolean oneToken) {
    Rotation head = Rotation.of(value.outputs() / heads);
    return new Attention(
        folding.reader(norm, query, oneToken ? Feed.EXACT : Feed.STANDARD),
        folding.reader(norm, key, Feed.STANDARD),
        folding.reader(norm, Folding.rotateOutputs(value, head), Feed.STANDARD),
        folding.writer(
            Folding.rotateInputs(output, head), scale, oneToken ? Feed.EXACT : Feed.EVEN),
        heads);
  }

  /** Folds only its context, for queries that come from outside the stream. */
  Attention withFoldedContext(Folding folding, Norm norm) {
    return new Attention(
        query,
        folding.reader(norm, key, Feed.STANDARD),
        folding.reader(norm, value, Feed.STANDARD),
        output,
        heads);
  }
}
