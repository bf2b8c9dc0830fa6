package imgest.testkit.doris.storage;

import imgest.testkit.doris.ServerKind;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The checks that CREATE TABLE makes on indexes, in each server's dialect. */
final class IndexRules {
  private static final int BAIDU_MAX_DIMENSION = 4096;
  private static final int MAX_NAME_LENGTH = 64;

  private IndexRules() {}

  static void check(Schema schema, ServerKind kind) {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    Set<String> kinds = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Index index : schema.indexes()) {
      if (index.name().length() > MAX_NAME_LENGTH) {
        throw DorisException.of("index name too long, the index name length at most is 64.");
      }
      if (!names.add(index.name())) {
        throw DorisException.of("index name must be unique.");
      }
      int position = Column.find(schema.columns(), index.column());
      if (position < 0) {
        throw DorisException.of(
            "Column does not exist in table. invalid column: " + index.column());
      }
      // Since 3.1, a text may have one inverted index of words beside one of whole values.
      String kindOfIndex =
          index.column() + " " + index.type() + (kind != ServerKind.BAIDU && index.splitsWords());
      require(
          kinds.add(kindOfIndex),
          "column: " + index.column() + " cannot have multiple inverted indexes.");
      if (index.type() == Index.Type.ANN) {
        if (kind == ServerKind.BAIDU) {
          checkBaiduProperties(index.properties());
        } else {
          checkApacheProperties(index.properties());
        }
        checkColumn(schema.columns().get(position));
        checkKeyModel(schema, kind);
      }
    }
  }

  static boolean isPositive(String text) {
    return text.matches("\\d{1,9}") && Integer.parseInt(text) > 0;
  }

  private static void checkColumn(Column column) {
    require(!column.nullable(), "ANN index must be built on a column that is not nullable");
    require(column.type().isArray(), "ANN index column must be array type");
    require(
        column.type().base() == ColumnType.Base.FLOAT_ARRAY,
        "ANN index column item type must be float type");
  }

  private static void checkKeyModel(Schema schema, ServerKind kind) {
    String duplicateOnly = "ANN index can only be used in DUP_KEYS table";
    if (kind == ServerKind.APACHE_4_0) {
      require(!schema.unique(), duplicateOnly);
    } else if (kind == ServerKind.APACHE) {
      require(
          !schema.unique() || schema.isMergeOnWrite(),
          duplicateOnly + " or UNIQUE_KEYS table with merge-on-write enabled");
    }
  }

  private static void checkApacheProperties(Map<String, String> properties) {
    properties.forEach(
        (name, value) -> {
          switch (name) {
            case "index_type" ->
                require(
                    value.matches("hnsw|ivf|ivf_on_disk"),
                    "only support ann index with type hnsw, ivf or ivf_on_disk, got: " + value);
            case "metric_type" ->
                require(
                    value.matches("l2_distance|inner_product"),
                    "only support ann index with metric l2_distance or inner_product, got: "
                        + value);
            case "quantizer" ->
                require(
                    value.matches("flat|sq8|sq4|pq"),
                    "only support ann index with quantizer flat, sq4, sq8 or pq, got: " + value);
            case "dim", "max_degree", "ef_construction", "nlist", "pq_m", "pq_nbits" ->
                requirePositive(name, value);
            default -> throw DorisException.of("unknown ann index property: " + name);
          }
        });
    require(properties.containsKey("index_type"), "index_type of ann index be specified.");
    require(properties.containsKey("metric_type"), "metric_type of ann index must be specified.");
    require(properties.containsKey("dim"), "dim of ann index must be specified");
  }

  /** Baidu publishes its rules but not its messages, so these only borrow Apache's style. */
  private static void checkBaiduProperties(Map<String, String> properties) {
    properties.forEach(
        (name, value) -> {
          switch (name) {
            case "algorithm" ->
                require(
                    value.matches("hnsw|hnswpq|diskann"),
                    "only support ann index with algorithm hnsw, hnswpq or diskann, got: " + value);
            case "distance" ->
                require(
                    value.matches("l2|ip|cosine"),
                    "only support ann index with distance l2, ip or cosine, got: " + value);
            case "dimension" ->
                require(
                    isPositive(value) && Integer.parseInt(value) <= BAIDU_MAX_DIMENSION,
                    "dimension of ann index must be between 1 and max_ann_dimension (4096), got: "
                        + value);
            case "hnsw_m", "hnsw_efConstruction" -> requirePositive(name, value);
            default -> throw DorisException.of("unknown ann index property: " + name);
          }
        });
    for (String name : List.of("algorithm", "distance", "dimension")) {
      require(properties.containsKey(name), name + " of ann index must be specified");
    }
  }

  private static void requirePositive(String name, String value) {
    require(isPositive(value), name + " of ann index must be a positive integer, got: " + value);
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw DorisException.of(message);
    }
  }
}
