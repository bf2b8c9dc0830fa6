package imgest.cli.common;

import imgest.api.Metadata;
import imgest.api.MetadataColumn;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds the fields of a JSON line, in order. */
public final class Fields {
  private Fields() {}

  public static Map<String, @Nullable Object> of(@Nullable Object... namesAndValues) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (int i = 0; i < namesAndValues.length; i += 2) {
      fields.put(String.valueOf(namesAndValues[i]), namesAndValues[i + 1]);
    }
    return fields;
  }

  /** Adds every optional column, as null where the row has no value. */
  public static Map<String, @Nullable Object> with(
      Map<String, @Nullable Object> fields, Metadata metadata) {
    for (MetadataColumn column : MetadataColumn.ALL) {
      Object value = metadata.get(column);
      fields.put(
          column.columnName(),
          value == null || value instanceof Number ? value : column.format(value));
    }
    return fields;
  }
}
