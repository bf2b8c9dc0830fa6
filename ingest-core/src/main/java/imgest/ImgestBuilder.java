package imgest;

import imgest.api.DorisOptions;
import imgest.api.Engine;
import imgest.api.ImgestException;
import imgest.api.Internal;
import imgest.api.Listener;
import imgest.api.ModelApi;
import imgest.api.Precision;
import imgest.api.S3Options;
import imgest.io.UserFolders;
import imgest.model.DeviceChoice;
import imgest.model.EncoderSettings;
import imgest.model.ModelSettings;
import imgest.run.Wiring;
import imgest.settings.Settings;
import imgest.source.PathMap;
import imgest.source.Storage;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The settings of an {@link Imgest}. Each has a default. */
public final class ImgestBuilder {
  private static final int MAX_DIMENSION = 32_768;
  private static final int MAX_THREADS = 1024;
  private static final int MAX_BATCH_SIZE = 1024;
  private static final int MAX_IMAGE_TOKENS = 16_384;
  private static final int MAX_INSTRUCTION = 500;
  private static final int MAX_REQUESTS = 256;

  private @Nullable String store;
  private @Nullable String model;
  private int dimension;
  private int threads = Runtime.getRuntime().availableProcessors();
  private int batchSize;
  private DeviceChoice device = DeviceChoice.AUTO;
  private String instruction = "";
  private String queryInstruction = "";
  private int maxImageTokens;
  private ModelApi modelApi = ModelApi.AUTO;
  private int requests;
  private Engine engine = Engine.AUTO;
  private Precision precision = Precision.AUTO;
  private @Nullable Path stateDir;
  private PathMap pathMap = PathMap.NONE;
  private boolean trustModel;
  private final DorisOptions doris = new DorisOptions();
  private final S3Options s3 = new S3Options();
  private Listener listener = Listener.SILENT;
  private Map<String, String> environment = System.getenv();

  ImgestBuilder() {}

  /**
   * A folder, {@code doris://user@host:9030/db/table} or {@code catalog.db.table}. Default: one in
   * the user's data folder.
   */
  public ImgestBuilder store(String value) {
    store = filled("--store", value);
    return this;
  }

  /**
   * A named model, a huggingface.co id, a folder or a server's URL. Default: the store's, else
   * imgest's.
   */
  public ImgestBuilder model(String value) {
    model = filled("--model", value);
    return this;
  }

  /**
   * The width of a new store. A narrower model is padded with zeros, and a wider one cut if it was
   * trained for that. Default: the model's.
   */
  public ImgestBuilder dimension(int value) {
    dimension = within("--dim", value, MAX_DIMENSION);
    return this;
  }

  /** How many cores decode and embed. Default: all. */
  public ImgestBuilder threads(int value) {
    threads = within("--threads", value, MAX_THREADS);
    return this;
  }

  /** How many images the model takes at once. Default: what suits the device. */
  public ImgestBuilder batchSize(int value) {
    batchSize = within("--batch-size", value, MAX_BATCH_SIZE);
    return this;
  }

  /** {@code auto}, {@code cpu}, {@code gpu} for all GPUs, or some as in {@code gpu:0,1}. */
  public ImgestBuilder device(String value) {
    device = DeviceChoice.parse(value);
    return this;
  }

  /** What a model that takes instructions is told. Default: the store's, else the model's own. */
  public ImgestBuilder instruction(String value) {
    instruction = instruction("--instruction", value);
    return this;
  }

  /** Stands in for the instruction with texts alone, and may differ from search to search. */
  public ImgestBuilder queryInstruction(String value) {
    queryInstruction = instruction("--query-instruction", value);
    return this;
  }

  private static String instruction(String option, String value) {
    if (value.length() > MAX_INSTRUCTION) {
      throw ImgestException.invalid(
          "Cannot use an %s of over %s characters. Shorten it.".formatted(option, MAX_INSTRUCTION));
    }
    return filled(option, value);
  }

  /** Shrinks pictures to this many tokens of 32x32 pixels. Default: the store's, else 1800. */
  public ImgestBuilder maxImageTokens(int value) {
    if (value < 4 || value > MAX_IMAGE_TOKENS) {
      throw ImgestException.invalid(
          "Cannot use --max-image-tokens %s. Give a number from 4 to %s."
              .formatted(value, MAX_IMAGE_TOKENS));
    }
    maxImageTokens = value;
    return this;
  }

  public ImgestBuilder modelApi(ModelApi value) {
    modelApi = value;
    return this;
  }

  /** How many requests a model's server gets at once. Default: enough for 16 images. */
  public ImgestBuilder requests(int value) {
    requests = within("--requests", value, MAX_REQUESTS);
    return this;
  }

  public ImgestBuilder engine(Engine value) {
    engine = value;
    return this;
  }

  public ImgestBuilder precision(Precision value) {
    precision = value;
    return this;
  }

  /** Where runs keep notes that save work. Default: the user's state folder. */
  public ImgestBuilder stateDir(Path value) {
    stateDir = value;
    return this;
  }

  /** Stores the files under a local folder as if they were under another, and shows them back. */
  public ImgestBuilder mapPath(Path local, String stored) {
    pathMap = pathMap.with(local, filled("--path-map", stored));
    return this;
  }

  /** Replaces the mapped paths. */
  @Internal
  public ImgestBuilder pathMap(PathMap value) {
    pathMap = value;
    return this;
  }

  /** Takes the user's word for the model of a table whose rows cannot be checked. */
  public ImgestBuilder trustModel(boolean value) {
    trustModel = value;
    return this;
  }

  /** Changes the settings that only a Doris store reads. */
  public ImgestBuilder doris(Consumer<DorisOptions> change) {
    change.accept(doris);
    return this;
  }

  /** Changes how {@code s3://} addresses are reached. */
  public ImgestBuilder s3(Consumer<S3Options> change) {
    change.accept(s3);
    return this;
  }

  public ImgestBuilder listener(Listener value) {
    listener = value;
    return this;
  }

  /**
   * Where {@code HF_HOME}, {@code DORIS_PASSWORD} and the like are read. Default: the process's.
   */
  public ImgestBuilder environment(Map<String, String> value) {
    environment = Map.copyOf(value);
    return this;
  }

  /** Returns a way to files and buckets, for work that needs no store. */
  @Internal
  public Storage storage() {
    return new Storage(s3, environment);
  }

  /** Checks the settings. Nothing is opened, downloaded or created yet. */
  public Imgest open() {
    return new Imgest(wiring());
  }

  @Internal
  public Wiring wiring() {
    if (trustModel && model == null) {
      throw ImgestException.invalid(
          "Cannot trust a model that is not named. Add --model to --trust-model.");
    }
    Path state = stateDir != null ? stateDir : new UserFolders(environment).state();
    return Wiring.of(
        new Settings(
            store,
            model,
            dimension,
            new EncoderSettings(threads, batchSize, engine, precision, device),
            new ModelSettings(instruction, queryInstruction, maxImageTokens, modelApi, requests),
            state,
            pathMap,
            trustModel,
            doris,
            s3,
            listener,
            environment));
  }

  private static String filled(String option, String value) {
    if (value.isBlank()) {
      throw ImgestException.invalid(
          "Cannot use an empty %s. Give it a value, or leave it out.".formatted(option));
    }
    return value;
  }

  private static int within(String option, int value, int max) {
    if (value < 1 || value > max) {
      throw ImgestException.invalid(
          "Cannot use %s %s. Give a number from 1 to %s.".formatted(option, value, max));
    }
    return value;
  }
}
