package imgest.model.engine.onednn;

import imgest.model.arch.Linear;
import imgest.model.arch.Rotation;
import imgest.model.engine.Int8Matrix;
import org.jspecify.annotations.Nullable;

/** Gives an int8 layer its input with no channel standing out, by a rotation if it needs one. */
final class Mixer {
  private final int size;
  private final @Nullable NativeBuffer matrix;

  Mixer(Linear layer) {
    Rotation mixing = Int8Matrix.mixing(layer.inputs());
    this.size = mixing.size();
    this.matrix = layer.feed() == Linear.Feed.UNEVEN ? NativeBuffer.of(mixing.matrix()) : null;
  }

  Tensor even(Workspace space, Value input) {
    Tensor x = input.in(space, NumberType.FP32);
    if (matrix == null) {
      return x;
    }
    Tensor mixed = space.tensor(NumberType.FP32, x.rows(), x.width());
    long[] shape = {x.rows(), size, x.width() / size};
    Operand rotation = matrix.as(Layout.dense(NumberType.FP32, 1, size, size));
    space.run(
        Calls.matmul(rotation, x.reshaped(shape), null, Fused.NOTHING, mixed.reshaped(shape)));
    return mixed;
  }
}
