package imgest.model.engine.avx2;

import static imgest.model.engine.avx2.Tiling.LINE_BYTES;
import static imgest.model.engine.avx2.Tiling.OUTPUTS;
import static imgest.model.engine.avx2.Tiling.SPAN;
import static imgest.model.engine.avx2.Tiling.covering;
import static imgest.model.engine.avx2.Tiling.panelBytes;

import imgest.model.arch.Linear;
import imgest.model.engine.Int8Matrix;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A layer's weights, packed at an address in panels of 24 outputs. Where the outputs are no
 * multiple of 24, the last panel overlaps the one before it.
 */
public record Panels(long address, int inputs, int outputs) {
  /** Says whether the layer fills a panel. */
  public static boolean fit(Linear layer) {
    return layer.outputs() >= OUTPUTS;
  }

  /** Assembles the kernels now, so that a system which forbids that says so early. */
  public static void loadKernels() {
    RoundingKernel.load();
    ProductKernel.load();
  }

  public static ByteBuffer pack(Linear layer) {
    Int8Matrix matrix = Int8Matrix.of(layer, Panels::step);
    float[] bias = layer.biasOrZeros();
    int panels = covering(layer.outputs(), OUTPUTS);
    int size = panelBytes(layer.inputs());
    ByteBuffer packed = ByteBuffer.allocate(panels * size).order(ByteOrder.LITTLE_ENDIAN);
    for (int panel = 0; panel < panels; panel++) {
      for (int column = 0; column < OUTPUTS; column++) {
        int output = Math.min(panel * OUTPUTS, layer.outputs() - OUTPUTS) + column;
        int at = panel * size + column * Integer.BYTES;
        for (int first = 0; first < layer.inputs(); first += SPAN, at += Tiling.SPAN_BYTES) {
          int count = Math.min(SPAN, layer.inputs() - first);
          packSpan(matrix.values(), output * layer.inputs() + first, count, packed, at);
        }
        packed.putFloat(at, matrix.scales()[output]).putFloat(at + LINE_BYTES, bias[output]);
      }
    }
    return packed;
  }

  /** Packs one output's span. Its two sums start at minus what the tokens' offset will add. */
  private static void packSpan(byte[] weights, int from, int count, ByteBuffer packed, int at) {
    int[] sums = new int[2];
    for (int i = 0; i < count; i++) {
      packed.put(at + (1 + i / 4) * LINE_BYTES + i % 4, weights[from + i]);
      sums[strand(i)] += weights[from + i];
    }
    packed.putShort(at, (short) (-Tiling.ZERO * sums[0]));
    packed.putShort(at + Short.BYTES, (short) (-Tiling.ZERO * sums[1]));
  }

  /**
   * Returns the finest step at which no strand is too long, and no pair of weights too large. The
   * instruction adds the products of a pair with bytes of up to 255, and saturates at 16 bits.
   */
  private static double step(float[] weights) {
    double[] squares = new double[2 * covering(weights.length, SPAN)];
    double largestPair = 0;
    for (int i = 0; i < weights.length; i += 2) {
      float first = weights[i];
      float second = i + 1 < weights.length ? weights[i + 1] : 0;
      squares[i / SPAN * 2 + strand(i)] += first * first + second * second;
      largestPair = Math.max(largestPair, Math.abs(first) + Math.abs(second));
    }
    double longest = 0;
    for (double square : squares) {
      longest = Math.max(longest, Math.sqrt(square));
    }
    return Math.max(largestPair / Tiling.LARGEST, longest / Tiling.WEIGHT_LENGTH);
  }

  private static int strand(int input) {
    return input / 2 % 2;
  }

  /**
   * Writes the layer's outputs as padded rows of floats.
   *
   * @param residual the address of other rows that are added to them, or 0 for none
   */
  public void multiply(RoundedTokens input, long output, long residual) {
    int rowBytes = outputs * Float.BYTES;
    long toResidual = residual == 0 ? 0 : residual - output;
    int whole = outputs / OUTPUTS;
    ProductKernel.run(input, address, whole, output, rowBytes, toResidual);
    if (outputs % OUTPUTS != 0) {
      long last = address + (long) whole * panelBytes(inputs);
      ProductKernel.run(input, last, 1, output + rowBytes - LINE_BYTES, rowBytes, toResidual);
    }
  }
}
