package imgest.model.engine;

import imgest.model.arch.Linear;
import imgest.model.arch.Rotation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Records a folded tower's matrix products in 8-bit integers. */
final class Int8Layers {
  private static final int LARGEST = 127;
  private static final int ZERO = 128;

  private final Graph graph;
  private final int weightBits;

  /** Queries, keys and values are made from one input, which is rounded once. */
  private final Map<String, String> standardInputs = new HashMap<>();

  Int8Layers(Graph graph, int weightBits) {
    this.graph = graph;
    this.weightBits = weightBits;
  }

  /** Multiplies [rows, inputs] by the layer's weights, without its bias. */
  String product(String x, Linear layer) {
    if (layer.feed() == Linear.Feed.STANDARD) {
      String bytes =
          standardInputs.computeIfAbsent(
              x,
              name ->
                  graph.apply(
                      "QuantizeLinear",
                      name,
                      graph.scalar(Int8Matrix.STANDARD_STEP),
                      graph.unsignedByte(ZERO)));
      return sums(bytes, Int8Matrix.STANDARD_STEP, layer);
    }
    String even = layer.feed() == Linear.Feed.UNEVEN ? mixed(x, layer.inputs()) : x;
    String steps = tokenSteps(even);
    String list = graph.reshape(steps, -1);
    String zeros = graph.apply("Expand", graph.unsignedByte(ZERO), graph.apply("Shape", list));
    String bytes = graph.apply("QuantizeLinear", Map.of("axis", 0), even, list, zeros);
    return graph.apply("Mul", sums(bytes, 1, layer), steps);
  }

  private String sums(String bytes, float step, Linear layer) {
    Int8Matrix matrix = Int8Matrix.ofBits(layer, weightBits);
    int inputs = layer.inputs();
    int outputs = layer.outputs();
    byte[] transposed = new byte[inputs * outputs];
    for (int output = 0; output < outputs; output++) {
      for (int i = 0; i < inputs; i++) {
        transposed[i * outputs + output] = matrix.values()[output * inputs + i];
      }
    }
    return graph.apply(
        Graph.FUSED + "MatMulIntegerToFloat",
        bytes,
        graph.signedBytes(transposed, inputs, outputs),
        graph.scalar(step),
        graph.floats(matrix.scales(), outputs),
        graph.unsignedByte(ZERO));
  }

  private String mixed(String x, int width) {
    Rotation mixing = Int8Matrix.mixing(width);
    int size = mixing.size();
    String matrix = graph.floats(mixing.matrix(), size, size);
    return graph.reshape(
        graph.apply("MatMul", matrix, graph.reshape(x, -1, size, width / size)), -1, width);
  }

  /** Returns the [rows, 1] steps with which the largest value of each token just fits. */
  private String tokenSteps(String x) {
    Map<String, Object> alongRows = Map.of("axes", List.of(1));
    String largest =
        graph.apply(
            "Max",
            graph.apply("ReduceMax", alongRows, x),
            graph.apply("Neg", graph.apply("ReduceMin", alongRows, x)),
            graph.scalar(Int8Matrix.LEAST_STEP));
    return graph.apply("Mul", largest, graph.scalar(1f / LARGEST));
  }
}
