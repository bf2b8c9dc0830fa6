package imgest.model;

import imgest.row.Vectors;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Splits a model's flat output into its vectors. */
final class UnitRows {
  private UnitRows() {}

  static List<float[]> of(float[] output, int rows) {
    int width = output.length / rows;
    return IntStream.range(0, rows)
        .mapToObj(i -> Vectors.normalised(Arrays.copyOfRange(output, i * width, (i + 1) * width)))
        .toList();
  }
}
