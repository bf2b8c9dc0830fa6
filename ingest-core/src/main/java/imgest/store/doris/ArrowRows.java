package imgest.store.doris;

import imgest.row.Column;
import imgest.row.Row;
import imgest.store.doris.TableDescription.TableColumn;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import okhttp3.RequestBody;
import org.jspecify.annotations.Nullable;

/** Rows as Arrow, which is a third of JSON's size and needs no printing or parsing. */
record ArrowRows(Table table) implements LoadBody {
  private static final int BYTES_OF_METADATA = 200;
  private static final Pattern EXACT_TYPES =
      Pattern.compile(
          "array<float>|(big)?int(\\(\\d+\\))?|(var)?char\\(\\d+\\)|text|string|datetime(v2)?(\\(\\d\\))?");

  /** Returns why Arrow would fail on this table, or store garbage in it. */
  static Optional<String> obstacle(Table table) {
    for (TableColumn column : table.ownColumns()) {
      if (!EXACT_TYPES.matcher(column.type()).matches()) {
        return Optional.of("its column " + column.name() + " is " + column.type());
      }
      if (!column.name().equals(column.name().toLowerCase(Locale.ROOT))) {
        return Optional.of("the name of its column " + column.name() + " has capitals");
      }
    }
    return Optional.empty();
  }

  /**
   * An Apache ANN index shows a release that reads Arrow. The user's own columns rule it out, since
   * their defaults may depend on the load's time zone.
   */
  static boolean isKnownToBeSafe(Table table) {
    return obstacle(table).isEmpty()
        && table.index() != null
        && !table.index().baidu()
        && table.usersColumns().isEmpty();
  }

  /**
   * Times are sent in whole seconds, and how each release reads one before the epoch is not known.
   */
  static boolean carries(Row row) {
    return row.columns().byName().values().stream()
        .noneMatch(
            value ->
                value instanceof LocalDateTime time
                    && (time.toEpochSecond(ArrowColumn.ZONE) < 0
                        || !time.equals(time.withNano(0))));
  }

  @Override
  public Map<String, String> headers() {
    Map<String, String> headers = new HashMap<>();
    headers.put("format", "arrow");
    // Some releases match fields by name, and others by position. This satisfies both.
    headers.put("columns", Sql.names(table.ownColumns().stream().map(TableColumn::name)));
    if (table.written().keySet().stream()
        .anyMatch(column -> column.type() == Column.Type.DATETIME)) {
      headers.put("timezone", ArrowColumn.ZONE.getId());
    }
    return headers;
  }

  @Override
  public long size(Row row) {
    return (long) Float.BYTES * row.vector().length
        + row.key().length()
        + BYTES_OF_METADATA
        + LoadBody.carriedBytes(row);
  }

  @Override
  public RequestBody encode(List<Row> rows) {
    List<ArrowColumn> columns = new ArrayList<>();
    columns.add(ArrowColumn.text(table.key().name(), rows.stream().map(Row::key).toList()));
    columns.add(
        ArrowColumn.vectors(table.vector().name(), rows.stream().map(Row::vector).toList()));
    table
        .written()
        .forEach(
            (source, column) -> {
              List<@Nullable Object> values = new ArrayList<>();
              rows.forEach(row -> values.add(row.columns().get(source)));
              columns.add(
                  switch (source.type()) {
                    case STRING -> ArrowColumn.text(column.name(), values);
                    case DATETIME -> ArrowColumn.times(column.name(), values);
                    case DOUBLE, DECIMAL, BOOLEAN, DATE ->
                        throw new IllegalStateException("Not for Arrow: " + source);
                    case INT, LONG ->
                        ArrowColumn.integers(
                            column.name(),
                            column.type().startsWith("bigint") ? Long.BYTES : Integer.BYTES,
                            values);
                  });
            });
    return new ArrowStream(columns);
  }
}
