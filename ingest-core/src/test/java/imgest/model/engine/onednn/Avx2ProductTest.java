package imgest.model.engine.onednn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import imgest.model.arch.Linear;
import imgest.model.arch.Weight;
import imgest.model.engine.avx2.Panels;
import java.nio.ByteBuffer;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares the assembled kernels with plain arithmetic. */
class Avx2ProductTest {
  @BeforeAll
  static void load() {
    assumeTrue(OneDnn.obstacle().isEmpty() && Arithmetic.AVX2.runsHere());
  }

  private static float[] values(int count, IntToDoubleFunction value) {
    float[] values = new float[count];
    for (int i = 0; i < count; i++) {
      values[i] = (float) value.applyAsDouble(i);
    }
    return values;
  }

  private static Weight weight(float[] values, long... shape) {
    return new Weight(
        NativeBuffer.of(values).bytes().slice(0, values.length * Float.BYTES),
        Weight.Type.F32,
        shape);
  }

  private static Tensor tensor(Workspace space, float[] values, int width) {
    Tensor tensor = space.tensor(NumberType.FP32, values.length / width, width);
    tensor.buffer().bytes().asFloatBuffer().put(values);
    return tensor;
  }

  /** Allows each output this share of the product of its token's and its weights' lengths. */
  private static void assertMultiplies(float[] x, float[] weights, int inputs, double share) {
    int tokens = x.length / inputs;
    int outputs = weights.length / inputs;
    float[] bias = values(outputs, i -> i);
    float[] residual = values(tokens * outputs, i -> -i);
    Linear layer =
        new Linear(weight(weights, outputs, inputs), weight(bias, outputs), Linear.Feed.EVEN);
    byte[] packed = Panels.pack(layer).array();
    NativeBuffer memory = NativeBuffer.allocate(packed.length);
    memory.bytes().put(0, packed);
    try (Workspace space = new Workspace()) {
      Value input = new Value(tokens, tensor(space, x, inputs));
      Tensor added = tensor(space, residual, outputs);
      ByteBuffer result =
          new Avx2Product(layer, memory)
              .apply(space, input, null, added, NumberType.FP32)
              .buffer()
              .bytes();

      for (int at = 0; at < residual.length; at++) {
        double[] sums = new double[3];
        for (int i = 0; i < inputs; i++) {
          double a = x[at / outputs * inputs + i];
          double w = weights[at % outputs * inputs + i];
          sums[0] += a * w;
          sums[1] += a * a;
          sums[2] += w * w;
        }
        assertThat((double) result.getFloat(at * Float.BYTES))
            .as("%s tokens, %s inputs, %s outputs: value %s", tokens, inputs, outputs, at)
            .isCloseTo(
                sums[0] + bias[at % outputs] + residual[at],
                within(1e-3 + share * Math.sqrt(sums[1] * sums[2])));
      }
    }
  }

  @Test
  void anySizesAreMultiplied() {
    Random random = new Random(1);
    for (int trial = 0; trial < 100; trial++) {
      int inputs = 16 + random.nextInt(200);
      float[] x = values((1 + random.nextInt(11)) * inputs, i -> random.nextGaussian());
      float[] weights = values((24 + random.nextInt(60)) * inputs, i -> random.nextGaussian());

      assertMultiplies(x, weights, inputs, 0.06 / Math.sqrt(inputs));
    }
  }

  /** A token that is parallel to the weights gives the largest sums there can be. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 8, 16, 32, 64, 192})
  void noSumOverflows(int channelsInUse) {
    int inputs = 192;
    for (int spacing : new int[] {1, 2, 4}) {
      IntToDoubleFunction pattern =
          i -> {
            int channel = i % inputs;
            int sign = i / inputs % 2 == 0 ? 1 : -1;
            return channel % spacing == 0 && channel / spacing < channelsInUse ? sign * 3.7 : 0;
          };

      assertMultiplies(values(4 * inputs, pattern), values(24 * inputs, pattern), inputs, 0.04);
    }
  }

  @Test
  void zerosAndTokensOfVeryDifferentSizesKeepTheirOwnSteps() {
    Random random = new Random(2);
    double[] sizes = {0, 1e-3, 1, 1e6, 0};
    float[] x = values(sizes.length * 64, i -> sizes[i / 64] * random.nextGaussian());

    assertMultiplies(x, values(25 * 64, i -> i < 64 ? 0 : random.nextGaussian()), 64, 0.01);
  }
}
