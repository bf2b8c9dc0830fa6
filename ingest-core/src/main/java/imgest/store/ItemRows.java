package imgest.store;

import imgest.api.Cursor;
import imgest.media.Media;
import imgest.row.Keys;
import imgest.row.Row;
import imgest.store.RowReader.Detail;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Reads and writes a store's rows by the item that they belong to. */
public final class ItemRows {
  private ItemRows() {}

  /** Returns the rows of those of these items that have any. */
  public static Map<String, List<Row>> find(
      RowReader store, Collection<String> items, Detail detail) {
    Map<String, List<Row>> found = byItem(store.find(items, detail));
    for (String item : items) {
      if (Media.mayHaveParts(item) && !found.containsKey(item)) {
        found.putAll(byItem(parts(store, item, detail)));
      }
    }
    return found;
  }

  public static List<Row> parts(RowReader store, String item, Detail detail) {
    List<Row> rows = new ArrayList<>();
    try (Cursor<Row> parts = store.scan(Keys.partsOf(item), detail)) {
      parts.forEach(rows::add);
    }
    rows.removeIf(row -> !row.item().equals(item));
    return rows;
  }

  /** Groups rows by item, in the order of the rows. */
  public static Map<String, List<Row>> byItem(Collection<Row> rows) {
    return rows.stream()
        .collect(Collectors.groupingBy(Row::item, LinkedHashMap::new, Collectors.toList()));
  }

  /** Leaves one row for each key. A table that keeps duplicates may have given several. */
  public static List<Row> distinct(List<Row> rows) {
    Map<String, Row> byKey = new LinkedHashMap<>();
    rows.forEach(row -> byKey.put(row.key(), row));
    return List.copyOf(byKey.values());
  }

  /** Hands on rows in batches of about this size, which never end within an item. */
  public static void inBatches(
      Iterable<Row> rows, int size, Consumer<Map<String, List<Row>>> action) {
    List<Row> batch = new ArrayList<>();
    for (Row row : rows) {
      if (batch.size() >= size && !row.item().equals(batch.get(batch.size() - 1).item())) {
        action.accept(byItem(batch));
        batch.clear();
      }
      batch.add(row);
    }
    if (!batch.isEmpty()) {
      action.accept(byItem(batch));
    }
  }

  /** Removes items with all their rows, and returns once that is durable. */
  public static void remove(WritableStore store, Collection<String> items) {
    Set<String> whole =
        store.find(items, Detail.VERSION).stream().map(Row::key).collect(Collectors.toSet());
    store.delete(whole);
    items.stream()
        .filter(item -> !whole.contains(item))
        .forEach(item -> store.replace(item, List.of()));
    store.flush();
  }
}
