package imgest.model.engine.onednn;

import static imgest.model.engine.onednn.NumberType.FP32;
import static imgest.model.engine.onednn.NumberType.INT8;

import imgest.model.arch.Linear;
import imgest.model.engine.Int8Matrix;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An int8 layer on oneDNN's kernels. */
final class Int8Product implements Product {
  private static final int LARGEST = 127;

  private final Linear layer;
  private final NativeBuffer encoded;
  private final Matrix weights;
  private final Mixer mixer;

  /**
   * Tokens in int8.
   *
   * @param steps one for each token, or null if all have the standard step
   */
  private record Rounded(Tensor values, @Nullable Tensor steps) {}

  /** Takes what {@link #encode} gave. */
  Int8Product(Workspace space, Linear layer, NativeBuffer encoded, int tokens) {
    this.layer = layer;
    this.encoded = encoded;
    this.weights =
        Matrix.at(encoded, 2L * layer.outputs() * Float.BYTES, INT8, layer)
            .packed(space, INT8, layer, tokens);
    this.mixer = new Mixer(layer);
  }

  /** Returns the bias and the scales in fp32, followed by the weights. */
  static ByteBuffer encode(Linear layer, int weightBits) {
    Int8Matrix matrix = Int8Matrix.ofBits(layer, weightBits);
    ByteBuffer bytes =
        ByteBuffer.allocate(layer.outputs() * (2 * Float.BYTES + layer.inputs()))
            .order(ByteOrder.LITTLE_ENDIAN);
    for (float value : layer.biasOrZeros()) {
      bytes.putFloat(value);
    }
    for (float scale : matrix.scales()) {
      bytes.putFloat(isStandard(layer) ? scale * Int8Matrix.STANDARD_STEP : scale);
    }
    return bytes.put(matrix.values()).flip();
  }

  private static boolean isStandard(Linear layer) {
    return layer.feed() == Linear.Feed.STANDARD;
  }

  @Override
  public Tensor apply(
      Workspace space,
      Value input,
      Fused.@Nullable Function activation,
      @Nullable Tensor residual,
      NumberType type) {
    Rounded x = input.rounded(Rounded.class, () -> round(space, mixer.even(space, input)));
    int outputs = layer.outputs();
    Operand bias = encoded.as(Layout.dense(FP32, 1, outputs));
    Operand scales =
        new Operand(Layout.dense(FP32, outputs), encoded.address() + (long) outputs * Float.BYTES);
    List<Operand> addends = new ArrayList<>();
    if (residual != null) {
      addends.add(residual.whole());
    }
    Tensor steps = x.steps();
    Tensor result = space.tensor(steps == null ? type : FP32, x.values().rows(), outputs);
    if (steps == null) {
      multiply(space, x, bias, new Fused(scales, activation, addends), result);
      return result;
    }
    // The tokens' steps come before the bias, and not every product kernel can apply them.
    multiply(space, x, null, new Fused(scales, null, List.of()), result);
    addends.add(0, bias);
    Operand sums = result.whole();
    space.run(Calls.multiply(sums, steps.whole(), new Fused(null, null, addends), sums));
    if (activation != null) {
      space.run(Calls.map(activation, sums, sums));
    }
    return result;
  }

  private void multiply(
      Workspace space, Rounded x, @Nullable Operand bias, Fused fused, Tensor result) {
    space.run(Calls.matmul(x.values().whole(), weights.operand(), bias, fused, result.whole()));
  }

  private Rounded round(Workspace space, Tensor x) {
    Tensor factors = space.tensor(FP32, x.rows(), 1);
    Tensor steps = isStandard(layer) ? null : steps(space, x);
    FloatBuffer inverses = floats(factors);
    for (int row = 0; row < x.rows(); row++) {
      float step = steps == null ? Int8Matrix.STANDARD_STEP : floats(steps).get(row);
      inverses.put(row, 1 / step);
    }
    Tensor values = space.tensor(INT8, x.rows(), x.width());
    space.run(Calls.multiply(x.whole(), factors.whole(), Fused.NOTHING, values.whole()));
    return new Rounded(values, steps);
  }

  /** Returns the step with which the largest value of each token just fits. */
  private static Tensor steps(Workspace space, Tensor x) {
    Tensor steps = space.tensor(FP32, x.rows(), 1);
    Tensor least = space.tensor(FP32, x.rows(), 1);
    space.run(Calls.largest(x.whole(), steps.whole()));
    space.run(Calls.least(x.whole(), least.whole()));
    FloatBuffer highs = floats(steps);
    FloatBuffer lows = floats(least);
    for (int row = 0; row < x.rows(); row++) {
      float largest = Math.max(highs.get(row), -lows.get(row));
      highs.put(row, Math.max(Int8Matrix.LEAST_STEP, largest / LARGEST));
    }
    return steps;
  }

  private static FloatBuffer floats(Tensor tensor) {
    return tensor.buffer().bytes().asFloatBuffer();
  }

  @Override
  public void close() {
    weights.close();
  }
}
