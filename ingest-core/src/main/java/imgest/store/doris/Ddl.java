package imgest.store.doris;

import imgest.api.DorisOptions;
import imgest.api.DorisOptions.Dialect;
import imgest.api.MetadataColumn;
import imgest.row.Column;
import imgest.row.Schema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The CREATE TABLE statement of each dialect. */
public final class Ddl {
  private static final Map<String, String> TEXT_TYPES =
      Map.of(
          "content_hash",
          "VARCHAR(160)",
          "image_format",
          "VARCHAR(16)",
          "embedding_model",
          "VARCHAR(2560)");

  private Ddl() {}

  /** Returns the DDL for a user to run. The table is {@code name} or {@code database.name}. */
  public static String createTable(
      String table, Dialect dialect, int dimension, int replicas, DorisOptions options) {
    String sqlName =
        Stream.of(table.split("\\.", 2)).map(Sql::name).collect(Collectors.joining("."));
    return createTable(sqlName, dialect, dimension, replicas, options, Schema.NONE, "");
  }

  static String createTable(
      String sqlName,
      Dialect dialect,
      int dimension,
      int replicas,
      DorisOptions options,
      Schema carried,
      String comment) {
    String key = Sql.name(options.keyColumn());
    String vector = Sql.name(options.vectorColumn());
    List<String> lines = new ArrayList<>();
    lines.add(key + " VARCHAR(2560) NOT NULL");
    lines.add(vector + " ARRAY<FLOAT> NOT NULL");
    // The rows' own column of ids may be the one that was named as the key.
    Schema added =
        carried.without(new Schema(List.of(new Column(options.keyColumn(), Column.Type.STRING))));
    for (Column column : Schema.STANDARD.with(added).columns()) {
      lines.add(Sql.name(column.name()) + " " + type(column) + " NULL");
    }
    lines.add(
        "INDEX `idx_vector` (%s) USING ANN PROPERTIES(%s)"
            .formatted(vector, annProperties(dialect, dimension)));
    // A filter keeps the ANN index in use only if its column has an inverted index.
    lines.add("INDEX `idx_path` (%s) USING INVERTED".formatted(key));
    for (MetadataColumn column : List.of(MetadataColumn.CAPTURED_AT, MetadataColumn.CONTENT_HASH)) {
      lines.add("INDEX `idx_%1$s` (`%1$s`) USING INVERTED".formatted(column.columnName()));
    }

    List<Column> indexed =
        added.columns().stream().filter(column -> isIndexed(column, dialect)).toList();
    for (int i = 0; i < indexed.size(); i++) {
      lines.add(
          "INDEX `idx_%s` (%s) USING INVERTED".formatted(i + 1, Sql.name(indexed.get(i).name())));
    }
    // Baidu's service has no score(), nor two inverted indexes on one column.
    List<Column> texts = dialect == Dialect.BAIDU ? List.of() : added.texts();
    for (int i = 0; i < texts.size(); i++) {
      lines.add(
          "INDEX `idx_words_%s` (%s) USING INVERTED PROPERTIES(%s)"
              .formatted(
                  i + 1,
                  Sql.name(texts.get(i).name()),
                  properties("parser", "unicode", "support_phrase", true)));
    }
    List<String> clauses = new ArrayList<>();
    clauses.add(
        "CREATE TABLE IF NOT EXISTS " + sqlName + " (\n  " + String.join(",\n  ", lines) + "\n)");
    clauses.add((dialect == Dialect.APACHE_4_0 ? "DUPLICATE" : "UNIQUE") + " KEY(" + key + ")");
    if (!comment.isEmpty()) {
      clauses.add("COMMENT \"" + comment + "\"");
    }
    clauses.add("DISTRIBUTED BY HASH(" + key + ") BUCKETS " + options.buckets());
    clauses.add("PROPERTIES(" + tableProperties(dialect, replicas) + ")");
    return String.join("\n", clauses);
  }

  /** Releases from before Apache's ANN index, as Baidu's may be, cannot index a DOUBLE. */
  private static boolean isIndexed(Column column, Dialect dialect) {
    return !column.equals(Column.ITEM_VERSION)
        && !column.equals(Column.PAGE_TEXT)
        && !(dialect == Dialect.BAIDU && column.type() == Column.Type.DOUBLE);
  }

  static String type(Column column) {
    return switch (column.type()) {
      case LONG -> "BIGINT";
      case STRING -> TEXT_TYPES.getOrDefault(column.name(), "STRING");
      case DECIMAL -> "DECIMAL(%s,%s)".formatted(Column.DECIMAL_DIGITS, Column.DECIMAL_SCALE);
      case DATETIME -> Schema.STANDARD.columns().contains(column) ? "DATETIME" : "DATETIME(6)";
      case INT, DOUBLE, BOOLEAN, DATE -> column.type().name();
    };
  }

  /** Apache Doris has no cosine metric; on unit vectors the inner product is the cosine. */
  private static String annProperties(Dialect dialect, int dimension) {
    return dialect == Dialect.BAIDU
        ? properties(
            "algorithm",
            "hnsw",
            "distance",
            "cosine",
            "dimension",
            dimension,
            "hnsw_m",
            16,
            "hnsw_efConstruction",
            200)
        : properties(
            "index_type",
            "hnsw",
            "metric_type",
            "inner_product",
            "dim",
            dimension,
            "ef_construction",
            200);
  }

  /** Baidu's service sets the replicas itself. */
  private static String tableProperties(Dialect dialect, int replicas) {
    return switch (dialect) {
      case APACHE ->
          properties("replication_num", replicas, "enable_unique_key_merge_on_write", true);
      case APACHE_4_0 -> properties("replication_num", replicas);
      case BAIDU -> properties("enable_unique_key_merge_on_write", true);
    };
  }

  private static String properties(Object... namesAndValues) {
    StringJoiner text = new StringJoiner(", ");
    for (int i = 0; i < namesAndValues.length; i += 2) {
      text.add("\"" + namesAndValues[i] + "\"=\"" + namesAndValues[i + 1] + "\"");
    }
    return text.toString();
  }
}
