package imgest.cluster.ingest;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.MetadataColumn;
import imgest.api.StoreInfo;
import imgest.bridge.IcebergTables;
import imgest.bridge.SparkEngine;
import imgest.cluster.Identifiers;
import imgest.store.StoreRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An Iceberg table of image rows, which records its vector space in its properties. */
final class IcebergTarget {
  private static final String PROPERTY = "imgest.";

  private final IcebergTables tables;
  private final List<String> table;
  private @Nullable StoreRecord record;

  private IcebergTarget(IcebergTables tables, List<String> table, @Nullable StoreRecord record) {
    this.record = record;
    this.tables = tables;
    this.table = table;
  }

  String name() {
    return nameOf(table);
  }

  /** Describes the table, if it exists. */
  Optional<StoreInfo> info() {
    return Optional.ofNullable(record).map(known -> known.describe(name()));
  }

  static String nameOf(List<String> table) {
    return "iceberg:" + String.join(".", table);
  }

  static IcebergTarget open(SparkEngine engine, IcebergTables tables, List<String> table) {
    Optional<Map<String, String>> properties = Identifiers.find(engine, tables, table);
    return new IcebergTarget(
        tables, table, properties.map(found -> record(found, nameOf(table))).orElse(null));
  }

  private static StoreRecord record(Map<String, String> properties, String name) {
    Map<String, String> fields = new HashMap<>(Map.of("instruction", ""));
    properties.forEach(
        (key, value) ->
            fields.put(key.startsWith(PROPERTY) ? key.substring(PROPERTY.length()) : "", value));
    if (!fields.containsKey("format")) {
      throw new ImgestException(
          ErrorCode.STORE_REFUSED,
          "Cannot write to %s: imgest did not create it, so its model is unknown. Name a new table."
              .formatted(name));
    }
    return StoreRecord.fromFields(fields, name);
  }

  private static Map<String, String> columns() {
    Map<String, String> columns = new LinkedHashMap<>();
    columns.put(MetadataColumn.KEY, "STRING");
    columns.put(MetadataColumn.VECTOR, "ARRAY<FLOAT>");
    for (MetadataColumn column : MetadataColumn.ALL) {
      columns.put(
          column.columnName(),
          switch (column.type()) {
            case LONG -> "BIGINT";
            case INT -> "INT";
            case STRING -> "STRING";
            case DATETIME -> "TIMESTAMP_NTZ";
          });
    }
    return columns;
  }

  void create(StoreRecord created) {
    Map<String, String> properties = new LinkedHashMap<>();
    created.toFields().forEach((key, value) -> properties.put(PROPERTY + key, value));
    tables.create(table, columns(), properties);
    record = created;
  }

  /** Throws if the table has columns of the user's, which a renamed file's new row would lack. */
  void requireNoUsersColumns() {
    if (record == null) {
      return;
    }
    List<String> users = new ArrayList<>(tables.columns(table).keySet());
    users.removeAll(columns().keySet());
    if (!users.isEmpty()) {
      throw new ImgestException(
          ErrorCode.STORE_REFUSED,
          "Cannot prune %s: a renamed file would lose its values in your columns (%s). Run without --prune and delete rows with your own SQL, or accept the loss with --overwrite-columns."
              .formatted(name(), String.join(", ", users)));
    }
  }

  Object stored() {
    return tables.read(
        table,
        List.of(
            MetadataColumn.KEY,
            MetadataColumn.FILE_SIZE.columnName(),
            MetadataColumn.FILE_MTIME_MS.columnName()),
        Element.Kind.STORED.name());
  }

  void upsert(Object rows) {
    tables.upsert(table, List.copyOf(columns().keySet()), rows);
  }

  void delete(Object missing) {
    tables.delete(table, MetadataColumn.KEY, missing);
  }
}
