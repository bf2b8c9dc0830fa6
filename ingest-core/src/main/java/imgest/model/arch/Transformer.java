package imgest.model.arch;

import imgest.model.arch.TensorOps.Mask;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A stack of blocks and the norm after it.
 *
 * @param entry rotates the input of a folded stack, if it does not arrive rotated
 */
record Transformer(@Nullable Linear entry, List<Block> blocks, Mask mask, Norm finalNorm) {
  Transformer(List<Block> blocks, Mask mask, Norm finalNorm) {
    this(null, blocks, mask, finalNorm);
  }

  int width() {
    return finalNorm.width();
  }

  /** Folds it for {@link #allTokens}. Whatever reads the result must take over the final norm. */
  Transformer foldedForAllTokens(Folding folding) {
    return folded(folding, null, false);
  }

  /** Folds it for {@link #oneToken}. Whatever reads the result must take over the final norm. */
  Transformer foldedForOneToken(Folding folding, @Nullable Linear newEntry) {
    return folded(folding, newEntry, true);
  }

  private Transformer folded(Folding folding, @Nullable Linear newEntry, boolean oneToken) {
    List<Block> folded = new ArrayList<>();
    for (Block block : blocks) {
      folded.add(
          block.folded(folding, folded.isEmpty(), oneToken && folded.size() == blocks.size() - 1));
    }
    return new Transformer(newEntry, folded, mask, finalNorm.plain());
  }

  /** [b, n, w] to [b, n, w]. */
  <T> T allTokens(TensorOps<T> ops, T x) {
    return ops.norm(through(ops, x, blocks), finalNorm);
  }

  /** [b, n, w] to [b, 1, w]. The last block skips the tokens that nothing would read. */
  <T> T oneToken(TensorOps<T> ops, T x, int index) {
    int last = blocks.size() - 1;
    T hidden = through(ops, x, blocks.subList(0, last));
    return ops.norm(blocks.get(last).forwardToken(ops, hidden, index), finalNorm);
  }

  private <T> T through(TensorOps<T> ops, T input, List<Block> some) {
    T x = entry == null ? input : ops.linear(input, entry);
    for (Block block : some) {
      x = ops.step(x, hidden -> block.forward(ops, hidden, mask));
    }
    return x;
  }

  static List<Block> stack(Dimensions size, String prefix, Function<String, Block> reader) {
    return IntStream.range(0, size.layers()).mapToObj(i -> reader.apply(prefix + i + ".")).toList();
  }

  /** Reads the blocks under the names that CLIP and SigLIP share. */
  static List<Block> clipBlocks(Weights weights, Dimensions size, String tower) {
    return stack(
        size,
        tower + ".encoder.layers.",
        at ->
            new Block(
                weights.norm(at + "layer_norm1", size),
                Attention.read(
                    weights, size, at + "self_attn.", "q_proj", "k_proj", "v_proj", "out_proj"),
                null,
                weights.norm(at + "layer_norm2", size),
                Mlp.read(weights, size, at + "mlp.fc1", at + "mlp.fc2"),
                null));
  }
}
