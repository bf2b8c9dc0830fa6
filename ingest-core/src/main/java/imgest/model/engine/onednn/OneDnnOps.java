package imgest.model.engine.onednn;

import static imgest.model.engine.onednn.NumberType.FP32;

import imgest.model.arch.Activation;
import imgest.model.arch.Linear;
import imgest.model.arch.Norm;
import imgest.model.arch.TensorOps;
import imgest.model.arch.Weight;
import imgest.model.engine.x86.Tiling;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The tensor operations of one batch, on oneDNN.
 *
 * @param arithmetic of a folded tower, or null for fp32 throughout
 */
record OneDnnOps(Workspace space, Parameters parameters, @Nullable Arithmetic arithmetic, int batch)
    implements TensorOps<Value> {
  private static final int COLOURS = 3;

  /** Takes each row of each colour's plane as a token. */
  @Override
  public Value patches(Value pixels, Linear projection) {
    int patch = (int) projection.weight().shape()[2];
    long width = pixels.width();
    long plane = pixels.tokens() / COLOURS * width;
    int rows = pixels.tokens() / COLOURS / patch;
    int columns = pixels.width() / patch;
    long[] sizes = {batch, rows, columns, COLOURS, patch, patch};
    Layout inPlanes =
        new Layout.Strided(FP32, sizes, COLOURS * plane, patch * width, patch, plane, width, 1);
    Tensor cut = space.tensor(FP32, batch * rows * columns, projection.inputs());
    space.run(Calls.copy(fp32(pixels).buffer().as(inPlanes), cut.reshaped(sizes)));
    return linear(new Value(rows * columns, cut), projection);
  }

  @Override
  public Value broadcast(Weight tokens, Value like) {
    Tensor each = parameters.constant(tokens, like.width());
    Tensor all = space.tensor(FP32, batch * each.rows(), each.width());
    for (int item = 0; item < batch; item++) {
      all.put(item * each.rows(), each, 0, each.rows());
    }
    return new Value(each.rows(), all);
  }

  @Override
  public Value concat(Value first, Value second) {
    int tokens = first.tokens() + second.tokens();
    Tensor both = space.tensor(FP32, batch * tokens, first.width());
    for (int item = 0; item < batch; item++) {
      both.put(item * tokens, fp32(first), item * first.tokens(), first.tokens());
      both.put(
          item * tokens + first.tokens(), fp32(second), item * second.tokens(), second.tokens());
    }
    return new Value(tokens, both);
  }

  @Override
  public Value token(Value x, int index) {
    Tensor kept = space.tensor(FP32, batch, x.width());
    for (int item = 0; item < batch; item++) {
      kept.put(item, fp32(x), item * x.tokens() + Math.floorMod(index, x.tokens()), 1);
    }
    return new Value(1, kept);
  }

  @Override
  public Value linear(Value x, Linear layer) {
    return new Value(layer.outputs(), new Value.Deferred(parameters.product(layer), x, null));
  }

  @Override
  public Value norm(Value x, Norm layer) {
    if (layer.isPlain()) {
      return new Value(x.tokens(), new Value.Unnormed(fp32(x), layer.epsilon()));
    }
    Operand input = fp32(x).whole();
    Tensor result = like(x);
    space.run(
        Calls.norm(
            input, layer.epsilon(), vector(layer.gain()), vector(layer.bias()), result.whole()));
    return new Value(x.tokens(), result);
  }

  @Override
  public Value activate(Value x, Activation activation) {
    // The two GELUs differ by less than int8 rounds away, and oneDNN's tanh is five times as slow.
    boolean byErf = arithmetic != null && activation == Activation.GELU_TANH;
    return map(x, Fused.Function.of(byErf ? Activation.GELU : activation));
  }

  private Value map(Value x, Fused.Function function) {
    Value.Deferred layer = x.deferred();
    if (layer != null && layer.activation() == null) {
      return new Value(x.width(), new Value.Deferred(layer.product(), layer.input(), function));
    }
    Tensor result = like(x);
    space.run(Calls.map(function, fp32(x).whole(), result.whole()));
    return new Value(x.tokens(), result);
  }

  @Override
  public Value attention(Value query, Value key, Value value, int heads, Mask mask) {
    Tiling tiling = arithmetic == null ? null : arithmetic.tiling();
    if (tiling != null && AssembledAttention.fits(tiling, query, key, heads, mask)) {
      return new Value(
          query.tokens(), AssembledAttention.attend(space, tiling, query, key, value, heads));
    }
    NumberType type = arithmetic == null || query.tokens() == 1 ? FP32 : arithmetic.fineType();
    Value scaled =
        map(query, Fused.Function.times((float) Math.sqrt((double) heads / query.width())));
    return new Value(
        query.tokens(),
        new AttentionHeads(space, heads, query.tokens(), key.tokens())
            .attend(scaled.in(space, type), key.in(space, type), value.in(space, type), mask));
  }

  @Override
  public Value add(Value x, Value y) {
    Value.Deferred layer = y.deferred();
    if (layer != null && layer.activation() == null) {
      return new Value(
          x.tokens(), layer.product().apply(space, layer.input(), null, fp32(x), FP32));
    }
    Tensor result = like(x);
    space.run(Calls.add(fp32(x).whole(), fp32(y).whole(), result.whole()));
    return new Value(x.tokens(), result);
  }

  @Override
  public Value multiply(Value x, Value y) {
    return times(x, fp32(y));
  }

  @Override
  public Value scale(Value x, Weight gain) {
    return times(x, parameters.constant(gain, x.width()));
  }

  private Value times(Value x, Tensor factors) {
    Tensor result = like(x);
    space.run(Calls.multiply(fp32(x).whole(), factors.whole(), Fused.NOTHING, result.whole()));
    return new Value(x.tokens(), result);
  }

  @Override
  public Value shift(Value x, Weight bias) {
    int size = bias.count();
    long repeats = (long) batch * x.tokens() * x.width() / size;
    Tensor result = like(x);
    space.run(
        Calls.add(
            fp32(x).reshaped(repeats, size),
            parameters.constant(bias, size).whole(),
            result.reshaped(repeats, size)));
    return new Value(x.tokens(), result);
  }

  @Override
  public Value step(Value input, UnaryOperator<Value> step) {
    NativeBuffer consumed = fp32(input).buffer();
    List<NativeBuffer> kept = space.inUse();
    Value result = step.apply(input);
    kept.remove(consumed);
    kept.add(fp32(result).buffer());
    space.releaseAllBut(kept);
    return result;
  }

  private Tensor fp32(Value x) {
    return x.in(space, FP32);
  }

  private Tensor like(Value x) {
    return space.tensor(FP32, batch * x.tokens(), x.width());
  }

  private Operand vector(Weight weight) {
    return parameters.constant(weight, weight.count()).reshaped(weight.count());
  }
}
