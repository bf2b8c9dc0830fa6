package imgest.model;

import com.fasterxml.jackson.databind.JsonNode;
import imgest.api.Engine;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.Precision;
import imgest.api.VectorSpace;
import imgest.api.settings.Message;
import imgest.api.settings.Setting;
import imgest.model.arch.CheckpointException;
import imgest.model.arch.Qwen3Vl;
import imgest.model.arch.Tower;
import imgest.model.engine.CompiledCache;
import imgest.model.engine.Gpus;
import imgest.model.engine.Processor;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A model whose files are in a folder or on the hub, and which runs in this process. */
final class Checkpoint implements Model {
  private static final String CONFIG = "config.json";

  /** For the activations, the engine and the decoders. */
  private static final long WORKING_BYTES = 2L << 30;

  private static final long LEAST_GPU_BYTES = 512L << 20;

  private final String name;
  private final ModelFiles files;
  private final ModelSettings asked;
  private final Host host;
  private @Nullable Family family;
  private @Nullable VectorSpace space;
  private @Nullable List<Processor> roomy;

  /** What a checkpoint needs of the machine. */
  record Host(Path cache, Supplier<Gpus> gpus, Listener listener) {}

  Checkpoint(String name, ModelFiles files, ModelSettings asked, Host host) {
    this.name = name;
    this.files = files;
    this.asked = asked;
    this.host = host;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public int dimension() {
    return explained(() -> family().dimension());
  }

  @Override
  public int narrowest() {
    return explained(() -> family().narrowest());
  }

  @Override
  public boolean isInstructed() {
    return explained(() -> !family().instruction().isEmpty());
  }

  @Override
  public boolean hasTokenCap() {
    return isInstructed();
  }

  @Override
  public synchronized VectorSpace space() {
    if (space == null) {
      int dimension = dimension();
      String preprocessing = explained(() -> family().preprocessing());
      space =
          new VectorSpace(
              name,
              explained(() -> family().weightsDigest()),
              preprocessing,
              family().instruction(),
              dimension);
    }
    return space;
  }

  @Override
  public Map<String, Path> fetchFiles() {
    if (files instanceof ModelFiles.Folder) {
      throw ImgestException.invalid(
          "Cannot pull %s: it is a folder already. Copy it as it is.", name);
    }
    // A model that imgest cannot run is refused before its weights are fetched.
    space();
    return explained(
        () -> {
          Map<String, Path> all = new LinkedHashMap<>();
          if (files.json(CONFIG).has("text_config")) {
            Tokenizer.FILES.forEach(
                file -> files.find(file).ifPresent(path -> all.put(file, path)));
          }
          Stream.concat(
                  new Safetensors(files).fileNames().stream(),
                  Stream.of("preprocessor_config.json", CONFIG))
              .forEach(file -> all.put(file, files.get(file)));
          return all;
        });
  }

  @Override
  public EncoderSettings reference(int threads) {
    return new EncoderSettings(
        threads, 0, family() instanceof OwnFamily ? Engine.AUTO : Engine.PYTORCH, Precision.FP32);
  }

  @Override
  public void requireRoom(EncoderSettings settings) {
    processors(settings);
  }

  /** They are chosen once: later, the model itself has taken the room. */
  private synchronized List<Processor> processors(EncoderSettings settings) {
    if (roomy == null) {
      List<Processor> chosen =
          settings
              .device()
              .select(host.gpus(), explained(() -> family().cpuOnly(settings)), host.listener());
      boolean mayChoose = settings.device().kind() == DeviceChoice.Kind.AUTO;
      List<Processor> fitting =
          chosen.stream()
              .filter(processor -> hasRoom(processor, mayChoose && processor.isGpu()))
              .toList();
      roomy = fitting.isEmpty() && hasRoom(Processor.CPU, false) ? List.of(Processor.CPU) : fitting;
    }
    return roomy;
  }

  /** Without room, it returns false if the processor can be done without, and throws otherwise. */
  private boolean hasRoom(Processor processor, boolean optional) {
    long weights = explained(() -> family().bytesNeeded());
    long needed =
        Math.max(
            processor.isGpu() ? LEAST_GPU_BYTES : 0, weights + Math.min(weights, WORKING_BYTES));
    long free = needed == 0 ? 0 : processor.freeBytes().getAsLong();
    if (needed <= free) {
      return true;
    }
    String shortage =
        String.format(
            Locale.ROOT,
            "needs %.1f GB of memory, and %s has %.1f GB",
            needed / 1e9,
            processor.name(),
            free / 1e9);
    if (!optional) {
      throw new ImgestException(
          ErrorCode.MODEL_UNSUPPORTED,
          Message.of(
              "Cannot load %s: it %s. Name another %s, a smaller model, or a server that runs it"
                  + " (%s URL).",
              name, shortage, Setting.DEVICE, Setting.MODEL));
    }
    host.listener()
        .warning("%s goes unused: the model %s free".formatted(processor.name(), shortage));
    return false;
  }

  @Override
  public Encoder load(EncoderSettings settings) {
    List<Processor> processors = processors(settings);
    List<Encoder> encoders =
        processors.stream()
            .map(processor -> explained(() -> family().encoder(settings, processor)))
            .toList();
    if (!processors.get(0).isGpu()) {
      return encoders.get(0);
    }
    Encoder pool = new GpuPool(encoders, host.listener());
    if (settings.precision() != Precision.AUTO
        || !pool.device().contains(Precision.FP32.toString())) {
      return pool;
    }
    Precision half =
        processors.stream().allMatch(Processor::hasBfloat16) ? Precision.BF16 : Precision.FP16;
    return new ForwardingEncoder(pool) {
      @Override
      public void loadImageTower() {
        host.listener()
            .notice(
                "Half precision is faster, but this model has not been checked in it. Try `imgest compare DIR --model %s --precision %s`"
                    .formatted(name, half));
        super.loadImageTower();
      }
    };
  }

  private synchronized Family family() {
    if (family == null) {
      if (files instanceof ModelFiles.Folder && files.find(OwnModel.FILE).isPresent()) {
        family = new OwnFamily(this, files, OwnModel.read(files));
      } else {
        JsonNode config = files.json(CONFIG);
        family =
            config.path("model_type").asText().equals("qwen3_vl")
                ? new QwenFamily(this, files, new Qwen3Vl(config), asked)
                : new TowerFamily(this, files, config);
      }
    }
    return family;
  }

  /** Returns what the project has seen these weights pass, whatever their name or folder. */
  Descriptor.Gate gate() {
    return Descriptor.gateOf(space().weights());
  }

  Routes routes(EncoderSettings settings) {
    return new Routes(settings, host.listener());
  }

  CompiledCache compiled() {
    return new CompiledCache(host.cache(), space().weights() + files.json(CONFIG), host.listener());
  }

  FirstUseCheck firstUseCheck(
      Routes routes,
      Tower tower,
      String towerName,
      String subject,
      Function<Route, List<float[]>> samples) {
    return new FirstUseCheck(
        this::compiled, routes, host.listener(), tower, towerName, subject, samples);
  }

  Tokenizer tokenizer(int contextLength) {
    return new Tokenizer(files, files.json(CONFIG).path("model_type").asText(), contextLength);
  }

  /** Runs a step that reads the checkpoint, and names the model if it is at fault. */
  <T> T explained(Supplier<T> step) {
    try {
      return step.get();
    } catch (CheckpointException e) {
      boolean own = files instanceof ModelFiles.Folder && files.find(OwnModel.FILE).isPresent();
      Object remedy =
          own
              ? "Mend that, or " + OwnModel.FILE + ", which models/README.md describes"
              : Message.of(
                  "Give %s a complete checkpoint in the format of transformers, or one that `imgest"
                      + " models` lists",
                  Setting.MODEL);
      throw new ImgestException(
          ErrorCode.MODEL_UNSUPPORTED,
          Message.of("Cannot use the model %s: %s. %s.", name, ImgestException.reason(e), remedy),
          e);
    }
  }

  ImgestException readsOnlyImages() {
    return new ImgestException(
        ErrorCode.MODEL_UNSUPPORTED,
        "Cannot embed text: the model %s reads only images. Use --image FILE, or ingest into a new store with a model that reads text (see `imgest models`)."
            .formatted(name));
  }
}
