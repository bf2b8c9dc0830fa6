package imgest.store.doris;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import imgest.api.ImgestException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A table as Doris describes it, whoever made it.
 *
 * @param invertedColumns the columns that have an inverted index of whole values. A catalog's copy
 *     lacks them.
 * @param wordColumns the same for an inverted index of words
 */
public record TableDescription(
    String name,
    String comment,
    KeyModel keyModel,
    List<TableColumn> columns,
    List<AnnIndex> annIndexes,
    @JsonIgnore @Nullable Set<String> invertedColumns,
    @JsonIgnore @Nullable Set<String> wordColumns) {

  private static final Pattern KEY_CLAUSE =
      Pattern.compile("(?m)^(UNIQUE|DUPLICATE|AGGREGATE) KEY ?\\(");
  private static final Pattern MERGE_ON_WRITE =
      Pattern.compile("\"enable_unique_key_merge_on_write\" ?= ?\"true\"");
  private static final Pattern PROPERTY = Pattern.compile("\"([^\"]*)\" ?= ?\"([^\"]*)\"");

  private static final Pattern SPLITS_WORDS =
      Pattern.compile("\"(parser|analyzer|built_in_analyzer)\" ?= ?\"(?!none\")");

  /** What loading a key again does. */
  public enum KeyModel {
    /** Replaces the row, or the columns that were sent. */
    UNIQUE_MERGE_ON_WRITE,
    /** Replaces the whole row. */
    UNIQUE_MERGE_ON_READ,
    /** Adds another row. */
    DUPLICATE,
    /** An aggregate table, a view or an external table. */
    OTHER;

    public boolean isUnique() {
      return this == UNIQUE_MERGE_ON_WRITE || this == UNIQUE_MERGE_ON_READ;
    }
  }

  /** The type is in lower case, such as {@code varchar(2560)} or {@code array<float>}. */
  public record TableColumn(
      String name, String type, boolean nullable, boolean key, String comment) {
    public String summary() {
      return type + (nullable ? "" : " not null") + (key ? " key" : "") + quoted(comment);
    }
  }

  /** An ANN index, with its properties as they were declared. */
  public record AnnIndex(String name, String column, Map<String, String> properties) {
    public String summary() {
      return "ANN on " + column + " " + new TreeMap<>(properties);
    }
  }

  public String summary() {
    return keyModel.name().toLowerCase(Locale.ROOT).replace('_', ' ') + quoted(comment);
  }

  private static String quoted(String comment) {
    return comment.isEmpty() ? "" : " \"" + comment + "\"";
  }

  /** Returns nothing if the user can see no such table. */
  static Optional<TableDescription> read(QueryPort sql, String database, String table) {
    String action = "describe " + database + "." + table;
    record Listed(String comment, boolean view) {}
    List<Listed> listed =
        sql.query(
            action,
            "SELECT TABLE_COMMENT, TABLE_TYPE FROM information_schema.tables WHERE TABLE_SCHEMA = ?"
                + " AND TABLE_NAME = ?",
            List.of(database, table),
            row ->
                new Listed(
                    requireNonNullElse(row.getString(1), ""),
                    "VIEW".equalsIgnoreCase(row.getString(2))));
    if (listed.isEmpty()) {
      return Optional.empty();
    }
    String name = Sql.name(database) + "." + Sql.name(table);
    List<TableColumn> columns =
        sql.query(action, "SHOW FULL COLUMNS FROM " + name, List.of(), TableDescription::column);
    String ddl = listed.get(0).view() ? null : ddl(sql, action, name);
    if (ddl == null) {
      return Optional.of(
          new TableDescription(
              table,
              listed.get(0).comment(),
              KeyModel.OTHER,
              columns,
              List.of(),
              Set.of(),
              Set.of()));
    }
    record Index(Optional<AnnIndex> ann, boolean inverted, boolean ofWords, String column) {}
    List<Index> indexes =
        sql.query(
            action,
            "SHOW INDEX FROM " + name,
            List.of(),
            row ->
                new Index(
                    annIndex(row),
                    "INVERTED".equalsIgnoreCase(row.getString("Index_type")),
                    SPLITS_WORDS
                        .matcher(requireNonNullElse(row.getString("Properties"), ""))
                        .find(),
                    row.getString("Column_name")));
    return Optional.of(
        new TableDescription(
            table,
            listed.get(0).comment(),
            keyModel(ddl),
            columns,
            indexes.stream().flatMap(index -> index.ann().stream()).toList(),
            indexes.stream()
                .filter(index -> index.inverted() && !index.ofWords())
                .map(Index::column)
                .collect(Collectors.toSet()),
            indexes.stream()
                .filter(index -> index.inverted() && index.ofWords())
                .map(Index::column)
                .collect(Collectors.toSet())));
  }

  /** Returns null for a materialized view, which Doris lists as a table but will not print. */
  private static @Nullable String ddl(QueryPort sql, String action, String name) {
    try {
      return sql.query(action, "SHOW CREATE TABLE " + name, List.of(), row -> row.getString(2))
          .get(0);
    } catch (ImgestException e) {
      if (e.getMessage().contains("async materialized view")) {
        return null;
      }
      throw e;
    }
  }

  private static TableColumn column(ResultSet row) throws SQLException {
    return new TableColumn(
        row.getString("Field"),
        row.getString("Type").toLowerCase(Locale.ROOT),
        isYes(row.getString("Null")),
        isYes(row.getString("Key")),
        requireNonNullElse(row.getString("Comment"), ""));
  }

  private static boolean isYes(@Nullable String cell) {
    return "yes".equalsIgnoreCase(cell) || "true".equalsIgnoreCase(cell);
  }

  private static Optional<AnnIndex> annIndex(ResultSet row) throws SQLException {
    if (!"ANN".equalsIgnoreCase(row.getString("Index_type"))) {
      return Optional.empty();
    }
    Map<String, String> properties = new TreeMap<>();
    Matcher property = PROPERTY.matcher(requireNonNullElse(row.getString("Properties"), ""));
    while (property.find()) {
      properties.put(property.group(1), property.group(2));
    }
    return Optional.of(
        new AnnIndex(row.getString("Key_name"), row.getString("Column_name"), properties));
  }

  private static KeyModel keyModel(String ddl) {
    Matcher clause = KEY_CLAUSE.matcher(ddl);
    // A table with no sort key prints no key clause, and keeps every row.
    String model = clause.find() ? clause.group(1) : ddl.contains("ENGINE=OLAP") ? "DUPLICATE" : "";
    return switch (model) {
      case "UNIQUE" ->
          MERGE_ON_WRITE.matcher(ddl).find()
              ? KeyModel.UNIQUE_MERGE_ON_WRITE
              : KeyModel.UNIQUE_MERGE_ON_READ;
      case "DUPLICATE" -> KeyModel.DUPLICATE;
      default -> KeyModel.OTHER;
    };
  }

  boolean isInverted(TableColumn column) {
    return invertedColumns != null
        && invertedColumns.stream().anyMatch(column.name()::equalsIgnoreCase);
  }

  boolean hasWordIndex(String column) {
    return wordColumns != null && wordColumns.stream().anyMatch(column::equalsIgnoreCase);
  }

  /** Doris ignores the case of column names. */
  Optional<TableColumn> column(String columnName) {
    return columns.stream()
        .filter(column -> column.name().equalsIgnoreCase(columnName))
        .findFirst();
  }
}
