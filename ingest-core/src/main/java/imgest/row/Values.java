package imgest.row;

import imgest.api.Metadata;
import imgest.api.MetadataColumn;
import java.time.LocalDateTime;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The values of a row's columns, by name. A column without a value is absent. */
public record Values(Map<String, Object> byName) {
  public static final Values NONE = new Values(Map.of());

  /** For a row that stands for no file, in a table whose columns may be NOT NULL. */
  public static Values filler(Schema schema) {
    Map<String, Object> values = new LinkedHashMap<>();
    for (Column column : schema.columns()) {
      String text =
          switch (column.type()) {
            case DATE -> "2001-02-03";
            case DATETIME -> "2001-02-03 04:05:06";
            case DECIMAL -> "0";
            case LONG, INT, DOUBLE, BOOLEAN, STRING -> "1";
          };
      values.put(column.name(), column.parse(text));
    }
    return new Values(values);
  }

  public static Values of(Metadata metadata) {
    Map<String, Object> values = new LinkedHashMap<>();
    for (MetadataColumn column : MetadataColumn.ALL) {
      values.compute(column.columnName(), (name, none) -> metadata.get(column));
    }
    return new Values(values);
  }

  /** Returns a column's value. A whole number from before the column was widened is a Double. */
  public @Nullable Object get(Column column) {
    Object value = byName.get(column.name());
    return column.type() == Column.Type.DOUBLE && value instanceof Long whole
        ? Double.valueOf(whole.doubleValue())
        : value;
  }

  /** Returns a value as JSON and CSV take it: a date or time becomes text. */
  public @Nullable Object plain(Column column) {
    return get(column) instanceof Temporal time ? Column.format(time) : get(column);
  }

  private @Nullable Object get(MetadataColumn column) {
    return byName.get(column.columnName());
  }

  /** Returns these values with others, which win. */
  public Values with(Values others) {
    Map<String, Object> all = new LinkedHashMap<>(byName);
    all.putAll(others.byName);
    return new Values(all);
  }

  public Values with(MetadataColumn column, Object value) {
    return with(Column.of(column), value);
  }

  public Values with(Column column, Object value) {
    return with(new Values(Map.of(column.name(), value)));
  }

  /** Returns the values of these columns alone. */
  public Values within(Schema schema) {
    Map<String, Object> kept = new LinkedHashMap<>();
    schema.columns().forEach(column -> kept.compute(column.name(), (name, none) -> get(column)));
    return new Values(kept);
  }

  public Schema schema() {
    List<Column> columns = new ArrayList<>();
    byName.forEach((name, value) -> columns.add(new Column(name, Column.Type.of(value))));
    return new Schema(columns);
  }

  /** Returns the values of the user's own columns. */
  public Map<String, Object> users() {
    return Collections.unmodifiableMap(within(schema().without(Schema.OWN)).byName);
  }

  /** Returns the values of these columns as one text. */
  public String text(List<Column> columns) {
    return columns.stream()
        .map(this::get)
        .filter(Objects::nonNull)
        .map(Object::toString)
        .collect(Collectors.joining(" | "));
  }

  /** Returns the standard columns, as the public API shows them. */
  public Metadata metadata() {
    return new Metadata(
        (Long) get(MetadataColumn.FILE_SIZE),
        (Long) get(MetadataColumn.FILE_MTIME_MS),
        (String) get(MetadataColumn.CONTENT_HASH),
        (Integer) get(MetadataColumn.IMAGE_WIDTH),
        (Integer) get(MetadataColumn.IMAGE_HEIGHT),
        (String) get(MetadataColumn.IMAGE_FORMAT),
        (LocalDateTime) get(MetadataColumn.CAPTURED_AT),
        (String) get(MetadataColumn.EMBEDDING_MODEL));
  }
}
