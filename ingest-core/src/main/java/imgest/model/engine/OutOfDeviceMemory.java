package imgest.model.engine;

import ai.djl.engine.EngineException;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.settings.Message;
import imgest.api.settings.Setting;

/** A GPU had no room for a step. A smaller batch may fit. */
public final class OutOfDeviceMemory extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public OutOfDeviceMemory(Throwable cause) {
    super(cause);
  }

  /**
   * DJL hands on only PyTorch's words. cuBLAS and cuDNN report a failed allocation in their own.
   */
  static RuntimeException orAsItIs(EngineException error) {
    String words = String.valueOf(error.getMessage());
    return words.contains("out of memory") || words.contains("STATUS_ALLOC_FAILED")
        ? new OutOfDeviceMemory(error)
        : error;
  }

  /** Returns the error for when there is nothing smaller left to try. */
  public ImgestException explained(String device) {
    return new ImgestException(
        ErrorCode.MODEL_UNSUPPORTED,
        Message.of(
            "Cannot embed even one input on %s: it is out of memory. Stop what else uses it, or"
                + " name another with %s.",
            device, Setting.DEVICE),
        this);
  }
}
