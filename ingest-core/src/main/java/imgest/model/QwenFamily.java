package imgest.model;

import imgest.api.Engine;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Precision;
import imgest.io.Sha256;
import imgest.model.arch.Qwen3Vl;
import imgest.model.arch.QwenNetwork;
import imgest.model.engine.Processor;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;

/**
 * Qwen3-VL-Embedding: a language model that reads pictures of any shape, and text, in one prompt.
 */
record QwenFamily(
    Checkpoint checkpoint, ModelFiles files, Qwen3Vl architecture, ModelSettings asked)
    implements Family {
  /** The least width that it was trained to be cut to. */
  static final int NARROWEST = 64;

  private static final int PREPROCESSING_VERSION = 1;

  @Override
  public int dimension() {
    return architecture.dimension();
  }

  @Override
  public int narrowest() {
    return Math.min(NARROWEST, dimension());
  }

  @Override
  public String instruction() {
    return asked.instruction();
  }

  @Override
  public String preprocessing() {
    return PREPROCESSING_VERSION
        + "-"
        + Sha256.hex(Arrays.toString(gains()) + Arrays.toString(offsets())).substring(0, 8)
        + asked.tokensTag();
  }

  @Override
  public String weightsDigest() {
    return weights().digest();
  }

  @Override
  public long bytesNeeded() {
    return architecture.residentBytes();
  }

  @Override
  public Optional<String> cpuOnly(EncoderSettings settings) {
    settings
        .compiledBy()
        .ifPresent(
            option -> {
              throw new ImgestException(
                  ErrorCode.INVALID_ARGUMENT,
                  "Cannot use %s with %s, which runs only on PyTorch. Leave it out."
                      .formatted(option, checkpoint.name()));
            });
    return Optional.empty();
  }

  @Override
  public Encoder encoder(EncoderSettings settings, Processor processor) {
    Precision precision =
        checkpoint
            .routes(onPyTorch(settings, settings.precision()))
            .forImages(processor, checkpoint.gate().images(), route -> false)
            .precision();
    QwenNetwork network = architecture.read(weights().map(), gains(), offsets());
    return new QwenEncoder(this, network, onPyTorch(settings, precision), processor);
  }

  private static EncoderSettings onPyTorch(EncoderSettings settings, Precision precision) {
    return new EncoderSettings(
        settings.threads(), settings.batchSize(), Engine.PYTORCH, precision, settings.device());
  }

  private Safetensors weights() {
    files.get("tokenizer.json");
    return new Safetensors(files);
  }

  /** A sample of 0 to 255 is multiplied by its channel's gain, and the offset is added. */
  private float[] gains() {
    return perChannel(channel -> 1 / (255 * setting("image_std", channel)));
  }

  private float[] offsets() {
    return perChannel(channel -> -setting("image_mean", channel) / setting("image_std", channel));
  }

  private double setting(String name, int channel) {
    return files.json("preprocessor_config.json").path(name).path(channel).asDouble(0.5);
  }

  private static float[] perChannel(IntToDoubleFunction value) {
    return new float[] {
      (float) value.applyAsDouble(0), (float) value.applyAsDouble(1), (float) value.applyAsDouble(2)
    };
  }
}
