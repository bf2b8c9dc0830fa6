package imgest.model.arch;

import imgest.model.arch.Linear.Feed;
import imgest.row.Vectors;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves a tower's norms, and one rotation of its residual stream, into the layers' weights.
 *
 * <p>A few channels of the stream are a hundred times as large as the rest, and in 8 bits would
 * leave those nothing. The rotation spreads them out. It costs no time when the tower runs, since
 * every layer that writes the stream applies it, and every layer that reads the stream undoes it.
 * For that a norm between them must have no gain or bias, so those move into its readers.
 *
 * <p>The new weights are computed only when an engine asks for their values.
 */
final class Folding {
  /**
   * The most that a gain's root mean square may be, as a multiple of its median, in a layer that is
   * rounded. Most norms have about 1.05. SigLIP 2's first block has 1.7 and 1.9, and fails the
   * gate.
   */
  private static final double MOST_UNEVEN = 1.5;

  private final Rotation stream;
  private final List<Linear> layers = new ArrayList<>();

  Folding(int width) {
    this.stream = Rotation.keepingTheMean(width);
  }

  List<Linear> layers() {
    return List.copyOf(layers);
  }

  /** Rotates constant tokens that join the stream, such as positions. */
  Weight tokens(Weight tokens) {
    return tokens.changed(values -> stream.apply(values, 1));
  }

  /** Returns a layer that rotates a stream which no other layer writes. */
  Linear entry() {
    return writer(identity(), null, Feed.FINE);
  }

  /** Returns a layer that changes nothing. */
  Linear identity() {
    int width = stream.size();
    return new Linear(Weight.derived(() -> Rotation.identity(width), width, width), null);
  }

  /** Rewrites a layer whose outputs, times the scale if there is one, are added to the stream. */
  Linear writer(Linear layer, @Nullable Weight scale, Feed feed) {
    return kept(rotateOutputs(scale == null ? layer : scaleOutputs(layer, scale), stream), feed);
  }

  /** Rewrites a layer that reads the stream through this norm, to read it through a plain one. */
  Linear reader(Norm norm, Linear layer, Feed feed) {
    Weight weight = layer.weight().changed(values -> timesGain(values, norm.gain().toFloats()));
    Weight bias = Weight.derived(() -> applied(layer, norm.bias().toFloats()), layer.outputs());
    Feed borne = feed.isRounded() && isUneven(norm) ? Feed.FINE : feed;
    return kept(rotateInputs(new Linear(weight, bias), stream), borne);
  }

  /**
   * Says whether a norm magnifies some channels far more than most. Its gain would then make those
   * columns of a reader so large that rounding the weights would drown the others.
   */
  private static boolean isUneven(Norm norm) {
    float[] gain = norm.gain().toFloats();
    double limit = Math.sqrt(Vectors.dot(gain, gain) / gain.length) / MOST_UNEVEN;
    int small = 0;
    for (float value : gain) {
      small += Math.abs(value) < limit ? 1 : 0;
    }
    return small > gain.length / 2;
  }

  private Linear kept(Linear layer, Feed feed) {
    Linear fed = new Linear(layer.weight(), layer.bias(), feed);
    layers.add(fed);
    return fed;
  }

  /** Rotates each run of outputs that has the rotation's size. */
  static Linear rotateOutputs(Linear layer, Rotation rotation) {
    return new Linear(
        layer.weight().changed(values -> rotation.apply(values, layer.inputs())),
        Weight.derived(() -> rotation.apply(layer.biasOrZeros(), 1), layer.outputs()));
  }

  /** Makes the layer take inputs in which each run of the rotation's size is rotated. */
  static Linear rotateInputs(Linear layer, Rotation rotation) {
    return new Linear(layer.weight().changed(values -> rotation.apply(values, 1)), layer.bias());
  }

  private static Linear scaleOutputs(Linear layer, Weight scale) {
    return new Linear(
        layer.weight().changed(values -> rowsTimes(values, scale.toFloats())),
        Weight.derived(() -> rowsTimes(layer.biasOrZeros(), scale.toFloats()), layer.outputs()));
  }

  private static float[] rowsTimes(float[] matrix, float[] factors) {
    int columns = matrix.length / factors.length;
    for (int i = 0; i < matrix.length; i++) {
      matrix[i] *= factors[i / columns];
    }
    return matrix;
  }

  private static float[] timesGain(float[] matrix, float[] gain) {
    for (int row = 0; row < matrix.length; row += gain.length) {
      for (int i = 0; i < gain.length; i++) {
        matrix[row + i] *= gain[i];
      }
    }
    return matrix;
  }

  /** Returns the layer's outputs for one input. */
  private static float[] applied(Linear layer, float[] input) {
    float[] matrix = layer.weight().toFloats();
    float[] outputs = layer.biasOrZeros();
    for (int output = 0; output < outputs.length; output++) {
      double sum = outputs[output];
      for (int i = 0; i < input.length; i++) {
        sum += matrix[output * input.length + i] * input[i];
      }
      outputs[output] = (float) sum;
    }
    return outputs;
  }
}
