package imgest.model.engine.onednn;

import static imgest.model.engine.onednn.NumberType.FP32;

import imgest.model.arch.TensorOps.Mask;
import java.nio.FloatBuffer;

/**
 * Dot-product attention of queries that are already scaled. The heads are read and written in
 * place, as strided views.
 *
 * @param queries how many each item has
 * @param keys how many each item has
 */
record AttentionHeads(Workspace space, int heads, int queries, int keys) {
  Tensor attend(Tensor query, Tensor key, Tensor value, Mask mask) {
    int width = query.width();
    int headWidth = width / heads;
    NumberType type = query.type();
    Layout asking = new Layout.Strided(type, shape(queries, headWidth), headWidth, width, 1);
    Layout keysAcross = new Layout.Strided(type, shape(headWidth, keys), headWidth, 1, width);
    Layout values = new Layout.Strided(type, shape(keys, headWidth), headWidth, width, 1);

    Tensor result = space.tensor(type, query.rows(), width);
    Tensor scores = space.tensor(FP32, heads * queries, keys);
    Tensor shares = type == FP32 ? scores : space.tensor(type, heads * queries, keys);
    Operand scoresByHead = scores.reshaped(shape(queries, keys));
    Operand hidden = mask == Mask.CAUSAL ? causalMask().reshaped(1, queries, keys) : null;
    for (int item = 0; item < query.rows() / queries; item++) {
      Operand q = new Operand(asking, query.addressOfRow(item * queries));
      Operand k = new Operand(keysAcross, key.addressOfRow(item * keys));
      Operand v = new Operand(values, value.addressOfRow(item * keys));
      Operand attended = new Operand(asking, result.addressOfRow(item * queries));
      space.run(Calls.matmul(q, k, null, Fused.NOTHING, scoresByHead));
      if (hidden != null) {
        space.run(Calls.add(scoresByHead, hidden, scoresByHead));
      }
      space.run(Calls.softmax(scores.whole(), shares.whole()));
      space.run(
          Calls.matmul(shares.reshaped(shape(queries, keys)), v, null, Fused.NOTHING, attended));
    }
    space.release(scores.buffer());
    return result;
  }

  private long[] shape(int rows, int columns) {
    return new long[] {heads, rows, columns};
  }

  /** Returns what is added to the scores to hide each query's later keys from it. */
  private Tensor causalMask() {
    Tensor mask = space.tensor(FP32, queries, keys);
    FloatBuffer values = mask.buffer().bytes().asFloatBuffer();
    for (int i = 0; i < queries * keys; i++) {
      values.put(i % keys > i / keys ? -1e30f : 0);
    }
    return mask;
  }
}
