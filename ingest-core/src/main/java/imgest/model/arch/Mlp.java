package imgest.model.arch;

import imgest.model.arch.Linear.Feed;
import org.jspecify.annotations.Nullable;

/** The feed-forward half of a block. With a gate, the activated values multiply its output. */
record Mlp(Linear up, @Nullable Linear gate, Activation activation, Linear down) {
  <T> T forward(TensorOps<T> ops, T x) {
    T hidden = ops.activate(ops.linear(x, up), activation);
    return ops.linear(gate == null ? hidden : ops.multiply(hidden, ops.linear(x, gate)), down);
  }

  static Mlp read(Weights weights, Dimensions size, String up, String down) {
    return new Mlp(
        weights.linear(up, size.mlpWidth(), size.width()),
        null,
        size.activation(),
        weights.linear(down, size.width(), size.mlpWidth()));
  }

  /** Folds it into a block, between the norm and the stream. Each flag keeps one side exact. */
  Mlp folded(
      Folding folding, Norm norm, @Nullable Weight scale, boolean exactUp, boolean exactDown) {
    Feed normed = exactUp ? Feed.EXACT : Feed.STANDARD;
    return new Mlp(
        folding.reader(norm, up, normed),
        gate == null ? null : folding.reader(norm, gate, normed),
        activation,
        folding.writer(down, scale, exactDown ? Feed.EXACT : Feed.UNEVEN));
  }
}
