package imgest.testkit.doris.storage;

import imgest.testkit.doris.ServerKind;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The checks that CREATE TABLE makes on names, columns, keys and properties. */
public final class SchemaRules {
  private static final String NAME = "^[a-zA-Z][a-zA-Z0-9\\-_]*$";
  private static final int MAX_NAME_LENGTH = 64;
  private static final Pattern ALLOCATION =
      Pattern.compile("tag\\.location\\.default\\s*:\\s*(\\d+)");
  private static final Set<String> PROPERTIES =
      Set.of(
          "replication_num",
          "replication_allocation",
          Schema.MERGE_ON_WRITE,
          "enable_unique_key_skip_bitmap_column",
          "enable_mow_light_delete",
          "light_schema_change",
          "storage_format",
          "storage_medium",
          "inverted_index_storage_format",
          "compression",
          "disable_auto_compaction",
          "enable_single_replica_compaction",
          "is_being_synced",
          "min_load_replica_num",
          "group_commit_interval_ms",
          "group_commit_data_bytes",
          "store_row_column");

  private SchemaRules() {}

  public static void checkDatabaseName(String name) {
    if (!isName(name)) {
      throw DorisException.coded(1102, "42000", "Incorrect database name '" + name + "'");
    }
  }

  /** Checks the definition itself, which Doris does even if the table already exists. */
  public static void check(Schema schema, ServerKind kind) {
    if (!isName(schema.name())) {
      throw DorisException.coded(
          1103,
          "42000",
          "Incorrect table name '%s'. Table name regex is '%s'".formatted(schema.name(), NAME));
    }
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (Column column : schema.columns()) {
      if (!names.add(column.name())) {
        throw DorisException.coded(1060, "42S21", "Duplicate column name '" + column.name() + "'");
      }
      if (column.defaultText() != null && column.defaultValue() == null) {
        throw DorisException.of("Invalid default value for '" + column.name() + "'");
      }
    }
    checkKeys(schema);
    checkDistribution(schema);
    checkProperties(schema);
    IndexRules.check(schema, kind);
  }

  /** Checks that there are backends enough for the replicas. */
  public static void checkReplicas(Schema schema, Cluster cluster) {
    // Baidu's own examples name no replica count, so its default must suit any cluster.
    String replicas =
        schema
            .properties()
            .getOrDefault("replication_num", cluster.kind() == ServerKind.BAIDU ? "1" : "3");
    String allocation = schema.properties().get("replication_allocation");
    if (allocation != null) {
      Matcher tagged = ALLOCATION.matcher(allocation.strip());
      if (!tagged.matches()) {
        throw DorisException.of("Invalid replication allocation property: " + allocation);
      }
      replicas = tagged.group(1);
    }
    if (!IndexRules.isPositive(replicas)) {
      throw DorisException.of("Replication num should between 1 and 32767");
    }
    if (Integer.parseInt(replicas) > cluster.backendCount()) {
      throw DorisException.of(
          "replication num should be less than the number of available backends. replication num is %s, available backend num is %s"
              .formatted(replicas, cluster.backendCount()));
    }
    if (!cluster.hasDisksForCreate()) {
      throw DorisException.of(
          "Failed to find enough backend, please check the replication num,replication tag and"
              + " storage medium and avail capacity of backends or maybe all be on same host.\n"
              + "Create failed replications:");
    }
  }

  private static boolean isName(String name) {
    return name.matches(NAME) && name.length() <= MAX_NAME_LENGTH;
  }

  private static String complexName(ColumnType type) {
    return type.isArray() ? "Array" : type.base() == ColumnType.Base.MAP ? "Map" : "Struct";
  }

  private static void checkKeys(Schema schema) {
    for (int i = 0; i < schema.keys().size(); i++) {
      String key = schema.keys().get(i);
      int position = Column.find(schema.columns(), key);
      if (position < 0) {
        throw DorisException.of("Key column[" + key + "] doesn't exist.");
      }
      ColumnType type = schema.columns().get(position).type();
      if (type.base() == ColumnType.Base.STRING) {
        throw DorisException.of("String Type should not be used in key column[" + key + "]");
      }
      if (type.isComplex()) {
        throw DorisException.of(
            complexName(type)
                + " can only be used in the non-key column of the duplicate table at present.");
      }
      if (type.isFloatingPoint()) {
        throw DorisException.of("Float or double can not used as a key, use decimal instead.");
      }
      if (type.base() == ColumnType.Base.JSON) {
        throw DorisException.of("JsonType type should not be used in key column[" + key + "].");
      }
      if (position != i) {
        throw DorisException.of("Key columns should be a ordered prefix of the schema.");
      }
    }
  }

  private static void checkDistribution(Schema schema) {
    for (String column : schema.hashColumns()) {
      int position = Column.find(schema.columns(), column);
      if (position < 0) {
        throw DorisException.of("Distribution column(" + column + ") doesn't exist.");
      }
      if (schema.unique() && !schema.isKey(column)) {
        throw DorisException.of("Distribution column[" + column + "] is not key column");
      }
      ColumnType type = schema.columns().get(position).type();
      if (type.isComplex()) {
        throw DorisException.of(
            complexName(type) + " Type should not be used in distribution column[" + column + "].");
      }
    }
    if (schema.buckets().equals("0")) {
      throw DorisException.of("Number of hash distribution should be greater than zero.");
    }
  }

  private static void checkProperties(Schema schema) {
    schema
        .properties()
        .forEach(
            (name, value) -> {
              if (name.equals(Schema.MERGE_ON_WRITE) && !schema.unique()) {
                throw DorisException.of(name + " property only support unique key table");
              }
              if (name.equals(Schema.MERGE_ON_WRITE) && !value.matches("(?i)true|false")) {
                throw DorisException.of(name + " must be `true` or `false`");
              }
              if (!PROPERTIES.contains(name)) {
                throw DorisException.of("Unknown properties: {" + name + "=" + value + "}");
              }
            });
  }
}
