package imgest.store.doris;

import static java.util.Objects.requireNonNullElse;

import imgest.row.Column;
import imgest.row.Row;
import imgest.row.Values;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a SELECT reads, and how its result becomes rows.
 *
 * @param columns the table's name for each
 * @param vector the name of the vector's column, if it is read
 */
record Selection(String key, Map<Column, String> columns, @Nullable String vector) {
  /** Returns the list that follows SELECT. The key comes first. */
  String sql() {
    return Sql.names(
        Stream.of(Stream.of(key), columns.values().stream(), Stream.ofNullable(vector))
            .flatMap(names -> names));
  }

  Row row(ResultSet result) throws SQLException {
    Map<String, Object> values = new LinkedHashMap<>();
    for (Map.Entry<Column, String> column : columns.entrySet()) {
      String text = result.getString(column.getValue());
      if (text != null) {
        values.put(column.getKey().name(), column.getKey().parse(text));
      }
    }
    String found = requireNonNullElse(result.getString(1), "");
    return vector == null
        ? Row.withoutVector(found, new Values(values))
        : new Row(found, Sql.parseVector(result.getString(vector)), new Values(values));
  }
}
