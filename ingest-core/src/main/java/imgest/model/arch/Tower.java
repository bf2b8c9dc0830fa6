package imgest.model.arch;

/** One half of a model: a batch of inputs to a batch of vectors, not yet of unit length. */
public interface Tower {
  /** Returns how many tokens an input has, at most. */
  long tokens();

  /** Returns the width of its residual stream. */
  int width();

  /** Returns the same tower in the form that 8-bit engines run. */
  Folded folded();

  /** Returns [b, 1, dimension]. */
  <T> T forward(TensorOps<T> ops, T input);
}
