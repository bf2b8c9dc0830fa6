package imgest.model;

import imgest.api.Engine;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Precision;
import imgest.api.settings.Message;
import imgest.api.settings.Setting;
import imgest.api.settings.Settings;
import imgest.model.engine.Processor;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How a model is to run.
 *
 * @param batchSize 0 leaves it to the encoder
 */
public record EncoderSettings(
    int threads, int batchSize, Engine engine, Precision precision, DeviceChoice device) {
  public EncoderSettings {
    if (engine == Engine.PYTORCH && precision == Precision.INT8) {
      throw contradiction(engine, precision, Engine.ONNX);
    }
    if (engine == Engine.ONNX && isHalf(precision)) {
      throw contradiction(engine, precision, Engine.PYTORCH);
    }
  }

  public static EncoderSettings of(Settings settings) {
    return new EncoderSettings(
        settings.get(Setting.THREADS),
        settings.get(Setting.BATCH_SIZE),
        settings.get(Setting.ENGINE),
        settings.get(Setting.PRECISION),
        DeviceChoice.parse(settings.get(Setting.DEVICE)));
  }

  /** On the CPU. */
  public EncoderSettings(int threads, int batchSize, Engine engine, Precision precision) {
    this(threads, batchSize, engine, precision, DeviceChoice.CPU);
  }

  /** Returns the option that asks for the compiled engine, if one does. */
  Optional<String> compiledBy() {
    return precision == Precision.INT8
        ? Optional.of("--precision int8")
        : Optional.of("--engine onnx").filter(option -> engine == Engine.ONNX);
  }

  /** Replaces each "auto". It goes below fp32 only to a precision that has passed the gate. */
  EncoderSettings forImages(List<String> passedGate, Processor processor) {
    Precision chosen =
        precision != Precision.AUTO
            ? precision
            : Stream.of(Precision.INT8, Precision.FP16, Precision.BF16)
                .filter(
                    candidate ->
                        passedGate.contains(candidate.toString()) && isFast(candidate, processor))
                .findFirst()
                .orElse(Precision.FP32);
    boolean eager = engine == Engine.PYTORCH || isHalf(chosen) || processor.isGpu();
    return new EncoderSettings(
        threads, batchSize, eager ? Engine.PYTORCH : Engine.ONNX, chosen, device);
  }

  private boolean isFast(Precision candidate, Processor processor) {
    return switch (candidate) {
      case INT8 -> engine != Engine.PYTORCH && !processor.isGpu();
      case FP16 -> processor.isGpu();
      case BF16 -> engine != Engine.ONNX && processor.hasBfloat16();
      case AUTO, FP32 -> false;
    };
  }

  int batchSizeOr(long suitable) {
    return batchSize > 0 ? batchSize : (int) Math.max(1, suitable);
  }

  private static boolean isHalf(Precision precision) {
    return precision == Precision.BF16 || precision == Precision.FP16;
  }

  private static ImgestException contradiction(Engine engine, Precision precision, Engine able) {
    return new ImgestException(
        ErrorCode.INVALID_ARGUMENT,
        Message.of(
            "Cannot use %s %s with %s %s: only %s has it. %s.",
            Setting.PRECISION,
            precision,
            Setting.ENGINE,
            engine,
            able,
            Message.leaveOut(Setting.ENGINE)));
  }
}
