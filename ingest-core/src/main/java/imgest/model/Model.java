package imgest.model;

import imgest.api.Engine;
import imgest.api.ImgestException;
import imgest.api.Precision;
import imgest.api.VectorSpace;
import java.nio.file.Path;
import java.util.Map;

/** What {@code --model} names. Each method reads, downloads or asks no more than it needs. */
public interface Model {
  /** Returns the name that finds this model again, from any working folder. */
  String name();

  /** Returns the width of its vectors, without fetching the weights. */
  int dimension();

  /** Returns the least width to which it was trained to be cut, which for most is its own. */
  int narrowest();

  /** Says whether it takes an instruction. */
  boolean isInstructed();

  /** Says whether the size of the pictures that it sees can be capped. */
  boolean hasTokenCap();

  /** Refuses, before any weights are fetched, a model that the device cannot hold. */
  default void requireRoom(EncoderSettings settings) {}

  /** Returns the settings that every other way of running it is held to. */
  default EncoderSettings reference(int threads) {
    return new EncoderSettings(threads, 0, Engine.PYTORCH, Precision.FP32);
  }

  /** Fetches every file that it needs, and returns them by name, with the configuration last. */
  default Map<String, Path> fetchFiles() {
    throw ImgestException.invalid(
        "Cannot pull a model that runs on a server. Give a name from `imgest models`, or a"
            + " huggingface.co id.");
  }

  VectorSpace space();

  Encoder load(EncoderSettings settings);
}
