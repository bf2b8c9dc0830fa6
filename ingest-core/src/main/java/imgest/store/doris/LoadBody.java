package imgest.store.doris;

import imgest.row.Row;
import java.util.List;
import java.util.Map;
import okhttp3.RequestBody;

/** A way to write rows as the body of a Stream Load. */
interface LoadBody {
  /** Returns the headers that tell Doris how to read it. */
  Map<String, String> headers();

  /** Returns about how many bytes the row takes. */
  long size(Row row);

  /** Returns at most how many bytes a row's long texts take. */
  static long carriedBytes(Row row) {
    return row.columns().byName().values().stream()
        .mapToLong(
            value -> value instanceof String text && text.length() > 100 ? 3L * text.length() : 0)
        .sum();
  }

  /** Returns a body that knows its length, and can be sent more than once. */
  RequestBody encode(List<Row> rows);
}
