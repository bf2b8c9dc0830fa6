package imgest.model;

import imgest.api.Engine;
import imgest.api.Precision;

/** One way to run a tower: an engine, and a precision that it has. Neither is "auto". */
record Route(Engine engine, Precision precision) {
  /** Returns the engine's name as its makers write it. */
  String engineName() {
    return switch (engine) {
      case ONEDNN -> "oneDNN";
      case ONNX -> "ONNX Runtime";
      case PYTORCH, AUTO -> "PyTorch";
    };
  }
}
