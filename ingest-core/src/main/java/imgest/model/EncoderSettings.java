package imgest.model;

import imgest.api.Engine;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Precision;
import imgest.api.settings.Message;
import imgest.api.settings.Setting;
import imgest.api.settings.Settings;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * How a model is to run.
 *
 * @param batchSize 0 leaves it to the encoder
 */
public record EncoderSettings(
    int threads, int batchSize, Engine engine, Precision precision, DeviceChoice device) {
  public EncoderSettings {
    List<Engine> able = Routes.enginesWith(precision);
    if (engine != Engine.AUTO && precision != Precision.AUTO && !able.contains(engine)) {
      throw contradiction(engine, precision, able);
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

  /** Returns the option that asks for an engine other than PyTorch, if one does. */
  Optional<String> compiledBy() {
    return precision == Precision.INT8
        ? Optional.of("--precision int8")
        : Optional.of("--engine " + engine)
            .filter(option -> engine == Engine.ONNX || engine == Engine.ONEDNN);
  }

  int batchSizeOr(long suitable) {
    return batchSize > 0 ? batchSize : (int) Math.max(1, suitable);
  }

  private static ImgestException contradiction(
      Engine engine, Precision precision, List<Engine> able) {
    return new ImgestException(
        ErrorCode.INVALID_ARGUMENT,
        Message.of(
            "Cannot use %s %s with %s %s: only %s %s it. %s.",
            Setting.PRECISION,
            precision,
            Setting.ENGINE,
            engine,
            able.stream().map(Engine::toString).collect(Collectors.joining(" and ")),
            able.size() == 1 ? "has" : "have",
            Message.leaveOut(Setting.ENGINE)));
  }
}
