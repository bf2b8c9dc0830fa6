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

  /** Returns a body that knows its length, and can be sent more than once. */
  RequestBody encode(List<Row> rows);
}
