package imgest.model.engine.onednn;

import imgest.model.arch.Linear;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A layer in fp32 or bf16. */
final class FloatProduct implements Product {
  private final NumberType type;
  private final int outputs;
  private final NativeBuffer bias;
  private final Matrix weights;

  private FloatProduct(NumberType type, int outputs, NativeBuffer bias, Matrix weights) {
    this.type = type;
    this.outputs = outputs;
    this.bias = bias;
    this.weights = weights;
  }

  /** Returns a layer in fp32 that reads the checkpoint's weights where they are mapped. */
  static Product ofCheckpoint(Linear layer) {
    NativeBuffer weights = new NativeBuffer(layer.weight().fp32Bytes());
    return new FloatProduct(
        NumberType.FP32,
        layer.outputs(),
        NativeBuffer.of(layer.biasOrZeros()),
        Matrix.at(weights, 0, NumberType.FP32, layer));
  }

  /** Returns the bias in fp32, followed by the weights in this type. */
  static ByteBuffer encode(Linear layer, NumberType type) {
    ByteBuffer bytes =
        ByteBuffer.allocate(layer.outputs() * (Float.BYTES + layer.inputs() * type.bytes))
            .order(ByteOrder.LITTLE_ENDIAN);
    for (float value : layer.biasOrZeros()) {
      bytes.putFloat(value);
    }
    for (float value : layer.weight().toFloats()) {
      if (type == NumberType.FP32) {
        bytes.putFloat(value);
      } else {
        // bf16 is the upper half of an fp32, here rounded to the nearest.
        bytes.putShort((short) ((Float.floatToIntBits(value) + 0x8000) >> 16));
      }
    }
    return bytes.flip();
  }

  /** Takes what {@link #encode} gave. */
  static Product decode(
      Workspace space, Linear layer, NumberType type, NativeBuffer encoded, int tokens) {
    Matrix plain = Matrix.at(encoded, (long) layer.outputs() * Float.BYTES, type, layer);
    Matrix weights = type == NumberType.FP32 ? plain : plain.packed(space, type, layer, tokens);
    return new FloatProduct(type, layer.outputs(), encoded, weights);
  }

  @Override
  public Tensor apply(
      Workspace space,
      Value input,
      Fused.@Nullable Function activation,
      @Nullable Tensor residual,
      NumberType wanted) {
    Tensor x = input.in(space, type);
    Tensor result = space.tensor(type == NumberType.FP32 ? type : wanted, x.rows(), outputs);
    Operand biasRow = bias.as(Layout.dense(NumberType.FP32, 1, outputs));
    // Items go one by one, since the order of a kernel's sums may depend on the number of rows, and
    // later rounding would magnify the difference. Single tokens are rounded no further.
    int rows = input.tokens() == 1 ? x.rows() : input.tokens();
    for (int first = 0; first < x.rows(); first += rows) {
      List<Operand> addends = residual == null ? List.of() : List.of(residual.rows(first, rows));
      space.run(
          Calls.matmul(
              x.rows(first, rows),
              weights.operand(),
              biasRow,
              new Fused(null, activation, addends),
              result.rows(first, rows)));
    }
    return result;
  }

  @Override
  public void close() {
    weights.close();
  }
}
