package imgest.api.settings;

import static imgest.api.settings.ValueType.ANY_TEXT;
import static imgest.api.settings.ValueType.COLUMN;
import static imgest.api.settings.ValueType.FLAG;
import static imgest.api.settings.ValueType.PATH;
import static imgest.api.settings.ValueType.SHORT_TEXT;
import static imgest.api.settings.ValueType.TEXT;
import static imgest.api.settings.ValueType.allowance;
import static imgest.api.settings.ValueType.number;
import static imgest.api.settings.ValueType.plain;
import static imgest.api.settings.ValueType.time;
import static java.time.temporal.ChronoUnit.MILLIS;
import static java.time.temporal.ChronoUnit.SECONDS;

import imgest.api.Allowance;
import imgest.api.DorisOptions.Dialect;
import imgest.api.DorisOptions.LoadFormat;
import imgest.api.Engine;
import imgest.api.MetadataColumn;
import imgest.api.ModelApi;
import imgest.api.Precision;
import imgest.api.S3Options.Addressing;
import imgest.api.S3Options.Login;
import imgest.api.Shard;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a user can choose, and the list of them all. A declaration here gives a setting
 * its flag, its {@code IMGEST_} variable and its way to executors and task managers. A default of 0
 * or "" leaves the choice to imgest. Help shows the settings in this order.
 */
public final class Setting<T> {
  private static final List<Setting<?>> ALL = new ArrayList<>();

  public static final Setting<String> STORE =
      declare(Group.STORE, "store", TEXT, null)
          .help(
              "STORE",
              "A folder, doris://user@host:9030/db/table[?http=HOST:PORT], or CATALOG.DB.TABLE."
                  + " Default: a store in your data folder.");
  public static final Setting<List<PathMapping>> PATH_MAP =
      declare(
              Group.STORE,
              "path-map",
              ValueType.of(String.class, PathMapping::parse).checked(PathMapping::check).list(),
              List.of())
          .method("mapPath")
          .help(
              "LOCAL=STORED",
              "Store the files under LOCAL as if under STORED, and show them back. May be"
                  + " repeated.");
  public static final Setting<PortablePath> STATE_DIR =
      declare(Group.STORE, "state-dir", PATH, null)
          .help("DIR", "Where runs keep notes that save work.");
  public static final Setting<PortablePath> PASSWORD_FILE =
      declare(Group.STORE, "password-file", PATH, null)
          .help("FILE", "Doris: a file with the password. Default: the variable DORIS_PASSWORD.");
  public static final Setting<PortablePath> CA_FILE =
      declare(Group.STORE, "ca-file", PATH, null)
          .help("FILE", "Doris: the PEM certificates to trust for TLS. Default: Java's own.");
  public static final Setting<Dialect> DIALECT =
      declare(Group.STORE, "dialect", plain(Dialect.class), null)
          .help("D", "Doris: apache, apache-4.0 or baidu, for a new table. Default: detected.");
  public static final Setting<String> KEY_COLUMN =
      declare(Group.COLUMNS, "key-column", COLUMN, MetadataColumn.KEY)
          .help("NAME", "Doris: the column of the path. Default: images.");
  public static final Setting<String> VECTOR_COLUMN =
      declare(Group.COLUMNS, "vector-column", COLUMN, MetadataColumn.VECTOR)
          .help("NAME", "Doris: the column of the vector. Default: embedding.");
  public static final Setting<Integer> RETRIES =
      declare(Group.STORE, "retries", number(0, 10_000), 10)
          .help("N", "Doris: how often to retry after a passing fault. Default: 10.");
  public static final Setting<Duration> RETRY_DELAY_MS =
      declare(Group.STORE, "retry-delay-ms", time(MILLIS, 1, 3_600_000), Duration.ofSeconds(1))
          .method("retryDelay")
          .help(
              "MS",
              "Doris: the first wait, which then doubles, to at most 64 times that. Default:"
                  + " 1000.");

  public static final Setting<String> S3_ENDPOINT =
      declare(Group.S3, "s3-endpoint", ANY_TEXT, null)
          .method("endpoint")
          .help(
              "URL",
              "S3: the service, for BOS, OSS or MinIO. Default: AWS_ENDPOINT_URL, else AWS.");
  public static final Setting<String> S3_REGION =
      declare(Group.S3, "s3-region", ANY_TEXT, null)
          .method("region")
          .help("NAME", "S3: Default: AWS_REGION, else the endpoint's.");
  public static final Setting<Addressing> S3_ADDRESSING =
      declare(Group.S3, "s3-addressing", plain(Addressing.class), Addressing.AUTO)
          .method("addressing")
          .help("STYLE", "S3: auto, path or virtual.");
  public static final Setting<Login> S3_LOGIN =
      declare(Group.S3, "s3-login", plain(Login.class), Login.KEYS)
          .method("login")
          .help(
              "KIND", "S3: keys (AWS_ACCESS_KEY_ID or ~/.aws), role, or anonymous. Default: keys.");

  public static final Setting<Boolean> ALLOW_PRIVATE_URLS =
      declare(Group.WEB, "allow-private-urls", FLAG, false)
          .help("", "URLs: also fetch from loopback, private and link-local addresses.");
  public static final Setting<Integer> URL_CONNECTIONS =
      declare(Group.WEB, "url-connections", number(1, 64), 8)
          .help("N", "URLs: the requests that one host gets at once. Default: 8.");
  public static final Setting<Duration> URL_TIMEOUT =
      declare(Group.WEB, "url-timeout", time(SECONDS, 1, 3600), Duration.ofSeconds(20))
          .help("SECONDS", "URLs: how long a host may be silent. Default: 20.");
  public static final Setting<Integer> URL_RETRIES =
      declare(Group.WEB, "url-retries", number(0, 20), 3)
          .help("N", "URLs: how often to retry after a passing fault. Default: 3.");

  public static final Setting<String> MODEL =
      declare(Group.MODEL, "model", TEXT, null)
          .recorded()
          .help(
              "MODEL",
              "A name from `imgest models`, a huggingface.co id, a folder, or a server as in"
                  + " http://host:8000/v1[#NAME]. Default: the store's own, else imgest's.");
  public static final Setting<Integer> DIM =
      declare(Group.MODEL, "dim", number(1, 32_768), 0)
          .method("dimension")
          .recorded()
          .help(
              "N",
              "Width of a new store. A narrower model is padded with zeros; a wider one is cut, if"
                  + " it was trained for that. Default: the model's.");
  public static final Setting<String> INSTRUCTION =
      declare(Group.MODEL, "instruction", SHORT_TEXT, "")
          .help(
              "TEXT",
              "What Qwen3-VL-Embedding is told. Default: the store's own, else the model's.");
  public static final Setting<String> QUERY_INSTRUCTION =
      declare(Group.MODEL, "query-instruction", SHORT_TEXT, "")
          .help("TEXT", "Stands in for the instruction with texts alone.");
  public static final Setting<Integer> MAX_IMAGE_TOKENS =
      declare(Group.MODEL, "max-image-tokens", number(4, 16_384), 0)
          .help(
              "N",
              "For Qwen3-VL-Embedding and servers: shrink pictures to N tokens of 32x32 pixels."
                  + " Default: the store's own, else 1800.");
  public static final Setting<ModelApi> MODEL_API =
      declare(Group.MODEL, "model-api", plain(ModelApi.class), ModelApi.AUTO)
          .help(
              "API",
              "A server's shape: "
                  + ValueType.choices(ModelApi.class)
                  + ". Its key comes from IMGEST_MODEL_KEY.");
  public static final Setting<Integer> REQUESTS =
      declare(Group.MODEL, "requests", number(1, 256), 0)
          .help("N", "Requests that a server gets at once.");
  public static final Setting<String> DEVICE =
      declare(Group.MODEL, "device", ANY_TEXT, "auto")
          .help("D", "auto, cpu, gpu for all GPUs, or some as in gpu:0,1.");
  public static final Setting<Integer> THREADS =
      declare(Group.MODEL, "threads", number(1, 1024), Runtime.getRuntime().availableProcessors())
          .recorded()
          .help("N", "Cores to use. Default: all.");
  public static final Setting<Integer> BATCH_SIZE =
      declare(Group.MODEL, "batch-size", number(1, 1024), 0)
          .recorded()
          .help("N", "Images that the model takes at once.");
  public static final Setting<Engine> ENGINE =
      declare(Group.MODEL, "engine", plain(Engine.class), Engine.AUTO)
          .recorded()
          .help("E", "auto, onednn, onnx or pytorch. auto takes the fastest.");
  public static final Setting<Precision> PRECISION =
      declare(Group.MODEL, "precision", plain(Precision.class), Precision.AUTO)
          .recorded()
          .help(
              "P",
              "auto, fp32, fp16, bf16 or int8. auto takes the fastest that the model is known to"
                  + " bear.");
  public static final Setting<Boolean> TRUST_MODEL =
      declare(Group.MODEL, "trust-model", FLAG, false)
          .help(
              "", "Take --model's word for a filled table whose files cannot be read to check it.");

  public static final Setting<Boolean> OVERWRITE_COLUMNS =
      declare(Group.LOAD, "overwrite-columns", FLAG, false)
          .help(
              "",
              "Doris and Iceberg: write, move and prune rows even if that loses the values of your"
                  + " own columns.");
  public static final Setting<Integer> BUCKETS =
      declare(Group.LOAD, "buckets", number(1, 1024), 4)
          .help("N", "Doris: the buckets of a new table. Default: 4.");
  public static final Setting<LoadFormat> LOAD_FORMAT =
      declare(Group.LOAD, "load-format", plain(LoadFormat.class), LoadFormat.AUTO)
          .help("F", "Doris: auto, arrow or json. auto takes Arrow where it is known to be safe.");
  public static final Setting<Integer> LOAD_ROWS =
      declare(Group.LOAD, "load-rows", number(1, 1_000_000), 10_000)
          .help("N", "Doris: load a batch at this many rows. Default: 10000.");
  public static final Setting<Integer> LOAD_MB =
      declare(Group.LOAD, "load-mb", number(1, 1024), 64)
          .method("loadMegabytes")
          .help("N", "Doris: or at this many MiB. Default: 64.");
  public static final Setting<Duration> LOAD_AGE =
      declare(Group.LOAD, "load-age", time(SECONDS, 0, 86_400), Duration.ofSeconds(30))
          .help(
              "SECONDS",
              "Doris: or at this age. Default: 30. An embedded store commits after 5 at most.");
  public static final Setting<Duration> LOAD_TIMEOUT =
      declare(Group.LOAD, "load-timeout", time(SECONDS, 1, 259_200), Duration.ofMinutes(10))
          .help("SECONDS", "Doris: how long one load may take. Default: 600.");
  public static final Setting<List<LoadHeader>> LOAD_HEADER =
      declare(
              Group.LOAD,
              "load-header",
              ValueType.of(String.class, (setting, text) -> LoadHeader.parse(text))
                  .checked(LoadHeader::check)
                  .list(),
              List.of())
          .help("NAME:VALUE", "Doris: a further header for each load. May be repeated.");

  public static final Setting<Boolean> OVERWRITE =
      declare(Group.RUN, "overwrite", FLAG, false).help("", "Let --export replace a file.");
  public static final Setting<Boolean> DRY_RUN =
      declare(Group.RUN, "dry-run", FLAG, false)
          .help("", "Print what would be embedded or deleted, and change nothing.");
  public static final Setting<Boolean> REEMBED =
      declare(Group.RUN, "reembed", FLAG, false).recorded().help("", "Embed unchanged files too.");
  public static final Setting<Boolean> RETRY_FAILED =
      declare(Group.RUN, "retry-failed", FLAG, false)
          .recorded()
          .help("", "Try files again that failed before.");

  public static final Setting<String> MEDIA =
      declare(Group.SCAN, "media", TEXT.checked(MediaKinds::of), null)
          .recorded()
          .help("KINDS", "Also take these from folders: video, documents, raw, archives, or all.");
  public static final Setting<Double> FRAME_EVERY =
      declare(Group.SCAN, "frame-every", ValueType.SECONDS, 2.0)
          .recorded()
          .help("SECONDS", "Take a frame of a video about this often. Default: 2.");
  public static final Setting<Integer> MAX_PAGES =
      declare(Group.SCAN, "max-pages", number(1, 100_000), 5000)
          .help("N", "Refuse longer documents. Default: 5000.");
  public static final Setting<Duration> DOCUMENT_TIMEOUT =
      declare(
              Group.SCAN,
              "document-timeout",
              time(ChronoUnit.SECONDS, 1, 86_400),
              Duration.ofMinutes(2))
          .help(
              "SECONDS",
              "Give up on a document whose conversion, or any page, takes longer. Default: 120.");
  public static final Setting<String> LIBREOFFICE =
      declare(Group.SCAN, "libreoffice", TEXT, null)
          .method("libreOffice")
          .help("PROGRAM", "LibreOffice's soffice, for office files. Default: the installed one.");

  public static final Setting<String> IMAGE_COLUMN =
      declare(Group.INPUT, "image-column", TEXT, null)
          .recorded()
          .help(
              "NAME", "Read the inputs as tables, whose paths, URLs or bytes are in this column.");
  public static final Setting<String> ID_COLUMN =
      declare(Group.INPUT, "id-column", TEXT, null)
          .recorded()
          .help("NAME", "The table's column that keys its rows. Default: the picture's location.");
  public static final Setting<String> COLUMNS =
      declare(Group.INPUT, "columns", ANY_TEXT, null)
          .recorded()
          .help("A,B", "The table's columns to store. Default: all that hold single values.");
  public static final Setting<String> ENCODING =
      declare(Group.INPUT, "encoding", TEXT.checked(ValueType::requireCharset), "UTF-8")
          .recorded()
          .help("NAME", "Of a table's text and an archive's names, such as GBK. Default: UTF-8.");
  public static final Setting<Boolean> REVALIDATE =
      declare(Group.INPUT, "revalidate", FLAG, false)
          .recorded()
          .help("", "Ask each URL's server whether its picture has changed.");

  public static final Setting<List<String>> INCLUDE =
      declare(Group.SCAN, "include", ANY_TEXT.list(), List.of())
          .recorded()
          .help("GLOB", "Take only files that match. May be repeated.");
  public static final Setting<List<String>> EXCLUDE =
      declare(Group.SCAN, "exclude", ANY_TEXT.list(), List.of())
          .recorded()
          .help("GLOB", "Leave out what matches. May be repeated.");
  public static final Setting<Shard> SHARD =
      declare(Group.SCAN, "shard", ValueType.SHARD, Shard.WHOLE)
          .recorded()
          .help("I/N", "Take one of N parts, counted from 0.");
  public static final Setting<Boolean> SKIP_EXISTING =
      declare(Group.SCAN, "skip-existing", FLAG, false)
          .recorded()
          .help("", "Leave every path that has a row alone.");
  public static final Setting<Boolean> PRUNE =
      declare(Group.SCAN, "prune", FLAG, false)
          .recorded()
          .help("", "Delete the rows under the folders whose file is gone.");
  public static final Setting<Allowance> MAX_DELETE =
      declare(Group.SCAN, "max-delete", allowance("rows"), new Allowance(100, 10))
          .help(
              "N|N%",
              "Prune nothing if it would be more. Default: 10%, or 100 rows if that is more.");
  public static final Setting<Boolean> ALL_FILES =
      declare(Group.SCAN, "all-files", FLAG, false)
          .recorded()
          .help("", "Look into files of unknown extensions too.");
  public static final Setting<Boolean> HIDDEN =
      declare(Group.SCAN, "hidden", FLAG, false)
          .recorded()
          .help("", "Take files and folders that start with a dot too.");
  public static final Setting<Integer> MAX_MEGAPIXELS =
      declare(Group.LIMITS, "max-megapixels", number(1, 100_000), 250)
          .help("N", "Refuse larger pictures. Default: 250.");
  public static final Setting<Integer> MAX_FILE_MB =
      declare(Group.LIMITS, "max-file-mb", number(1, 2047), 1024)
          .method("maxFileMegabytes")
          .help("N", "Refuse files of more MiB. Default: 1024.");

  public static final Setting<Allowance> MAX_FAILED =
      declare(Group.NO_FLAG, "max-failed", allowance("files"), new Allowance(Long.MAX_VALUE, 0));
  public static final Setting<PortablePath> WORKING_FOLDER =
      declare(
          Group.NO_FLAG, "working-folder", PATH, new PortablePath(Path.of("").toAbsolutePath()));

  /** The settings that a command takes together. */
  public enum Group {
    STORE,
    COLUMNS,
    S3,
    WEB,
    MODEL,
    LOAD,
    RUN,
    INPUT,
    SCAN,
    LIMITS,
    NO_FLAG
  }

  private final Group group;
  private final String name;
  private final ValueType<T> type;
  private final @Nullable T fallback;
  private @Nullable String method;
  private String label = "";
  private String help = "";
  private boolean recorded;

  private Setting(Group group, String name, ValueType<T> type, @Nullable T fallback) {
    this.group = group;
    this.name = name;
    this.type = type;
    this.fallback = fallback;
  }

  private static <T> Setting<T> declare(
      Group group, String name, ValueType<T> type, @Nullable T fallback) {
    Setting<T> setting = new Setting<>(group, name, type, fallback);
    ALL.add(setting);
    return setting;
  }

  public static List<Setting<?>> in(Group... groups) {
    return ALL.stream().filter(setting -> List.of(groups).contains(setting.group)).toList();
  }

  static Setting<?> named(String name) {
    return ALL.stream().filter(setting -> setting.name.equals(name)).findFirst().orElseThrow();
  }

  /** Returns its name, which is its flag without the dashes in front. */
  public String name() {
    return name;
  }

  /** Returns its name in a workflow and in JSON. */
  public String field() {
    return name.replace('-', '_');
  }

  /** Returns the text of its {@code IMGEST_} variable, which is empty if that is unset. */
  public String variableIn(Map<String, String> environment) {
    return environment.getOrDefault("IMGEST_" + field().toUpperCase(Locale.ROOT), "").strip();
  }

  public ValueType<T> type() {
    return type;
  }

  @Nullable T fallback() {
    return fallback;
  }

  /** Names its Java method, where that is not its name in camel case. */
  private Setting<T> method(String value) {
    method = value;
    return this;
  }

  String method() {
    return method != null
        ? method
        : Pattern.compile("-(.)")
            .matcher(name)
            .replaceAll(dash -> dash.group(1).toUpperCase(Locale.ROOT));
  }

  private Setting<T> help(String valueLabel, String text) {
    label = valueLabel;
    help = text;
    return this;
  }

  public String help() {
    return help;
  }

  /** Returns the word that stands for its value in help, which is empty for a flag. */
  public String label() {
    return label;
  }

  /** Has a run's record show it. Only a setting that can hold no secret may be recorded. */
  private Setting<T> recorded() {
    recorded = true;
    return this;
  }

  public boolean isRecorded() {
    return recorded;
  }

  @Override
  public String toString() {
    return name;
  }
}
