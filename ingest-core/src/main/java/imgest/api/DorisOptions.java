package imgest.api;

import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The settings that only a Doris store reads. Setters return this object. */
public final class DorisOptions {
  /** Setting one of these would change which rows a load keeps, or whether a retry is safe. */
  private static final Pattern OWN_HEADERS =
      Pattern.compile(
          "(?i)authorization|expect|content-length|transfer-encoding|label|format|columns|timeout|strict_mode|max_filter_ratio|read_json_by_line|strip_outer_array|jsonpaths|json_root|compress_type|partial_columns|unique_key_update_mode|partial_update_new_key_behavior|hidden_columns|merge_type|delete|where|group_commit|two_phase_commit|timezone|sql");

  private @Nullable Path passwordFile;
  private @Nullable Dialect dialect;
  private String keyColumn = MetadataColumn.KEY;
  private String vectorColumn = MetadataColumn.VECTOR;
  private boolean overwriteColumns;
  private @Nullable Path caFile;
  private LoadFormat loadFormat = LoadFormat.AUTO;
  private final Map<String, String> loadHeaders = new LinkedHashMap<>();
  private int buckets = 4;
  private int loadRows = 10_000;
  private long loadBytes = 64L << 20;
  private Duration loadAge = Duration.ofSeconds(30);
  private Duration loadTimeout = Duration.ofMinutes(10);
  private int retries = 10;
  private Duration retryDelay = Duration.ofSeconds(1);

  /** The kinds of server, which differ in what an ANN index may be built on and how it is used. */
  public enum Dialect {
    /** Apache Doris 4.1.4 and later. */
    APACHE,
    /** Apache Doris 4.0 to 4.1.3, whose ANN index needs a DUPLICATE KEY table. */
    APACHE_4_0,
    /** The Doris of Baidu DataBuilder. */
    BAIDU;

    /** Returns the name that {@code --dialect} takes. */
    @Override
    public String toString() {
      return this == APACHE_4_0 ? "apache-4.0" : name().toLowerCase(Locale.ROOT);
    }
  }

  /** How rows are written in a Stream Load. */
  public enum LoadFormat {
    /** Arrow where the table's types are known to be safe for it, else JSON. */
    AUTO,
    ARROW,
    JSON
  }

  /** A PEM file of the authorities to trust for TLS. Default: Java's own. */
  public DorisOptions caFile(Path value) {
    caFile = value;
    return this;
  }

  public @Nullable Path caFile() {
    return caFile;
  }

  public DorisOptions loadFormat(LoadFormat value) {
    loadFormat = value;
    return this;
  }

  public LoadFormat loadFormat() {
    return loadFormat;
  }

  /** Adds a header to every load, such as {@code redirect-policy}. */
  public DorisOptions loadHeader(String name, String value) {
    // Neither is repeated unchecked, since a value may be a token.
    if (!name.matches("[\\w.-]+") || !value.matches("[ -~]*")) {
      throw new ImgestException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot use that --load-header. Write NAME:VALUE, in ASCII and on one line.");
    }
    if (OWN_HEADERS.matcher(name).matches()) {
      throw new ImgestException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot set the load header %s: imgest depends on it to store each row once. Leave it out."
              .formatted(name));
    }
    loadHeaders.put(name, value);
    return this;
  }

  public Map<String, String> loadHeaders() {
    return Map.copyOf(loadHeaders);
  }

  /** A file whose first line is the password. Default: the variable {@code DORIS_PASSWORD}. */
  public DorisOptions passwordFile(Path value) {
    passwordFile = value;
    return this;
  }

  /** For another machine, which is given the password itself. */
  @Internal
  public DorisOptions withoutPasswordFile() {
    passwordFile = null;
    return this;
  }

  public @Nullable Path passwordFile() {
    return passwordFile;
  }

  /** The kind of server, for a new table. Default: detected. */
  public DorisOptions dialect(Dialect value) {
    dialect = value;
    return this;
  }

  public @Nullable Dialect dialect() {
    return dialect;
  }

  /** The column that holds the path. */
  public DorisOptions keyColumn(String value) {
    keyColumn = columnName("--key-column", value);
    return this;
  }

  public String keyColumn() {
    return keyColumn;
  }

  /** The column that holds the vector. */
  public DorisOptions vectorColumn(String value) {
    vectorColumn = columnName("--vector-column", value);
    return this;
  }

  public String vectorColumn() {
    return vectorColumn;
  }

  /** Lets a write reset the user's own columns, on a table that cannot keep them. */
  public DorisOptions overwriteColumns(boolean value) {
    overwriteColumns = value;
    return this;
  }

  public boolean overwriteColumns() {
    return overwriteColumns;
  }

  /** The buckets of a new table. Each has its own graphs, so few are best. */
  public DorisOptions buckets(int value) {
    buckets = (int) within("--buckets", value, 1, 1024);
    return this;
  }

  public int buckets() {
    return buckets;
  }

  /** A batch is loaded once it has this many rows. */
  public DorisOptions loadRows(int value) {
    loadRows = (int) within("--load-rows", value, 1, 1_000_000);
    return this;
  }

  public int loadRows() {
    return loadRows;
  }

  /** A batch is loaded once its body has about this many MiB. */
  public DorisOptions loadMegabytes(int value) {
    loadBytes = within("--load-mb", value, 1, 1024) << 20;
    return this;
  }

  public long loadBytes() {
    return loadBytes;
  }

  /** A batch is loaded once its first row has waited this long. */
  public DorisOptions loadAge(Duration value) {
    within("--load-age", value.toSeconds(), 0, 86_400);
    loadAge = value;
    return this;
  }

  public Duration loadAge() {
    return loadAge;
  }

  /** How long Doris may take over one load or query. */
  public DorisOptions loadTimeout(Duration value) {
    within("--load-timeout", value.toSeconds(), 1, 259_200);
    loadTimeout = value;
    return this;
  }

  public Duration loadTimeout() {
    return loadTimeout;
  }

  /** How often a request is repeated after a passing fault. */
  public DorisOptions retries(int value) {
    retries = (int) within("--retries", value, 0, 10_000);
    return this;
  }

  public int retries() {
    return retries;
  }

  /** The wait before the first retry. It doubles each time, up to 64 times this. */
  public DorisOptions retryDelay(Duration value) {
    within("--retry-delay-ms", value.toMillis(), 1, 3_600_000);
    retryDelay = value;
    return this;
  }

  public Duration retryDelay() {
    return retryDelay;
  }

  private static long within(String option, long value, long min, long max) {
    if (value < min || value > max) {
      throw new ImgestException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot use %s %s. Give a number from %s to %s.".formatted(option, value, min, max));
    }
    return value;
  }

  /** The name goes into an HTTP header, where nothing can escape these. */
  private static String columnName(String option, String value) {
    if (!value.matches("[^\\p{Cntrl}`,=]+")) {
      throw new ImgestException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot use that %s. Give a column's bare name, without quotes, commas or =."
              .formatted(option));
    }
    return value;
  }
}
