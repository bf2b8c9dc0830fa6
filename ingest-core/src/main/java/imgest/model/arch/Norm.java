package imgest.model.arch;

import java.util.Arrays;

/**
 * Layer normalisation over the last axis.
 *
 * @param isPlain whether the gain is all ones and the bias all zeros, so that both may be skipped
 */
public record Norm(Weight gain, Weight bias, float epsilon, boolean isPlain) {
  public Norm(Weight gain, Weight bias, float epsilon) {
    this(gain, bias, epsilon, false);
  }

  int width() {
    return gain.count();
  }

  /** Returns this norm without its gain and bias. */
  Norm plain() {
    return new Norm(filled(1), filled(0), epsilon, true);
  }

  private Weight filled(float value) {
    return Weight.derived(
        () -> {
          float[] values = new float[width()];
          Arrays.fill(values, value);
          return values;
        },
        width());
  }
}
