package imgest.source.table;

import imgest.io.AddOn;
import imgest.row.Column;
import imgest.row.Lookahead;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Struct;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a Parquet or CSV file through DuckDB, a few thousand rows at a time. */
public final class DuckDbEntries extends Lookahead<FileEntry> {
  public static final String PARQUET = "SELECT * FROM read_parquet(?, hive_partitioning = false)";

  /** DuckDB finds the delimiter and the header. Its guess at types would make 7 of 007. */
  public static final String CSV =
      """
      SELECT * FROM read_csv(?, header = true, all_varchar = true, quote = '"', escape = '"',
        comment = '', allow_quoted_nulls = false, hive_partitioning = false)\
      """;

  private final Path file;
  private final String name;
  private final String query;
  private final Connection connection;
  private final ResultSet rows;
  private final long skipped;
  private long number;

  public DuckDbEntries(Path file, String query) {
    this(file, file.toString(), query, 0);
  }

  /** For a local copy of a file with another name, and a query that skips its first rows. */
  DuckDbEntries(Path file, String name, String query, long skipped) {
    this.file = file;
    this.name = name;
    this.skipped = skipped;
    this.query = query;
    try {
      connection = connect();
      try {
        rows = execute(query);
      } catch (SQLException e) {
        connection.close();
        throw e;
      }
    } catch (SQLException e) {
      throw FileEntry.unreadable(name, reason(e));
    }
  }

  /** The statement is closed with the connection. */
  private ResultSet execute(String sql) throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    // DuckDB takes a file's name for a pattern.
    statement.setString(1, file.toAbsolutePath().toString().replaceAll("[\\[*?]", "[$0]"));
    return statement.executeQuery();
  }

  /**
   * Counts the rows anew, since the driver ends a streamed result at a fault as if all were well.
   */
  private void requireAllRead() throws SQLException {
    ResultSet count = execute("SELECT count(*) FROM (%s)".formatted(query));
    if (!count.next() || count.getLong(1) != number) {
      throw FileEntry.unreadable(name, "it is damaged somewhere after row " + (skipped + number));
    }
  }

  public static Connection connect() throws SQLException {
    AddOn.TABLES.require();
    Properties settings = new Properties();
    // Otherwise DuckDB downloads extensions by itself.
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("autoload_known_extensions", "false");
    settings.setProperty("jdbc_stream_results", "true");
    // Each further thread would hold a row group of its own in memory.
    settings.setProperty("threads", "1");
    settings.setProperty("enable_external_file_cache", "false");
    return DriverManager.getConnection("jdbc:duckdb:", settings);
  }

  /** Skips the rows of bare delimiters that spreadsheets write. */
  @Override
  protected @Nullable FileEntry fetch() {
    FileEntry entry = next();
    while (entry != null && query.equals(CSV) && entry.values().isEmpty()) {
      entry = next();
    }
    return entry;
  }

  private @Nullable FileEntry next() {
    try {
      if (!rows.next()) {
        requireAllRead();
        return null;
      }
      ResultSetMetaData columns = rows.getMetaData();
      Map<String, Object> values = new LinkedHashMap<>();
      for (int i = 1; i <= columns.getColumnCount(); i++) {
        Object value = rows.getObject(i);
        if (value != null) {
          // A Timestamp has been through this machine's time zone, which skips an hour in spring.
          values.put(
              columns.getColumnLabel(i),
              plain(value instanceof Timestamp ? rows.getObject(i, LocalDateTime.class) : value));
        }
      }
      return new FileEntry(name, skipped + ++number, values);
    } catch (SQLException e) {
      throw FileEntry.unreadable(name, reason(e));
    }
  }

  /** A scalar that no column holds exactly, such as a UUID, becomes text. */
  private static Object plain(Object value) throws SQLException {
    if (value instanceof Array list) {
      return numbers((Object[]) list.getArray());
    }
    if (value instanceof Blob blob) {
      return blob.getBytes(1, (int) blob.length());
    }
    if (value instanceof BigDecimal exact) {
      return Column.decimal(exact).scale() <= Column.DECIMAL_SCALE
          ? Column.decimal(exact)
          : exact.toPlainString();
    }
    if (value instanceof Struct || value instanceof Map) {
      return FileEntry.UNREADABLE;
    }
    if (value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte) {
      return ((Number) value).longValue();
    }
    if (value instanceof Double || value instanceof Float) {
      return Double.valueOf(value.toString());
    }
    if (value instanceof LocalDateTime time) {
      return time.equals(time.truncatedTo(ChronoUnit.MICROS))
          ? time
          : time.toString().replace('T', ' ');
    }
    return value instanceof Boolean || value instanceof LocalDate ? value : value.toString();
  }

  private static Object numbers(Object[] list) {
    float[] vector = new float[list.length];
    for (int i = 0; i < list.length; i++) {
      if (list[i] != null && !(list[i] instanceof Number)) {
        return FileEntry.UNREADABLE;
      }
      vector[i] = list[i] instanceof Number value ? value.floatValue() : Float.NaN;
    }
    return vector;
  }

  /** Keeps what DuckDB says went wrong, without the row itself or advice on its own options. */
  private static String reason(SQLException error) {
    if (String.valueOf(error.getMessage()).contains("detect the CSV parsing dialect")) {
      return "its lines differ in their line ends or number of cells, or a quote is left open";
    }
    return String.valueOf(error.getMessage())
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("Original Line"))
        .takeWhile(line -> !line.matches("\\s*(Possible|The search space|LINE \\d).*"))
        .limit(3)
        .map(line -> line.substring(0, Math.min(300, line.length())).replaceFirst("\\.$", ""))
        .collect(Collectors.joining("; "));
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw FileEntry.unreadable(name, reason(e));
    }
  }
}
