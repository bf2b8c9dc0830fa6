package imgest.store.doris;

import imgest.api.DorisOptions;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Metadata;
import imgest.row.Row;
import imgest.row.Vectors;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gathers changes into batches, one to a path, and applies each as the table's key model needs. */
final class TableWriter {

  private static final int MAX_REPAIRS = 3;

  private final Table table;
  private final int width;
  private final KeyLookups keys;
  private final StreamLoader loader;
  private final DorisOptions options;

  private final Map<String, Row> upserts = new LinkedHashMap<>();
  private final Set<String> deletes = new LinkedHashSet<>();
  private long bytes;

  TableWriter(Table table, int width, QueryPort port, StreamLoader loader, DorisOptions options) {
    this.table = table;
    this.width = width;
    this.keys = new KeyLookups(port, table);
    this.loader = loader;
    this.options = options;
  }

  void upsert(Row row) {
    deletes.remove(row.path());
    upserts.put(row.path(), row);
    grew(loader.size(row));
  }

  void delete(String path) {
    upserts.remove(path);
    deletes.add(path);
    grew(path.length() + 2L * width);
  }

  private void grew(long size) {
    bytes += size;
    if (bytes >= options.loadBytes() || upserts.size() + deletes.size() >= options.loadRows()) {
      flush();
    }
  }

  void flush() {
    List<Row> rows = List.copyOf(upserts.values());
    if (table.keepsDuplicates()) {
      keys.delete(keys.rowCounts(deletes).keySet());
      replace(rows);
    } else {
      loader.loadTombstones(tombstones());
      loader.loadRows(rows);
    }
    upserts.clear();
    deletes.clear();
    bytes = 0;
  }

  /** SQL's DELETE would fill in an empty vector, which the ANN index refuses. */
  private List<Row> tombstones() {
    // These vectors enter the index. By inner product, zeros attract neither queries nor links.
    VectorIndex index = table.index();
    boolean zeros = index != null && index.metric().equals("inner_product");
    float[] filler = Vectors.padded(new float[] {zeros ? 0 : 1}, width);
    return deletes.stream().map(path -> new Row(path, filler, Metadata.FILLER)).toList();
  }

  /**
   * An upsert on a DUPLICATE KEY table: delete, and load once that is confirmed. It then counts the
   * rows, because a load or a DELETE whose sender gave up on it can still land in between.
   */
  private void replace(List<Row> batch) {
    List<Row> rows = batch;
    Map<String, Long> counts = keys.rowCounts(paths(rows));
    for (int round = 0; !rows.isEmpty(); round++) {
      if (round > MAX_REPAIRS) {
        throw new ImgestException(
            ErrorCode.STORE_BUSY,
            "Cannot leave one row for %s in %s: something else keeps changing it. Stop the other writer, and run again."
                .formatted(rows.get(0).path(), table.address().name()));
      }
      keys.delete(paths(rows).stream().filter(counts::containsKey).toList());
      if (!loader.loadRows(rows)) {
        // Committed but not yet visible: counting now would find nothing, and load it twice.
        return;
      }
      Map<String, Long> after = keys.rowCounts(paths(rows));
      rows = rows.stream().filter(row -> after.getOrDefault(row.path(), 0L) != 1).toList();
      counts = after;
    }
  }

  private static List<String> paths(List<Row> rows) {
    return rows.stream().map(Row::path).toList();
  }
}
