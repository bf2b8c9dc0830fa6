package imgest.model;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.settings.Message;
import imgest.api.settings.Setting;
import imgest.model.engine.Gpus;
import imgest.model.engine.Processor;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The value of {@code --device}.
 *
 * @param numbers the GPUs that were named, or none for all
 */
public record DeviceChoice(Kind kind, List<Integer> numbers) {
  public static final DeviceChoice AUTO = new DeviceChoice(Kind.AUTO, List.of());
  public static final DeviceChoice CPU = new DeviceChoice(Kind.CPU, List.of());

  private static final Pattern GPUS = Pattern.compile("(?:gpu|cuda)(?::(\\d{1,3}(?:,\\d{1,3})*))?");

  /** What was asked for. */
  public enum Kind {
    AUTO,
    CPU,
    GPU
  }

  public static DeviceChoice parse(String typed) {
    String text = typed.replace(" ", "").toLowerCase(Locale.ROOT);
    if (text.equals("auto") || text.equals("cpu")) {
      return text.equals("auto") ? AUTO : CPU;
    }
    Matcher gpus = GPUS.matcher(text);
    if (!gpus.matches()) {
      throw ImgestException.invalid(
          "Cannot use %s %s. Write auto, cpu, gpu, or numbers as in gpu:0,1.",
          Setting.DEVICE, typed);
    }
    return new DeviceChoice(
        Kind.GPU,
        gpus.group(1) == null
            ? List.of()
            : Stream.of(gpus.group(1).split(",")).map(Integer::valueOf).distinct().toList());
  }

  /** Returns the CPU, or at least one GPU. The reason is given for a job that only a CPU can do. */
  List<Processor> select(Supplier<Gpus> finder, Optional<String> cpuOnly, Listener listener) {
    if (kind == Kind.GPU && cpuOnly.isPresent()) {
      throw new ImgestException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot use a GPU: %s runs only on the CPU. Drop one of the two."
              .formatted(cpuOnly.get()));
    }
    if (kind == Kind.CPU || cpuOnly.isPresent()) {
      return List.of(Processor.CPU);
    }
    Gpus gpus = finder.get();
    if (gpus.usable().isEmpty()) {
      if (kind == Kind.GPU) {
        throw new ImgestException(
            ErrorCode.MODEL_UNSUPPORTED, "Cannot use a GPU: " + gpus.obstacle() + ".");
      }
      if (gpus.goesUnused()) {
        listener.warning("This machine's GPU goes unused: " + gpus.obstacle());
      }
      return List.of(Processor.CPU);
    }
    for (int number : numbers) {
      if (number >= gpus.usable().size()) {
        throw new ImgestException(
            ErrorCode.MODEL_UNSUPPORTED,
            Message.of(
                "Cannot use GPU %s: CUDA finds %s, numbered from 0. Name one of those with %s.",
                number, gpus.usable().size(), Setting.DEVICE));
      }
    }
    return numbers.isEmpty() ? gpus.usable() : numbers.stream().map(gpus.usable()::get).toList();
  }
}
