package imgest.store.doris;

import imgest.api.DorisOptions;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.media.Media;
import imgest.row.Keys;
import imgest.row.Row;
import imgest.row.Values;
import imgest.row.Vectors;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Gathers changes into batches, one to an item, and applies each as the table's key model needs.
 */
final class TableWriter {
  private static final int MAX_REPAIRS = 3;

  private final Table table;
  private final int width;
  private final KeyLookups keys;
  private final StreamLoader loader;
  private final DorisOptions options;
  private final Map<String, Change> changes = new LinkedHashMap<>();
  private long bytes;
  private long rows;

  /**
   * What an item's rows are to be.
   *
   * @param mayHaveParts whether rows under part keys must be looked for
   */
  private record Change(String item, List<Row> rows, boolean mayHaveParts) {
    List<String> keys() {
      return rows.stream().map(Row::key).sorted().toList();
    }
  }

  TableWriter(Table table, int width, QueryPort port, StreamLoader loader, DorisOptions options) {
    this.table = table;
    this.width = width;
    this.keys = new KeyLookups(port, table);
    this.loader = loader;
    this.options = options;
  }

  void replace(String item, List<Row> itemRows) {
    add(
        new Change(
            item,
            itemRows,
            itemRows.isEmpty() || Keys.isPart(itemRows.get(0).key()) || Media.mayHaveParts(item)));
  }

  void delete(String key) {
    add(new Change(key, List.of(), false));
  }

  /** A batch ends only between items, and a load is atomic, so an item's rows land together. */
  private void add(Change change) {
    changes.put(change.item, change);
    rows += Math.max(1, change.rows.size());
    bytes +=
        change.rows.isEmpty()
            ? change.item.length() + 2L * width
            : change.rows.stream().mapToLong(loader::size).sum();
    if (bytes >= options.loadBytes() || rows >= options.loadRows()) {
      flush();
    }
  }

  void flush() {
    List<Change> batch = List.copyOf(changes.values());
    if (table.keepsDuplicates()) {
      deleteAndLoad(batch);
    } else {
      List<Row> tombstones = tombstones(batch);
      loader.loadRows(rowsOf(batch));
      loader.loadTombstones(tombstones);
    }
    changes.clear();
    bytes = 0;
    rows = 0;
  }

  /**
   * Returns rows that delete old ones. SQL's DELETE would fill in an empty vector, which the ANN
   * index refuses.
   */
  private List<Row> tombstones(List<Change> batch) {
    // These vectors enter the index. By inner product, zeros attract neither queries nor links.
    VectorIndex index = table.index();
    boolean zeros = index != null && index.metric().equals("inner_product");
    float[] filler = Vectors.padded(new float[] {zeros ? 0 : 1}, width);
    Values columns = Values.filler(table.schema());
    List<Row> tombstones = new ArrayList<>();
    // A TIFF has its own key while it is a picture, and part keys once it is a document.
    Set<String> werePictures =
        Set.copyOf(
            keys.existing(
                batch.stream()
                    .filter(change -> change.mayHaveParts && !change.keys().contains(change.item))
                    .map(Change::item)
                    .toList()));
    for (Change change : batch) {
      Set<String> old = new TreeSet<>(change.mayHaveParts ? keys.partKeys(change.item) : List.of());
      if (change.rows.isEmpty() || werePictures.contains(change.item)) {
        old.add(change.item);
      }
      change.keys().forEach(old::remove);
      old.forEach(key -> tombstones.add(new Row(key, filler, columns)));
    }
    return tombstones;
  }

  /**
   * An upsert on a DUPLICATE KEY table: delete, and load once that is confirmed. It then looks at
   * the rows, because a load or a DELETE whose sender gave up on it can still land in between.
   */
  private void deleteAndLoad(List<Change> batch) {
    List<Change> left = batch;
    Map<String, List<String>> stored = storedKeys(left);
    for (int round = 0; !left.isEmpty(); round++) {
      if (round > MAX_REPAIRS) {
        throw new ImgestException(
            ErrorCode.STORE_BUSY,
            "Cannot leave one row for %s in %s: something else keeps changing it. Stop the other writer, and run again."
                .formatted(left.get(0).item, table.address().name()));
      }
      List<String> wholeItems = new ArrayList<>();
      for (Change change : left) {
        List<String> old = stored.getOrDefault(change.item, List.of());
        if (old.contains(change.item)) {
          wholeItems.add(change.item);
        }
        if (old.stream().anyMatch(Keys::isPart)) {
          keys.deleteParts(change.item);
        }
      }
      keys.delete(wholeItems);
      if (!loader.loadRows(rowsOf(left))) {
        // Committed but not yet visible: looking now would find nothing, and load it twice.
        return;
      }
      Map<String, List<String>> after = storedKeys(left);
      left =
          left.stream()
              .filter(change -> !change.keys().equals(after.getOrDefault(change.item, List.of())))
              .toList();
      stored = after;
    }
  }

  /** Returns the sorted key of each row that these items have, by item. */
  private Map<String, List<String>> storedKeys(List<Change> batch) {
    Stream<String> parts =
        batch.stream()
            .filter(Change::mayHaveParts)
            .flatMap(change -> keys.partKeys(change.item).stream());
    return Stream.concat(keys.existing(batch.stream().map(Change::item).toList()).stream(), parts)
        .sorted()
        .collect(Collectors.groupingBy(Keys::itemOf));
  }

  private static List<Row> rowsOf(List<Change> batch) {
    return batch.stream().flatMap(change -> change.rows.stream()).toList();
  }
}
