package imgest.model.engine.onednn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import imgest.model.arch.Activation;
import imgest.model.arch.Linear;
import imgest.model.arch.Linear.Feed;
import imgest.model.arch.Weight;
import imgest.model.engine.x86.Panels;
import imgest.model.engine.x86.Tiling;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares the assembled kernels with plain arithmetic, each where the CPU can run it. */
@ParameterizedClass
@EnumSource(Tiling.class)
class AssembledProductTest {
  /** The outputs that fill the widest panel. */
  private static final int PANEL = 64;

  @Parameter Tiling tiling;

  /** Linux is asked, since oneDNN does not report AVX-VNNI on a CPU that has AVX-512 too. */
  @BeforeEach
  void load() throws IOException {
    assumeTrue(OneDnn.obstacle().isEmpty());
    // Linux lets a process use AMX only once oneDNN has asked for it.
    assumeTrue(tiling != Tiling.AMX || Arithmetic.AMX.runsHere());
    String flag = tiling.name().toLowerCase(Locale.ROOT);
    assumeTrue(Files.readString(Path.of("/proc/cpuinfo")).contains(" " + flag));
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

  private Product product(float[] weights, float[] bias, Feed feed) {
    int outputs = bias.length;
    Linear layer =
        new Linear(weight(weights, outputs, weights.length / outputs), weight(bias, outputs), feed);
    byte[] packed = Panels.pack(tiling, layer).array();
    NativeBuffer memory = NativeBuffer.allocate(packed.length);
    memory.bytes().put(0, packed);
    return new AssembledProduct(tiling, layer, memory);
  }

  /** Allows each output this share of the product of its token's and its weights' lengths. */
  private void assertMultiplies(float[] x, float[] weights, int inputs, Feed feed, double share) {
    int tokens = x.length / inputs;
    int outputs = weights.length / inputs;
    float[] bias = values(outputs, i -> i);
    float[] residual = values(tokens * outputs, i -> -i);
    Product product = product(weights, bias, feed);
    try (Workspace space = new Workspace()) {
      Value input = new Value(tokens, tensor(space, x, inputs));
      Tensor added = tensor(space, residual, outputs);
      ByteBuffer result =
          product.apply(space, input, null, added, NumberType.FP32).buffer().bytes();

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
    // Only AVX-512's panels are wider than 48 outputs.
    int fewestOutputs = tiling.name().startsWith("AVX512") ? PANEL : 48;
    for (int trial = 0; trial < 100; trial++) {
      int inputs = 16 + random.nextInt(200);
      float[] x = values((1 + random.nextInt(70)) * inputs, i -> random.nextGaussian());
      float[] weights =
          values((fewestOutputs + random.nextInt(60)) * inputs, i -> random.nextGaussian());

      assertMultiplies(x, weights, inputs, Feed.EVEN, 0.07 / Math.sqrt(inputs));
    }
  }

  /** Unmixed, the large channel would leave the others, which alone count here, no precision. */
  @ParameterizedTest
  @ValueSource(ints = {480, 512, 1536, 3072})
  void unevenChannelsAreMixed(int inputs) {
    Random random = new Random(3);
    float[] x = values(11 * inputs, i -> i % inputs == 5 ? 300 : random.nextGaussian());
    float[] weights = values(PANEL * inputs, i -> i % inputs == 5 ? 0 : random.nextGaussian());

    assertMultiplies(x, weights, inputs, Feed.UNEVEN, 0.0015 + 0.04 / Math.sqrt(inputs));
  }

  @Test
  void weightsThatAreNotFiniteAreRefused() {
    float[] damaged = values(PANEL, i -> i == 7 ? Float.NaN : 1);
    float[] sound = new float[PANEL];

    assertThatThrownBy(() -> product(damaged, sound, Feed.EVEN)).hasMessageContaining("NaN");
    assertThatThrownBy(() -> product(sound, damaged, Feed.EVEN)).hasMessageContaining("NaN");
  }

  /** The tokens' sizes take the sums from far inside GELU's bend to far outside it. */
  @Test
  void geluIsThatOfOneDnn() {
    Random random = new Random(4);
    float[] x = values(13 * 64, i -> Math.scalb(1.0, i / 64 - 6) * random.nextGaussian());
    Product product =
        product(values(100 * 64, i -> random.nextGaussian()), new float[100], Feed.EVEN);
    Fused.Function gelu = Fused.Function.of(Activation.GELU);
    try (Workspace space = new Workspace()) {
      Value input = new Value(13, tensor(space, x, 64));
      Tensor apart = product.apply(space, input, null, null, NumberType.FP32);
      space.run(Calls.map(gelu, apart.whole(), apart.whole()));
      Tensor fused = product.apply(space, input, gelu, null, NumberType.FP32);

      assertClose(fused, apart, 2e-4f, 5e-6f);
    }
  }

  private static void assertClose(Tensor actual, Tensor expected, float error, float share) {
    for (int at = 0; at < expected.rows() * expected.rowBytes(); at += Float.BYTES) {
      float value = expected.buffer().bytes().getFloat(at);
      assertThat(actual.buffer().bytes().getFloat(at))
          .isCloseTo(value, within(error + share * Math.abs(value)));
    }
  }

  /** The smallest tokens are small beside the norm's epsilon, and all have a large mean. */
  @ParameterizedTest
  @ValueSource(ints = {64, 100, 768})
  void aNormOnTheWayIsThatOfOneDnn(int inputs) {
    Random random = new Random(5);
    float[] x = values(13 * inputs, i -> Math.scalb(9 + random.nextGaussian(), i / inputs - 9));
    float[] weights = values(PANEL * inputs, i -> random.nextGaussian() / Math.sqrt(inputs));
    Product product = product(weights, new float[PANEL], Feed.STANDARD);
    try (Workspace space = new Workspace()) {
      Value.Unnormed norm = new Value.Unnormed(tensor(space, x, inputs), 1e-4f);
      Value normed = new Value(13, new Value(13, norm).in(space, NumberType.FP32));

      assertClose(
          product.apply(space, new Value(13, norm), null, null, NumberType.FP32),
          product.apply(space, normed, null, null, NumberType.FP32),
          0.01f,
          0);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {PANEL, 2 * PANEL, 101})
  void outputsInBf16AreThoseInFp32(int outputs) {
    Random random = new Random(6);
    float[] weights = values(outputs * 64, i -> random.nextGaussian());
    Product product = product(weights, new float[outputs], Feed.EVEN);
    try (Workspace space = new Workspace()) {
      Value input = new Value(37, tensor(space, values(37 * 64, i -> random.nextGaussian()), 64));
      Tensor halved = product.apply(space, input, null, null, NumberType.BF16);

      assertThat(halved.type() == NumberType.BF16).isEqualTo(tiling.hasBfloats());
      assertClose(
          new Value(37, halved).in(space, NumberType.FP32),
          product.apply(space, input, null, null, NumberType.FP32),
          0,
          1f / 256);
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

      assertMultiplies(
          values(4 * inputs, pattern), values(PANEL * inputs, pattern), inputs, Feed.EVEN, 0.04);
    }
  }

  @Test
  void zerosAndTokensOfVeryDifferentSizesKeepTheirOwnSteps() {
    Random random = new Random(2);
    double[] sizes = {0, 1e-3, 1, 1e6, 0};
    float[] x = values(sizes.length * 64, i -> sizes[i / 64] * random.nextGaussian());

    assertMultiplies(
        x, values((PANEL + 1) * 64, i -> i < 64 ? 0 : random.nextGaussian()), 64, Feed.EVEN, 0.01);
  }
}
