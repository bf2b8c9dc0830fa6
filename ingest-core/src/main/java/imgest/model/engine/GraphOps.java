package imgest.model.engine;

import imgest.model.arch.Activation;
import imgest.model.arch.Linear;
import imgest.model.arch.Norm;
import imgest.model.arch.TensorOps;
import imgest.model.arch.TextTower;
import imgest.model.arch.Tower;
import imgest.model.arch.Weight;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The tensor operations, recorded into a graph. */
final class GraphOps implements TensorOps<GraphOps.Value> {
  static final int UNQUANTISED = 32;

  private static final long ANY = -1;

  private final Graph graph;
  private final @Nullable Int8Layers int8;

  /**
   * A [b, tokens, width] tensor, held as [b * tokens, width]. Tokens are {@link #ANY} only in a
   * batch of one. Pixels are the exception: [b, 3, tokens, width].
   *
   * @param bias still to be added, which an activation or attention does at no cost
   */
  record Value(String name, long tokens, long width, @Nullable Weight bias) {
    Value(String name, long tokens, long width) {
      this(name, tokens, width, null);
    }

    Value as(String other) {
      return new Value(other, tokens, width);
    }
  }

  private GraphOps(Graph graph, int weightBits) {
    this.graph = graph;
    this.int8 = weightBits == UNQUANTISED ? null : new Int8Layers(graph, weightBits);
  }

  static void recordImages(Graph graph, Tower tower, int width, int height, int weightBits) {
    new GraphOps(graph, weightBits)
        .record(tower, new Value(graph.input(ANY, 3, height, width), height, width));
  }

  static void recordText(Graph graph, TextTower tower, int weightBits) {
    boolean fixed = tower.hasFixedLength();
    long tokens = fixed ? tower.tokens() : ANY;
    String input = graph.input(fixed ? ANY : 1, tokens, tower.width());
    GraphOps ops = new GraphOps(graph, weightBits);
    ops.record(tower, ops.unbatched(input, tokens, tower.width()));
  }

  private void record(Tower tower, Value input) {
    graph.output(flat((int8 == null ? tower : tower.folded().tower()).forward(this, input)));
  }

  private String flat(Value x) {
    return x.bias() == null
        ? x.name()
        : graph.apply("Add", x.name(), graph.weight(x.bias(), x.width()));
  }

  private String batched(Value x) {
    return graph.reshape(flat(x), x.tokens() == ANY ? 1 : ANY, x.tokens(), x.width());
  }

  private Value unbatched(String name, long tokens, long width) {
    return new Value(graph.reshape(name, ANY, width), tokens, width);
  }

  /** As a matrix product, which is faster than ONNX Runtime's convolution with so wide a stride. */
  @Override
  public Value patches(Value pixels, Linear projection) {
    long patch = projection.weight().shape()[2];
    long rows = pixels.tokens() / patch;
    long columns = pixels.width() / patch;
    String seen = pixels.name();
    if (pixels.tokens() % patch != 0 || pixels.width() % patch != 0) {
      seen =
          graph.apply(
              "Slice",
              seen,
              graph.integers(0, 0),
              graph.integers(rows * patch, columns * patch),
              graph.integers(2, 3));
    }
    String cut =
        graph.apply(
            "Transpose",
            Map.of("perm", List.of(0, 2, 4, 1, 3, 5)),
            graph.reshape(seen, ANY, 3, rows, patch, columns, patch));
    return exactly(unbatched(cut, rows * columns, 3 * patch * patch), projection);
  }

  @Override
  public Value broadcast(Weight tokens, Value like) {
    long[] shape = tokens.shape();
    String batch = graph.apply("Shape", Map.of("end", 1), batched(like));
    String repeats = graph.apply("Concat", Map.of("axis", 0), batch, graph.integers(1));
    return new Value(
        graph.apply("Tile", graph.weight(tokens, shape[1], shape[2]), repeats), shape[1], shape[2]);
  }

  @Override
  public Value concat(Value first, Value second) {
    return unbatched(
        graph.apply("Concat", Map.of("axis", 1), batched(first), batched(second)),
        first.tokens() + second.tokens(),
        first.width());
  }

  @Override
  public Value token(Value x, int index) {
    return unbatched(
        graph.apply("Gather", Map.of("axis", 1), batched(x), graph.integers(index)), 1, x.width());
  }

  @Override
  public Value linear(Value x, Linear layer) {
    if (int8 == null || !layer.feed().isRounded()) {
      return exactly(x, layer);
    }
    return new Value(int8.product(flat(x), layer), x.tokens(), layer.outputs(), layer.bias());
  }

  private Value exactly(Value x, Linear layer) {
    long outputs = layer.outputs();
    return new Value(
        graph.apply(
            "Gemm", Map.of("transB", 1), flat(x), graph.weight(layer.weight(), outputs, x.width())),
        x.tokens(),
        outputs,
        layer.bias());
  }

  /**
   * ONNX Runtime's LayerNormalization is scalar code; this is vectorised, and five times as fast.
   */
  @Override
  public Value norm(Value x, Norm layer) {
    String standard =
        graph.apply(
            "InstanceNormalization",
            Map.of("epsilon", layer.epsilon()),
            graph.reshape(flat(x), ANY, 1, x.width()),
            graph.floats(new float[] {1}, 1),
            graph.floats(new float[] {0}, 1));
    Value plain = unbatched(standard, x.tokens(), x.width());
    if (layer.isPlain()) {
      return plain;
    }
    Value scaled = scale(plain, layer.gain());
    return x.as(graph.apply("Add", scaled.name(), graph.weight(layer.bias(), x.width())));
  }

  @Override
  public Value activate(Value x, Activation activation) {
    return x.as(
        switch (activation) {
          case GELU ->
              graph.apply(Graph.FUSED + "BiasGelu", x.name(), graph.floats(bias(x), x.width()));
          case GELU_TANH ->
              graph.apply(Graph.FUSED + "FastGelu", x.name(), graph.floats(bias(x), x.width()));
          case QUICK_GELU ->
              graph.apply(Graph.FUSED + "QuickGelu", Map.of("alpha", 1.702f), flat(x));
          case SILU -> graph.apply(Graph.FUSED + "QuickGelu", Map.of("alpha", 1f), flat(x));
        });
  }

  private static float[] bias(Value x) {
    return x.bias() == null ? new float[(int) x.width()] : x.bias().toFloats();
  }

  @Override
  public Value attention(Value query, Value key, Value value, int heads, Mask mask) {
    FloatBuffer biases =
        FloatBuffer.allocate(3 * (int) query.width())
            .put(bias(query))
            .put(bias(key))
            .put(bias(value));
    String attended =
        graph.apply(
            Graph.FUSED + "MultiHeadAttention",
            Map.of("num_heads", heads, "unidirectional", mask == Mask.CAUSAL ? 1 : 0),
            batched(query.as(query.name())),
            batched(key.as(key.name())),
            batched(value.as(value.name())),
            graph.floats(biases.array(), biases.capacity()));
    return unbatched(attended, query.tokens(), query.width());
  }

  @Override
  public Value add(Value x, Value y) {
    return x.as(graph.apply("Add", flat(x), flat(y)));
  }

  @Override
  public Value multiply(Value x, Value y) {
    return x.as(graph.apply("Mul", flat(x), flat(y)));
  }

  @Override
  public Value shift(Value x, Weight bias) {
    return unbatched(
        graph.apply("Add", batched(x), graph.weight(bias, bias.shape())), x.tokens(), x.width());
  }

  @Override
  public Value scale(Value x, Weight gain) {
    return x.as(graph.apply("Mul", flat(x), graph.weight(gain, x.width())));
  }

  @Override
  public Value step(Value input, UnaryOperator<Value> step) {
    return step.apply(input);
  }
}
