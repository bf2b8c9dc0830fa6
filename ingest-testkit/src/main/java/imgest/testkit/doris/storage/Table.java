package imgest.testkit.doris.storage;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A table's rows. Writes become visible in the order in which they committed. */
public final class Table {
  private final Schema schema;
  private final Comparator<Row> keyOrder;
  private final NavigableMap<Row, List<Row>> rowsByKey;
  private final NavigableMap<Row, Row> tombstones;
  private final Deque<Unpublished> unpublished = new ArrayDeque<>();
  private volatile boolean materializedView;

  /** A write that readers do not see yet, with the later ones that wait only for it. */
  private static final class Unpublished {
    List<Row> rowsBefore;
    final List<Runnable> onVisible = new ArrayList<>();
    boolean ready;

    Unpublished(List<Row> rowsBefore) {
      this.rowsBefore = rowsBefore;
    }
  }

  Table(Schema schema) {
    this.schema = schema;
    int keyCount = schema.keys().size();
    this.keyOrder = (left, right) -> compareKeys(left, right, keyCount);
    this.rowsByKey = new TreeMap<>(keyOrder);
    this.tombstones = new TreeMap<>(keyOrder);
  }

  public Schema schema() {
    return schema;
  }

  public boolean isMaterializedView() {
    return materializedView;
  }

  public void markAsMaterializedView() {
    materializedView = true;
  }

  /** Returns the visible rows. */
  public synchronized List<Row> rowsInKeyOrder() {
    return unpublished.isEmpty() ? committedRows() : unpublished.getFirst().rowsBefore;
  }

  /** Returns the rows that carry the delete sign. Doris keeps them until a base compaction. */
  public synchronized List<Row> tombstones() {
    return unpublished.isEmpty() ? List.copyOf(tombstones.values()) : List.of();
  }

  private List<Row> committedRows() {
    List<Row> rows = new ArrayList<>();
    rowsByKey.values().forEach(rows::addAll);
    return Collections.unmodifiableList(rows);
  }

  /** Returns the rows out of key order, as tablets do, so that no client comes to rely on one. */
  public List<Row> scan() {
    List<Row> ordered = rowsInKeyOrder();
    List<Row> rows = new ArrayList<>(ordered);
    Collections.shuffle(rows, new Random(rows.size()));
    if (IntStream.range(1, rows.size())
        .allMatch(i -> keyOrder.compare(rows.get(i - 1), rows.get(i)) <= 0)) {
      Collections.reverse(rows);
    }
    return rows;
  }

  /** Writes, and returns false if an earlier write keeps this one from being visible at once. */
  public synchronized boolean write(List<Change> changes, WriteMode mode, Runnable onVisible) {
    write(changes, mode);
    if (unpublished.isEmpty()) {
      onVisible.run();
      return true;
    }
    unpublished.getLast().onVisible.add(onVisible);
    return false;
  }

  /** Writes, but hides this write and every later one until the action returned has run. */
  public synchronized Runnable writeUnpublished(
      List<Change> changes, WriteMode mode, Runnable onVisible) {
    Unpublished held = new Unpublished(committedRows());
    write(changes, mode);
    held.onVisible.add(onVisible);
    unpublished.addLast(held);
    return () -> publish(held);
  }

  private synchronized void publish(Unpublished held) {
    held.ready = true;
    while (!unpublished.isEmpty() && unpublished.getFirst().ready) {
      unpublished.removeFirst().onVisible.forEach(Runnable::run);
    }
  }

  /** Empties the table at once: Doris swaps its tablets, so nothing waits to be published. */
  public synchronized void truncate() {
    rowsByKey.clear();
    tombstones.clear();
    unpublished.forEach(held -> held.rowsBefore = List.of());
  }

  /** Throws if writing the changes now would, and changes nothing. */
  public synchronized void check(List<Change> changes, WriteMode mode) {
    stage(changes, mode);
  }

  private NavigableMap<Row, List<Row>> stage(List<Change> changes, WriteMode mode) {
    NavigableMap<Row, List<Row>> staged = new TreeMap<>(keyOrder);
    for (Change change : changes) {
      Row row = complete(change, mode, staged);
      checkVectors(row);
      if (schema.unique()) {
        // A key without rows stands for a tombstone, so it must be the last row written.
        staged.remove(row);
        staged.put(row, change.deletes() ? List.of() : List.of(row));
      } else {
        staged.computeIfAbsent(row, key -> new ArrayList<>()).add(row);
      }
    }
    return staged;
  }

  /** Applies all the changes in order, or throws and applies none. */
  public synchronized void write(List<Change> changes, WriteMode mode) {
    stage(changes, mode)
        .forEach(
            (key, rows) -> {
              if (schema.unique()) {
                rowsByKey.remove(key);
              }
              if (rows.isEmpty()) {
                tombstones.put(key, key);
              } else {
                tombstones.remove(key);
                rowsByKey.computeIfAbsent(key, absent -> new ArrayList<>()).addAll(rows);
              }
            });
  }

  /** Hides the matching rows without writing any, as a delete predicate does. */
  public synchronized void removeIf(Predicate<Row> condition) {
    rowsByKey.values().forEach(rows -> rows.removeIf(condition));
    rowsByKey.values().removeIf(List::isEmpty);
  }

  private Row complete(Change change, WriteMode mode, Map<Row, List<Row>> staged) {
    List<Row> earlier = List.of();
    if (mode != WriteMode.WHOLE_ROW && !change.deletes()) {
      earlier = staged.getOrDefault(change.row(), rowsByKey.getOrDefault(change.row(), List.of()));
      if (earlier.isEmpty() && mode == WriteMode.PARTIAL_EXISTING_KEYS) {
        throw DorisException.backend(
            "E-7003",
            "Can't append new rows in partial update when partial_update_new_key_behavior is"
                + " ERROR");
      }
    }
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < schema.columns().size(); i++) {
      Column column = schema.columns().get(i);
      if (change.given().contains(i)) {
        values.add(change.row().get(i));
      } else if (!earlier.isEmpty()) {
        values.add(earlier.get(0).get(i));
      } else if (!column.isRequired()) {
        values.add(column.defaultValue());
      } else if (change.deletes()) {
        // A tombstone is stored like any row, so its empty vector still reaches the index writer.
        values.add(column.type().isVector() ? new float[0] : null);
      } else {
        throw DorisException.backend(
            "E-207",
            "the unmentioned column `"
                + column.name()
                + "` should have default value or be nullable for newly inserted rows in non-strict"
                + " mode partial update");
      }
    }
    return new Row(values);
  }

  private void checkVectors(Row row) {
    for (Index index : schema.annIndexes()) {
      if (!(row.get(Column.find(schema.columns(), index.column())) instanceof float[] vector)) {
        throw DorisException.backend("INVALID_ARGUMENT", "Ann index cannot hold null elements.");
      }
      if (vector.length != index.dimension()) {
        throw DorisException.backend(
            "INVALID_ARGUMENT",
            "Ann index expect array with %s dim, got %s."
                .formatted(index.dimension(), vector.length));
      }
    }
  }

  private static int compareKeys(Row left, Row right, int keyCount) {
    int order = 0;
    for (int i = 0; i < keyCount && order == 0; i++) {
      order = Values.compare(left.get(i), right.get(i));
    }
    return order;
  }
}
