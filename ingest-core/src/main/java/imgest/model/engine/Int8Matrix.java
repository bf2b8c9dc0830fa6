package imgest.model.engine;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.settings.Message;
import imgest.api.settings.Setting;
import imgest.model.arch.Linear;
import imgest.model.arch.Rotation;
import java.util.Arrays;
import java.util.function.ToDoubleFunction;

/**
 * A layer's weights in 8-bit integers. Each output has its own scale, and so has each token of the
 * input. No picture is needed for calibration, and none affects another in its batch.
 *
 * @param values [outputs, inputs]
 */
@SuppressWarnings("ArrayRecordComponent")
public record Int8Matrix(byte[] values, float[] scales) {
  /** The step of a {@link Linear.Feed#STANDARD} input: 127 steps are 4 standard deviations. */
  public static final float STANDARD_STEP = 4f / 127;

  /** Keeps a row of zeros from being divided by zero. */
  public static final float LEAST_STEP = 1e-15f;

  /** Mixing more channels costs more time than it gains in accuracy. */
  public static final int MOST_MIXED = 32;

  /**
   * Returns the rotation that an {@link Linear.Feed#UNEVEN} input needs while the tower runs. It
   * acts along the first axis of each token, seen as [size, width / size].
   */
  public static Rotation mixing(int width) {
    return Rotation.of(Math.min(MOST_MIXED, Integer.lowestOneBit(width)));
  }

  /** Rounds the weights so that the largest of each output just fits this many bits. */
  public static Int8Matrix ofBits(Linear layer, int bits) {
    return of(layer, row -> largest(row) / ((1 << (bits - 1)) - 1));
  }

  /** Rounds the weights of each output to the step that the function gives for them. */
  public static Int8Matrix of(Linear layer, ToDoubleFunction<float[]> stepOf) {
    int inputs = layer.inputs();
    float[] weights = layer.weight().toFloats();
    requireFinite(weights);
    requireFinite(layer.biasOrZeros());
    if (layer.feed() == Linear.Feed.UNEVEN) {
      Rotation mixing = mixing(inputs);
      mixing.apply(weights, inputs / mixing.size());
    }
    Int8Matrix matrix = new Int8Matrix(new byte[weights.length], new float[layer.outputs()]);
    for (int output = 0, start = 0; start < weights.length; output++, start += inputs) {
      float[] row = Arrays.copyOfRange(weights, start, start + inputs);
      float step = (float) Math.max(LEAST_STEP, stepOf.applyAsDouble(row));
      for (int i = 0; i < inputs; i++) {
        matrix.values[start + i] = (byte) Math.round(row[i] / step);
      }
      matrix.scales[output] = step;
    }
    return matrix;
  }

  /** Refuses NaN and infinity, which rounding would turn into numbers that look sound. */
  private static void requireFinite(float[] values) {
    if (!Float.isFinite(largest(values))) {
      throw new ImgestException(
          ErrorCode.MODEL_UNSUPPORTED,
          Message.of(
              "Cannot run the model in int8: its weights hold NaN or infinity. Give %s an undamaged"
                  + " checkpoint.",
              Setting.MODEL));
    }
  }

  private static float largest(float[] values) {
    float largest = 0;
    for (float value : values) {
      largest = Math.max(largest, Math.abs(value));
    }
    return largest;
  }
}
