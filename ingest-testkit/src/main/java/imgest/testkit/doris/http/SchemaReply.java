package imgest.testkit.doris.http;

import imgest.testkit.doris.storage.Column;
import imgest.testkit.doris.storage.ColumnType;
import imgest.testkit.doris.storage.Schema;
import java.util.LinkedHashMap;
import java.util.Map;

/** The data of a reply to {@code GET _schema}, with the fields that every release gives. */
final class SchemaReply {
  private SchemaReply() {}

  static Map<String, Object> of(Schema schema) {
    return Map.of(
        "status",
        200,
        "keysType",
        schema.unique() ? "UNIQUE_KEYS" : "DUP_KEYS",
        "properties",
        schema.columns().stream().map(column -> describe(column, schema)).toList());
  }

  private static Map<String, String> describe(Column column, Schema schema) {
    ColumnType type = column.type();
    Map<String, String> fields = new LinkedHashMap<>();
    fields.put("name", column.name());
    fields.put("type", storageName(type));
    fields.put("comment", column.comment());
    fields.put("aggregation_type", schema.isKey(column.name()) ? "" : "NONE");
    if (type.base() == ColumnType.Base.DECIMAL) {
      fields.put("precision", String.valueOf(type.size()));
      fields.put("scale", String.valueOf(type.scale()));
    }
    return fields;
  }

  private static String storageName(ColumnType type) {
    return switch (type.base()) {
      case DATE, DATETIME -> type.bareName() + "V2";
      case DECIMAL ->
          type.size() <= 9 ? "DECIMAL32" : type.size() <= 18 ? "DECIMAL64" : "DECIMAL128";
      default -> type.bareName();
    };
  }
}
