package imgest.plan;

import static java.util.Objects.requireNonNull;

import imgest.api.Cursor;
import imgest.row.Column;
import imgest.row.Filter;
import imgest.row.Item;
import imgest.row.KeyRange;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Values;
import imgest.row.Version;
import imgest.source.FileFilter;
import imgest.source.Opener;
import imgest.store.ItemRows;
import imgest.store.RowReader;
import imgest.store.RowReader.Detail;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Plans the rows of tables. Their keys share no prefix, so it looks them up in batches, and needs
 * no memory for the stored rows.
 */
final class TablePlanner {
  private static final int BATCH = 1000;
  private static final long BATCH_BYTES = 4 << 20;

  private final RunContext run;
  private final Verdicts verdicts;
  private final Supplier<Optional<RowReader>> store;
  private final Map<Item, Opener> waiting = new LinkedHashMap<>();
  private final Map<String, Long> takenOver = new TreeMap<>();
  private long waitingBytes;

  /**
   * What the store has from some tables.
   *
   * @param missing the keys that are in none of the tables any more
   */
  record Stored(long rows, Set<String> missing) {}

  TablePlanner(Verdicts verdicts, Supplier<Optional<RowReader>> store) {
    this.run = verdicts.run();
    this.verdicts = verdicts;
    this.store = store;
  }

  void add(Item row, Opener content) throws InterruptedException {
    waiting.put(row, content);
    waitingBytes += content.heldBytes();
    if (waiting.size() >= BATCH || waitingBytes >= BATCH_BYTES) {
      flush();
    }
  }

  void flush() throws InterruptedException {
    Plan plan = verdicts.newPlan();
    RowReader reader = store.get().orElse(null);
    Schema schema = reader == null ? Schema.NONE : reader.schema();
    Map<String, List<Row>> found =
        reader == null || waiting.isEmpty()
            ? Map.of()
            : ItemRows.find(
                reader, waiting.keySet().stream().map(Item::key).toList(), Detail.COLUMNS);
    List<Column> compared =
        run.source().carried().without(Version.COLUMNS).columns().stream()
            .filter(
                column ->
                    (schema.columns().contains(column) || wouldBeAdded(column, reader))
                        && !column.equals(Column.ITEM_SOURCE))
            .toList();
    for (Map.Entry<Item, Opener> next : waiting.entrySet()) {
      Item item = next.getKey();
      boolean differs = false;
      for (Row row : found.getOrDefault(item.key(), List.of())) {
        plan.stored(row.key(), run.state().versionOf(row));
        String source = run.state().sourceOf(schema, row);
        boolean moved = !source.equals(item.columns().get(Column.ITEM_SOURCE));
        if (moved && !source.isEmpty() && item.readable()) {
          takenOver.merge(source, 1L, Long::sum);
        }
        differs |= moved || differ(requireNonNull(reader), compared, item.columns(), row.columns());
      }
      verdicts.apply(item, plan.decide(item, next.getValue(), differs));
    }
    waiting.clear();
    waitingBytes = 0;
  }

  /** A store gains a run's columns when it is opened for writing, which a dry run does not do. */
  private boolean wouldBeAdded(Column column, @Nullable RowReader reader) {
    return run.options().dryRun()
        && reader != null
        && !Schema.isReserved(column.name())
        && !column.name().equalsIgnoreCase(reader.keyColumn());
  }

  private static boolean differ(
      RowReader store, List<Column> columns, Values wanted, Values stored) {
    for (Column column : columns) {
      Object value = wanted.get(column);
      Object old = stored.get(column);
      if (!Objects.equals(value, old)
          && (value == null
              || old == null
              || Column.compare(store.asStored(column, value), old) != 0)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Warns of the rows of other tables that these replace, since two tables may number their rows
   * alike.
   */
  void warnOfTakeovers(Set<String> tables) {
    takenOver.keySet().removeAll(tables);
    takenOver.forEach(
        (other, rows) ->
            run.warn(
                "%s rows replace rows with the same keys that came from %s. If those are other things, give each table ids or a store of its own, and run both again."
                    .formatted(rows, run.source().describe(other))));
  }

  /** Compares the keys that some tables have now with the stored rows that came from them. */
  Stored stored(Set<String> tables, Set<String> keys) {
    RowReader reader = store.get().orElse(null);
    if (reader == null) {
      return new Stored(0, Set.of());
    }
    Schema schema = reader.schema();
    boolean recorded = schema.columns().contains(Column.ITEM_SOURCE);
    Filter own =
        recorded
            ? new Filter.Membership(Column.ITEM_SOURCE, List.copyOf(tables), true)
            : KeyRange.ALL;
    long count = 0;
    Set<String> missing = new HashSet<>();
    try (Cursor<Row> rows = reader.scan(KeyRange.ALL, own, Detail.VERSION)) {
      for (Row row : rows) {
        if ((recorded || tables.contains(run.state().sourceOf(schema, row)))
            && FileFilter.inShard(run.options().shard(), row.item())) {
          count++;
          if (!keys.contains(row.item())) {
            missing.add(row.item());
          }
        }
      }
    }
    return new Stored(count, missing);
  }
}
