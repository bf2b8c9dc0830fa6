package imgest.model.engine.onednn;

import imgest.model.arch.TensorOps.Mask;
import imgest.model.engine.x86.AttentionKernel;
import imgest.model.engine.x86.Tiling;

/** Attention on imgest's own kernel, in bf16. */
final class AssembledAttention {
  private AssembledAttention() {}

  static boolean fits(Tiling tiling, Value query, Value key, int heads, Mask mask) {
    return tiling.hasBfloats()
        && mask == Mask.NONE
        && query.tokens() == key.tokens()
        && AttentionKernel.fits(query.tokens(), query.width() / heads);
  }

  static Tensor attend(
      Workspace space, Tiling tiling, Value query, Value key, Value value, int heads) {
    Tensor queries = query.in(space, NumberType.BF16);
    Tensor keys = key.in(space, NumberType.BF16);
    Tensor values = value.in(space, NumberType.BF16);
    Tensor results = space.tensor(NumberType.FP32, queries.rows(), queries.width());
    AttentionKernel kernel = new AttentionKernel(tiling, query.tokens(), heads);
    NativeBuffer scratch = space.take(kernel.scratchBytes());
    for (int row = 0; row < queries.rows(); row += query.tokens()) {
      kernel.run(
          queries.addressOfRow(row),
          keys.addressOfRow(row),
          values.addressOfRow(row),
          results.addressOfRow(row),
          scratch.address());
    }
    space.release(scratch);
    return results;
  }
}
