package imgest.model.engine.onednn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import imgest.model.arch.TensorOps.Mask;
import java.nio.FloatBuffer;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Compares each attention kernel that the CPU can run with oneDNN's attention in fp32. */
@ParameterizedClass
@EnumSource(
    names = {"AMX", "AVX512_BF16"},
    value = Arithmetic.class)
class AssembledAttentionTest {
  private static final int HEADS = 3;
  private static final int WIDTH = HEADS * 64;
  private static final int ITEMS = 2;

  private final Random random = new Random(1);

  @Parameter Arithmetic arithmetic;

  @BeforeEach
  void load() {
    assumeTrue(OneDnn.obstacle().isEmpty() && arithmetic.runsHere());
  }

  /** Returns numbers that bf16 holds exactly, followed by padding that must not be read. */
  private Value noise(Workspace space, int tokens, double mean, double spread) {
    Tensor tensor = space.tensor(NumberType.FP32, ITEMS * tokens, WIDTH);
    FloatBuffer floats = tensor.buffer().bytes().asFloatBuffer();
    for (int i = 0; floats.hasRemaining(); i++) {
      int bits = Float.floatToIntBits((float) (mean + spread * random.nextGaussian()));
      floats.put(i < tensor.rows() * WIDTH ? Float.intBitsToFloat(bits & 0xFFFF0000) : Float.NaN);
    }
    return new Value(tokens, tensor);
  }

  /** With a mean, every score is far below zero. With a wide spread, one key takes nearly all. */
  @ParameterizedTest
  @CsvSource({
    "16, 0, 1",
    "17, 0, 1",
    "31, 0, 1",
    "32, 0, 1",
    "33, 0, 1",
    "48, 0, 1",
    "50, 0, 2",
    "64, 0, 0",
    "96, 0, 1",
    "103, 0, 1",
    "196, 0, 1",
    "197, 8, 1",
    "257, 0, 9",
    "577, 0, 2"
  })
  void agreesWithFp32(int tokens, double mean, double spread) {
    try (Workspace space = new Workspace()) {
      Value query = noise(space, tokens, mean, spread);
      Value key = noise(space, tokens, -mean, spread);
      Value value = noise(space, tokens, 1, 1);
      Tensor expected =
          new OneDnnOps(space, new Parameters(), null, ITEMS)
              .attention(query, key, value, HEADS, Mask.NONE)
              .in(space, NumberType.FP32);

      Tensor actual =
          AssembledAttention.attend(space, arithmetic.tiling(), query, key, value, HEADS);

      float worst = 0;
      for (int at = 0; at < actual.rows() * actual.rowBytes(); at += Float.BYTES) {
        float error = actual.buffer().bytes().getFloat(at) - expected.buffer().bytes().getFloat(at);
        worst = Math.max(worst, Math.abs(error));
      }
      assertThat(worst).isLessThan(0.01f);
    }
  }
}
