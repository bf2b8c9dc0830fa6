package imgest.model;

import imgest.model.engine.Processor;
import java.util.Optional;

/** What differs between the kinds of model that run in this process. */
interface Family {
  int dimension();

  default int narrowest() {
    return dimension();
  }

  /** Returns the prompt that it is given, or empty if it takes none. */
  default String instruction() {
    return "";
  }

  /** Returns the identity of the steps from a picture to the model's input. */
  String preprocessing();

  String weightsDigest();

  /** Returns what its weights take up when loaded, if that is enough to worry about. */
  default long bytesNeeded() {
    return 0;
  }

  /** Returns what ties this job to the CPU, if anything does. */
  Optional<String> cpuOnly(EncoderSettings settings);

  Encoder encoder(EncoderSettings settings, Processor processor);
}
