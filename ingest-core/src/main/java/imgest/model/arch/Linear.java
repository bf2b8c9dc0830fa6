package imgest.model.arch;

import org.jspecify.annotations.Nullable;

/** A fully connected layer. The weight's first axis is the output. */
public record Linear(Weight weight, @Nullable Weight bias, Feed feed) {
  /** What is known of a layer's input, which says how it may be rounded to 8 bits. */
  public enum Feed {
    /** It must not be rounded. Every layer of a tower that is not {@link Folded} says so. */
    EXACT,
    /** It must not be rounded to 8 bits, but bf16 keeps enough of it. */
    FINE,
    /** Each token has a mean square of 1, spread evenly over its channels. */
    STANDARD,
    /** Tokens differ in size, but no channel stands out. */
    EVEN,
    /** A few channels may be a hundred times as large as the rest. */
    UNEVEN;

    /** Says whether the layer runs in int8 where the tower does. */
    public boolean isRounded() {
      return this != EXACT && this != FINE;
    }
  }

  public Linear(Weight weight, @Nullable Weight bias) {
    this(weight, bias, Feed.EXACT);
  }

  public int outputs() {
    return (int) weight.shape()[0];
  }

  public int inputs() {
    return weight.count() / outputs();
  }

  /** Returns the bias, or zeros if the layer has none. */
  public float[] biasOrZeros() {
    return bias == null ? new float[outputs()] : bias.toFloats();
  }

  /** Returns one of several equal layers that a checkpoint packs into one. */
  Linear part(int index, int parts) {
    int outputs = outputs() / parts;
    return new Linear(
        weight.rows(index * outputs, outputs),
        bias == null ? null : bias.rows(index * outputs, outputs));
  }
}
