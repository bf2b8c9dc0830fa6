package imgest.api;

import java.util.Locale;

/** What runs a model. All give the same vectors. */
public enum Engine {
  /** The fastest one for the device, the model and the precision. */
  AUTO,
  /** PyTorch, an operation at a time. The reference. */
  PYTORCH,
  /** ONNX Runtime, on a graph that is compiled once and kept in the user's cache folder. */
  ONNX,
  /** oneDNN's kernels, on weights that are prepared once and kept there too. Linux on x86-64. */
  ONEDNN;

  /** Returns the name that {@code --engine} takes. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
