package imgest.api;

import imgest.api.settings.LoadHeader;
import imgest.api.settings.PortablePath;
import imgest.api.settings.Setting;
import imgest.api.settings.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The settings that only a Doris store reads. Setters return this object. */
public final class DorisOptions {
  private Settings settings;

  public DorisOptions() {
    this(Settings.NONE);
  }

  @Internal
  public DorisOptions(Settings settings) {
    this.settings = settings;
  }

  @Internal
  public Settings settings() {
    return settings;
  }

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
    return set(Setting.CA_FILE, new PortablePath(value));
  }

  public @Nullable Path caFile() {
    return settings.find(Setting.CA_FILE).map(PortablePath::path).orElse(null);
  }

  public DorisOptions loadFormat(LoadFormat value) {
    return set(Setting.LOAD_FORMAT, value);
  }

  public LoadFormat loadFormat() {
    return settings.get(Setting.LOAD_FORMAT);
  }

  /** Adds a header to every load, such as {@code redirect-policy}. */
  public DorisOptions loadHeader(String name, String value) {
    settings = settings.adding(Setting.LOAD_HEADER, new LoadHeader(name, value));
    return this;
  }

  public Map<String, String> loadHeaders() {
    return settings.get(Setting.LOAD_HEADER).stream()
        .collect(
            Collectors.toUnmodifiableMap(
                LoadHeader::name, LoadHeader::value, (earlier, later) -> later));
  }

  /** A file whose first line is the password. Default: the variable {@code DORIS_PASSWORD}. */
  public DorisOptions passwordFile(Path value) {
    return set(Setting.PASSWORD_FILE, new PortablePath(value));
  }

  public @Nullable Path passwordFile() {
    return settings.find(Setting.PASSWORD_FILE).map(PortablePath::path).orElse(null);
  }

  /** The kind of server, for a new table. Default: detected. */
  public DorisOptions dialect(Dialect value) {
    return set(Setting.DIALECT, value);
  }

  public @Nullable Dialect dialect() {
    return settings.find(Setting.DIALECT).orElse(null);
  }

  /** The column that holds the path. */
  public DorisOptions keyColumn(String value) {
    return set(Setting.KEY_COLUMN, value);
  }

  public String keyColumn() {
    return settings.get(Setting.KEY_COLUMN);
  }

  /** The column that holds the vector. */
  public DorisOptions vectorColumn(String value) {
    return set(Setting.VECTOR_COLUMN, value);
  }

  public String vectorColumn() {
    return settings.get(Setting.VECTOR_COLUMN);
  }

  /** Lets a write reset the user's own columns, on a table that cannot keep them. */
  public DorisOptions overwriteColumns(boolean value) {
    return set(Setting.OVERWRITE_COLUMNS, value);
  }

  public boolean overwriteColumns() {
    return settings.get(Setting.OVERWRITE_COLUMNS);
  }

  /** The buckets of a new table. Each has its own graphs, so few are best. */
  public DorisOptions buckets(int value) {
    return set(Setting.BUCKETS, value);
  }

  public int buckets() {
    return settings.get(Setting.BUCKETS);
  }

  /** A batch is loaded once it has this many rows. */
  public DorisOptions loadRows(int value) {
    return set(Setting.LOAD_ROWS, value);
  }

  public int loadRows() {
    return settings.get(Setting.LOAD_ROWS);
  }

  /** A batch is loaded once its body has about this many MiB. */
  public DorisOptions loadMegabytes(int value) {
    return set(Setting.LOAD_MB, value);
  }

  public long loadBytes() {
    return (long) settings.get(Setting.LOAD_MB) << 20;
  }

  /** A batch is loaded once its first row has waited this long. */
  public DorisOptions loadAge(Duration value) {
    return set(Setting.LOAD_AGE, value);
  }

  public Duration loadAge() {
    return settings.get(Setting.LOAD_AGE);
  }

  /** How long Doris may take over one load or query. */
  public DorisOptions loadTimeout(Duration value) {
    return set(Setting.LOAD_TIMEOUT, value);
  }

  public Duration loadTimeout() {
    return settings.get(Setting.LOAD_TIMEOUT);
  }

  /** How often a request is repeated after a passing fault. */
  public DorisOptions retries(int value) {
    return set(Setting.RETRIES, value);
  }

  public int retries() {
    return settings.get(Setting.RETRIES);
  }

  /** The wait before the first retry. It doubles each time, up to 64 times this. */
  public DorisOptions retryDelay(Duration value) {
    return set(Setting.RETRY_DELAY_MS, value);
  }

  public Duration retryDelay() {
    return settings.get(Setting.RETRY_DELAY_MS);
  }

  private <T> DorisOptions set(Setting<T> setting, @Nullable T value) {
    settings = settings.with(setting, value);
    return this;
  }
}
