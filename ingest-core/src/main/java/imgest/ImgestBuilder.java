package imgest;

import imgest.api.DorisOptions;
import imgest.api.Engine;
import imgest.api.Internal;
import imgest.api.Listener;
import imgest.api.ModelApi;
import imgest.api.Precision;
import imgest.api.S3Options;
import imgest.api.settings.PathMapping;
import imgest.api.settings.PortablePath;
import imgest.api.settings.Setting;
import imgest.api.settings.Settings;
import imgest.api.settings.Wording;
import imgest.model.DeviceChoice;
import imgest.settings.Configuration;
import imgest.source.Storage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;

/** The settings of an {@link Imgest}. Each has a default. */
public final class ImgestBuilder {
  private Settings settings = Settings.NONE;
  private Listener listener = Listener.SILENT;
  private Map<String, String> environment = System.getenv();

  private Wording wording = Wording.JAVA;

  ImgestBuilder() {}

  /**
   * A folder, {@code doris://user@host:9030/db/table} or {@code catalog.db.table}. Default: one in
   * the user's data folder.
   */
  public ImgestBuilder store(String value) {
    return set(Setting.STORE, value);
  }

  /**
   * A named model, a huggingface.co id, a folder or a server's URL. Default: the store's, else
   * imgest's.
   */
  public ImgestBuilder model(String value) {
    return set(Setting.MODEL, value);
  }

  /**
   * The width of a new store. A narrower model is padded with zeros, and a wider one cut if it was
   * trained for that. Default: the model's.
   */
  public ImgestBuilder dimension(int value) {
    return set(Setting.DIM, value);
  }

  /** How many cores decode and embed. Default: all. */
  public ImgestBuilder threads(int value) {
    return set(Setting.THREADS, value);
  }

  /** How many images the model takes at once. Default: what suits the device. */
  public ImgestBuilder batchSize(int value) {
    return set(Setting.BATCH_SIZE, value);
  }

  /** {@code auto}, {@code cpu}, {@code gpu} for all GPUs, or some as in {@code gpu:0,1}. */
  public ImgestBuilder device(String value) {
    Wording.forJava(() -> DeviceChoice.parse(value));
    return set(Setting.DEVICE, value);
  }

  /** What a model that takes instructions is told. Default: the store's, else the model's own. */
  public ImgestBuilder instruction(String value) {
    return set(Setting.INSTRUCTION, value);
  }

  /** Stands in for the instruction with texts alone, and may differ from search to search. */
  public ImgestBuilder queryInstruction(String value) {
    return set(Setting.QUERY_INSTRUCTION, value);
  }

  /** Shrinks pictures to this many tokens of 32x32 pixels. Default: the store's, else 1800. */
  public ImgestBuilder maxImageTokens(int value) {
    return set(Setting.MAX_IMAGE_TOKENS, value);
  }

  public ImgestBuilder modelApi(ModelApi value) {
    return set(Setting.MODEL_API, value);
  }

  /** How many requests a model's server gets at once. Default: enough for 16 images. */
  public ImgestBuilder requests(int value) {
    return set(Setting.REQUESTS, value);
  }

  public ImgestBuilder engine(Engine value) {
    return set(Setting.ENGINE, value);
  }

  public ImgestBuilder precision(Precision value) {
    return set(Setting.PRECISION, value);
  }

  /** Where runs keep notes that save work. Default: the user's state folder. */
  public ImgestBuilder stateDir(Path value) {
    return set(Setting.STATE_DIR, new PortablePath(value));
  }

  /** Stores the files under a local folder as if they were under another, and shows them back. */
  public ImgestBuilder mapPath(Path local, String stored) {
    Settings mapped =
        settings.adding(Setting.PATH_MAP, new PathMapping(new PortablePath(local), stored));
    Wording.forJava(() -> Configuration.pathMap(mapped));
    settings = mapped;
    return this;
  }

  /** Takes the user's word for the model of a table whose rows cannot be checked. */
  public ImgestBuilder trustModel(boolean value) {
    return set(Setting.TRUST_MODEL, value);
  }

  /** Changes the settings that only a Doris store reads. */
  public ImgestBuilder doris(Consumer<DorisOptions> change) {
    DorisOptions options = new DorisOptions(settings);
    change.accept(options);
    settings = options.settings();
    return this;
  }

  /** Changes how {@code s3://} addresses are reached. */
  public ImgestBuilder s3(Consumer<S3Options> change) {
    S3Options options = new S3Options(settings);
    change.accept(options);
    settings = options.settings();
    return this;
  }

  /** Lets URLs lead to loopback, private and link-local addresses. */
  public ImgestBuilder allowPrivateUrls(boolean value) {
    return set(Setting.ALLOW_PRIVATE_URLS, value);
  }

  /** How many requests one web server gets at once. Default: 8. */
  public ImgestBuilder urlConnections(int value) {
    return set(Setting.URL_CONNECTIONS, value);
  }

  /** How long a web server may be silent. Default: 20 seconds. */
  public ImgestBuilder urlTimeout(Duration value) {
    return set(Setting.URL_TIMEOUT, value);
  }

  /** How often a URL is tried again after a passing fault. Default: 3. */
  public ImgestBuilder urlRetries(int value) {
    return set(Setting.URL_RETRIES, value);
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
    return new Storage(new S3Options(settings), environment);
  }

  /** Checks the settings. Nothing is opened, downloaded or created yet. */
  public Imgest open() {
    return wording.during(() -> new Imgest(configuration(), wording));
  }

  @Internal
  public Configuration configuration() {
    return new Configuration(settings, listener, environment);
  }

  /** Lays a shell's settings over those made so far. */
  @Internal
  public ImgestBuilder with(Settings chosen) {
    settings = settings.with(chosen);
    return this;
  }

  /** Has errors name settings as a shell does. */
  @Internal
  public ImgestBuilder wording(Wording value) {
    wording = value;
    return this;
  }

  private <T> ImgestBuilder set(Setting<T> setting, T value) {
    settings = settings.with(setting, value);
    return this;
  }
}
