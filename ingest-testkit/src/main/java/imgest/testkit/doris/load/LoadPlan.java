package imgest.testkit.doris.load;

import imgest.testkit.doris.ServerKind;
import imgest.testkit.doris.sql.ColumnMapping;
import imgest.testkit.doris.storage.Casts;
import imgest.testkit.doris.storage.Change;
import imgest.testkit.doris.storage.Column;
import imgest.testkit.doris.storage.ColumnType;
import imgest.testkit.doris.storage.DorisException;
import imgest.testkit.doris.storage.RowValidator;
import imgest.testkit.doris.storage.Schema;
import imgest.testkit.doris.storage.Values;
import imgest.testkit.doris.storage.WriteMode;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a load's fields become changes to its table, worked out from the headers alone.
 *
 * @param fixedColumns the columns that a partial update overwrites even in a row that omits them
 */
record LoadPlan(
    ColumnMapping columns,
    WriteMode mode,
    RowValidator validator,
    List<Column> fixedColumns,
    double maxFilterRatio) {
  private static final String FIXED = "UPDATE_FIXED_COLUMNS";
  private static final String FLEXIBLE = "UPDATE_FLEXIBLE_COLUMNS";
  private static final int MAX_TIMEOUT_SECONDS = 259_200;

  /** Ignoring one of these would change what is stored. Other unknown headers mean nothing. */
  private static final List<String> UNSUPPORTED =
      List.of(
          "where",
          "jsonpaths",
          "json_root",
          "partitions",
          "skip_lines",
          "function_column.sequence_col");

  static LoadPlan of(LoadRequest request, Schema schema, BodyFormat format) {
    checkHeaders(request);
    String update =
        request
            .header("unique_key_update_mode", request.isTrue("partial_columns") ? FIXED : "UPSERT")
            .toUpperCase(Locale.ROOT);
    WriteMode mode = writeMode(request, schema, update);
    if (update.equals(FLEXIBLE)) {
      checkFlexible(request, schema, format);
    }
    ColumnMapping columns = columns(request, schema, update);
    for (Column column : schema.columns()) {
      if (mode == WriteMode.WHOLE_ROW && column.isRequired() && !columns.fills(column.name())) {
        throw DorisException.of("Column has no default value. column: " + column.name());
      }
      if (mode != WriteMode.WHOLE_ROW
          && schema.isKey(column.name())
          && !columns.fills(column.name())) {
        throw DorisException.of(
            "Partial update should include all key columns, missing: " + column.name());
      }
    }
    applyMergeType(request, schema, columns);
    List<Column> fixedColumns =
        update.equals(FIXED)
            ? schema.columns().stream().filter(column -> columns.fills(column.name())).toList()
            : List.of();
    return new LoadPlan(
        columns,
        mode,
        new RowValidator(schema, request.isTrue("strict_mode"), mode, zone(request)),
        fixedColumns,
        maxFilterRatio(request));
  }

  /** Turns one record's fields into a change, adding to the map on the way. */
  Change toChange(Map<String, @Nullable String> fields) throws RowValidator.FilteredRowException {
    columns.derive(fields);
    for (Column column : fixedColumns) {
      if (!fields.containsKey(column.name())) {
        Object value = column.defaultValue();
        fields.put(
            column.name(),
            value == null ? null : Values.print(value, column.type(), ServerKind.APACHE));
      }
    }
    return validator.validate(fields);
  }

  private static void checkHeaders(LoadRequest request) {
    for (String header : UNSUPPORTED) {
      if (request.has(header)) {
        throw DorisException.unsupported("the load header " + header);
      }
    }
    if (!request.header("strict_mode", "false").matches("(?i)true|false")) {
      throw invalid("Invalid strict mode format. Must be bool type");
    }
    if (!(Casts.cast(request.header("timeout", "600"), ColumnType.BIGINT)
        instanceof Long seconds)) {
      throw invalid("Invalid format of 'timeout': '" + request.header("timeout") + "'");
    }
    if (seconds < 1 || seconds > MAX_TIMEOUT_SECONDS) {
      throw DorisException.of(
          "Invalid timeout: " + seconds + ". Timeout should between 1 and 259200 seconds");
    }
    for (String header : List.of("enclose", "escape")) {
      if (request.header(header, "").length() > 1) {
        throw invalid(header + " must be single-char, actually is " + request.header(header));
      }
    }
  }

  private static WriteMode writeMode(LoadRequest request, Schema schema, String update) {
    if (update.equals("UPSERT")) {
      return WriteMode.WHOLE_ROW;
    }
    if (!update.equals(FIXED) && !update.equals(FLEXIBLE)) {
      throw invalid(
          "Invalid unique_key_partial_mode "
              + update
              + ", must be one of 'UPSERT', 'UPDATE_FIXED_COLUMNS' or 'UPDATE_FLEXIBLE_COLUMNS'");
    }
    if (!schema.isMergeOnWrite()) {
      throw DorisException.of("Only unique key merge on write support partial update");
    }
    return switch (request
        .header("partial_update_new_key_behavior", "APPEND")
        .toUpperCase(Locale.ROOT)) {
      case "APPEND" -> WriteMode.PARTIAL;
      case "ERROR" -> WriteMode.PARTIAL_EXISTING_KEYS;
      default ->
          throw invalid(
              "Invalid partial_update_new_key_behavior, must be one of {'APPEND', 'ERROR'}");
    };
  }

  private static void checkFlexible(LoadRequest request, Schema schema, BodyFormat format) {
    if (!format.isJson()) {
      throw invalid("flexible partial update only support json format as input file currently");
    }
    for (String header : List.of("columns", "hidden_columns", "merge_type")) {
      if (request.has(header)) {
        throw invalid("Don't support flexible partial update when '" + header + "' is specified");
      }
    }
    if (!Boolean.parseBoolean(schema.properties().get("enable_unique_key_skip_bitmap_column"))) {
      throw DorisException.of(
          "Flexible partial update can only support table with skip bitmap hidden column.");
    }
  }

  private static ColumnMapping columns(LoadRequest request, Schema schema, String update) {
    String listed = request.header("columns");
    if (listed != null) {
      ColumnMapping mapping = ColumnMapping.parse(listed);
      for (String name : mapping.derivedColumns()) {
        if (Column.find(schema.columns(), name) < 0 && !isDeleteSign(name, schema)) {
          throw DorisException.of("Mapping column is not in table. column: " + name);
        }
      }
      return mapping;
    }
    List<String> names = new ArrayList<>(schema.columns().stream().map(Column::name).toList());
    String hidden = request.header("hidden_columns");
    if (hidden != null && !isDeleteSign(hidden, schema)) {
      throw DorisException.of("Unknown hidden column " + hidden + " in table " + schema.name());
    }
    if (hidden != null || update.equals(FLEXIBLE)) {
      names.add(Schema.DELETE_SIGN);
    }
    return ColumnMapping.of(names);
  }

  static boolean isDeleteSign(String name, Schema schema) {
    return schema.unique() && name.equalsIgnoreCase(Schema.DELETE_SIGN);
  }

  private static void applyMergeType(LoadRequest request, Schema schema, ColumnMapping columns) {
    String type = request.header("merge_type", "APPEND").toUpperCase(Locale.ROOT);
    if (!type.matches("APPEND|DELETE|MERGE")) {
      throw invalid("Invalid merge type " + type);
    }
    if (type.equals("MERGE") != request.has("delete")) {
      throw invalid(
          request.has("delete")
              ? "Not support DELETE ON clause when merge type is not MERGE."
              : "Excepted DELETE ON clause when merge type is MERGE.");
    }
    if (!type.equals("APPEND")) {
      if (!schema.unique()) {
        throw DorisException.of("load by MERGE or DELETE is only supported in unique tables.");
      }
      columns.deleteWhen(request.header("delete", "TRUE"));
    }
  }

  private static double maxFilterRatio(LoadRequest request) {
    Object ratio =
        Casts.cast(request.header("max_filter_ratio", "0"), ColumnType.of(ColumnType.Base.DOUBLE));
    if (ratio instanceof Double value && value >= 0 && value <= 1) {
      return value;
    }
    throw invalid("max_filter_ratio must be between 0 and 1");
  }

  static ZoneId zone(LoadRequest request) {
    String name = request.header("timezone", Casts.CLUSTER_ZONE.getId());
    try {
      return ZoneId.of(name);
    } catch (DateTimeException e) {
      throw DorisException.of("Unknown or incorrect time zone: '" + name + "'");
    }
  }

  private static DorisException invalid(String detail) {
    return DorisException.backend("INVALID_ARGUMENT", detail);
  }
}
