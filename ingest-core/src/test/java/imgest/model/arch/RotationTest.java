package imgest.model.arch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import imgest.row.Vectors;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RotationTest {
  private static float[] noise(int size, long seed) {
    Random random = new Random(seed);
    float[] values = new float[size];
    for (int i = 0; i < size; i++) {
      values[i] = (float) random.nextGaussian();
    }
    return values;
  }

  private static double sum(float[] values) {
    return IntStream.range(0, values.length).mapToDouble(i -> values[i]).sum();
  }

  @Property(seed = "1", tries = 100)
  void dotProductsAndTheMeanAreKept(@ForAll @IntRange(min = 1, max = 200) int size) {
    Rotation rotation = Rotation.keepingTheMean(size);
    float[] x = noise(size, 1);
    float[] y = noise(size, 2);

    float[] turned = rotation.apply(x.clone(), 1);

    assertThat(Vectors.dot(turned, rotation.apply(y.clone(), 1)))
        .isCloseTo(Vectors.dot(x, y), within(1e-3));
    assertThat(sum(turned)).isCloseTo(sum(x), within(1e-3));
  }

  @ParameterizedTest
  @ValueSource(ints = {384, 768, 1024, 1152})
  void oneLargeChannelEndsWithinTheStandardRange(int size) {
    Rotation rotation = Rotation.keepingTheMean(size);
    for (int channel = 0; channel < size; channel += 37) {
      float[] token = new float[size];
      token[channel] = (float) Math.sqrt(size);

      rotation.apply(token, 1);

      Arrays.sort(token);
      assertThat(Math.max(-token[0], token[size - 1])).isLessThan(4);
    }
  }
}
