package imgest.dataset;

import imgest.api.Cursor;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.Location;
import imgest.api.MetadataColumn;
import imgest.api.RunOptions;
import imgest.api.settings.Message;
import imgest.api.settings.Setting;
import imgest.row.Column;
import imgest.row.Cursors;
import imgest.row.KeyRange;
import imgest.row.Keys;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.run.LocalPathListener;
import imgest.settings.Configuration;
import imgest.source.Locations;
import imgest.source.PathMap;
import imgest.state.RunState;
import imgest.store.ItemRows;
import imgest.store.RowReader;
import imgest.store.RowReader.Detail;
import imgest.store.StoreLocation;
import imgest.store.WritableStore;
import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Removes or re-keys the rows under a path of this machine, by whole segments of the path and by
 * whole items. Either can be run again after a crash.
 */
public record RowEdits(Configuration settings, StoreLocation location, boolean dryRun) {
  private static final int BATCH = 2000;

  /** Changes one batch of items. */
  private interface Edit {
    void apply(WritableStore store, RunState state, Set<String> items);
  }

  /** Returns how many rows were removed. */
  public long remove(Location path) {
    return edit(
        key(path),
        settings.pathMap().storedPrefixes(path),
        carriedColumns(store -> {}),
        "delete",
        RowEdits::delete);
  }

  /** The same for the item with this key, which need not be a path. */
  public long removeItem(String key) {
    String stored = settings.pathMap().toStored(key);
    return edit(
        stored,
        List.of(Keys.partsOf(stored).from()),
        carriedColumns(store -> {}),
        "delete",
        RowEdits::delete);
  }

  /** Returns how many rows were moved. An item that has rows at its new path keeps those. */
  public long move(Location from, Location to) {
    PathMap paths = settings.pathMap();
    String oldStart = start(from);
    String newStart = start(to);
    if (isWithin(oldStart, newStart) || isWithin(newStart, oldStart)) {
      throw ImgestException.invalid(
          "Cannot move %s to %s: one lies within the other. Move it to a third path first."
              .formatted(Locations.text(from), Locations.text(to)));
    }
    UnaryOperator<String> rename =
        key -> paths.toStored(newStart + paths.toLocal(key).substring(oldStart.length()));
    return edit(
        key(from),
        paths.storedPrefixes(from),
        settings.doris().overwriteColumns() ? Schema.NONE : carriedColumns(this::requireMovable),
        "move",
        (store, state, items) -> {
          copy(store, state, items, rename);
          delete(store, state, items);
        });
  }

  /** Returns the store's carried columns, once it has passed a check. */
  private Schema carriedColumns(Consumer<RowReader> check) {
    try (RowReader store = location.openForReading().orElseThrow(location::notFound)) {
      check.accept(store);
      // A table that is keyed by ids is written only by those who know that.
      return store.keyColumn().equalsIgnoreCase(settings.doris().keyColumn())
              || store.keyColumn().equals(MetadataColumn.KEY)
          ? store.schema().carried()
          : store
              .schema()
              .carried()
              .with(new Schema(List.of(new Column(store.keyColumn(), Column.Type.STRING))));
    }
  }

  private void requireMovable(RowReader store) {
    List<String> lost =
        store.usersColumns().stream()
            .filter(name -> store.schema().column(name).isEmpty())
            .toList();
    if (!lost.isEmpty()) {
      throw new ImgestException(
          ErrorCode.STORE_REFUSED,
          Message.of(
              "Cannot move rows in %s: they would lose your columns (%s), whose types imgest cannot"
                  + " carry. Copy them with INSERT ... SELECT, or accept that with %s.",
              location.name(), String.join(", ", lost), Setting.OVERWRITE_COLUMNS));
    }
  }

  private static void copy(
      WritableStore store, RunState state, Set<String> items, UnaryOperator<String> rename) {
    Set<String> taken =
        ItemRows.find(store, items.stream().map(rename).toList(), Detail.VERSION).keySet();
    Map<String, List<Row>> found = new HashMap<>(ItemRows.byItem(store.find(items, Detail.VECTOR)));
    Map<String, String> copied = new HashMap<>();
    for (String item : items) {
      String target = rename.apply(item);
      if (!taken.contains(target)) {
        List<Row> old =
            found.containsKey(item) ? found.get(item) : ItemRows.parts(store, item, Detail.VECTOR);
        List<Row> rows = ItemRows.distinct(old).stream().map(row -> row.movedTo(target)).toList();
        Optional<String> refusal = store.firstRefusal(rows);
        if (refusal.isPresent()) {
          throw new ImgestException(
              ErrorCode.STORE_REFUSED,
              "Cannot move the row of %s: %s. Rows before it may have moved; remove it, or choose another path, and move again."
                  .formatted(Location.OnWeb.shown(item), refusal.get()));
        }
        store.replace(target, rows);
        copied.put(item, target);
      }
    }
    store.flush();
    state.recordCopied(copied);
  }

  private static void delete(WritableStore store, RunState state, Set<String> items) {
    ItemRows.remove(store, items);
    state.recordDeleted(items);
  }

  private long edit(String key, List<String> prefixes, Schema carried, String action, Edit edit) {
    Listener listener = new LocalPathListener(settings.listener(), settings.pathMap());
    long[] count = {0};
    try (RunState state =
            RunState.open(settings.stateOf(location.name()), new RunOptions().dryRun(dryRun));
        RowReader store =
            (dryRun ? location.openForReading() : location.openForWriting(carried))
                .orElseThrow(location::notFound);
        Cursor<Row> rows = rowsAt(store, key, prefixes)) {
      ItemRows.inBatches(
          rows,
          BATCH,
          items -> {
            items.values().forEach(own -> count[0] += ItemRows.distinct(own).size());
            if (dryRun) {
              items.keySet().forEach(item -> listener.planned(item, action));
            } else {
              edit.apply((WritableStore) store, state, items.keySet());
            }
          });
      if (!dryRun) {
        ((WritableStore) store).compact(listener, Thread.currentThread()::isInterrupted);
      }
    }
    return count[0];
  }

  /** Lists the row that has the key, and those under the prefixes that it has as a folder. */
  private static Cursor<Row> rowsAt(RowReader store, String key, List<String> prefixes) {
    if (Keys.isPart(key)) {
      throw ImgestException.invalid(
          "Cannot take one part of an item on its own. Name the whole item, %s."
              .formatted(Keys.itemOf(key)));
    }
    List<Supplier<Cursor<Row>>> parts = new ArrayList<>();
    parts.add(() -> Cursors.of(store.find(List.of(key), Detail.VERSION)));
    prefixes.forEach(
        prefix -> parts.add(() -> store.scan(KeyRange.startingWith(prefix), Detail.COLUMNS)));
    return Cursors.chain(parts, Supplier::get, row -> row);
  }

  private static String start(Location place) {
    return Locations.text(place).replaceFirst("/$", "");
  }

  private static boolean isWithin(String inner, String outer) {
    return (inner + "/").startsWith(outer + "/") || inner.startsWith(outer + File.separator);
  }

  private String key(Location path) {
    return settings.pathMap().toStored(Locations.text(path));
  }
}
