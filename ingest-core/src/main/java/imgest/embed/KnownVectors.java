package imgest.embed;

import imgest.api.RunReport.Count;
import imgest.media.Media;
import imgest.row.Item;
import imgest.row.Keys;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Vectors;
import imgest.state.RunState;
import imgest.store.ItemRows;
import imgest.store.RowReader;
import imgest.store.RowReader.Detail;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the stored rows of an item's content, wherever that content was before. Thread-safe. */
final class KnownVectors implements AutoCloseable {
  private final Destination destination;
  private final RunState state;
  private final DisplacedRows displaced;

  KnownVectors(Destination destination, RunState state) {
    this.destination = destination;
    this.state = state;
    this.displaced = new DisplacedRows(state.folder().resolve("displaced.tmp"));
  }

  /**
   * Returns rows by the {@linkplain Content#identity identity} of their content. It also sets aside
   * the rows of the items that are about to be replaced: in a renumbered sequence, each has the
   * vector of a file that has not come up yet.
   */
  Map<String, List<Row>> find(List<Content> contents, Set<String> replaced) {
    RowReader store = destination.existing().orElse(null);
    if (store == null) {
      return Map.of();
    }
    Schema schema = store.schema();
    Map<String, String> identities = new HashMap<>();
    contents.forEach(content -> identities.put(content.item.key(), content.identity()));
    Set<String> items = new HashSet<>(replaced);
    items.addAll(
        state.itemsWithHashes(
            store, contents.stream().map(content -> content.hash).collect(Collectors.toSet())));
    Map<String, List<Row>> found = new HashMap<>();
    for (List<Row> rows : candidates(ItemRows.find(store, items, Detail.VECTOR).values())) {
      // The rows may have been replaced since they were looked up, so only their own hash counts.
      String hash = soundHash(store, schema, rows);
      if (hash != null) {
        String item = rows.get(0).item();
        String identity = Content.identity(Media.thatMade(rows.get(0)), hash);
        found.put(identity, rows);
        if (replaced.contains(item) && !identity.equals(identities.get(item))) {
          displaced.put(identity, rows);
        }
      }
    }
    // Last, since rows are set aside before they are replaced: those that the store has lost are
    // here.
    identities.values().forEach(identity -> found.computeIfAbsent(identity, displaced::get));
    return found;
  }

  /**
   * Gives an item its own stored vectors with its new columns, if those vectors can be vouched for.
   */
  Map<String, Outcome> updated(List<Item> items) {
    RowReader store = destination.existing().orElseThrow();
    Schema schema = store.schema();
    Map<String, List<Row>> stored =
        ItemRows.find(store, items.stream().map(Item::key).toList(), Detail.VECTOR);
    Map<String, Outcome> updated = new HashMap<>();
    for (Item item : items) {
      List<Row> rows = stored.get(item.key());
      String hash = rows == null ? null : soundHash(store, schema, rows);
      if (rows != null && hash != null) {
        updated.put(item.key(), Outcome.Embedded.reusing(item, hash, rows, Count.UPDATED));
      }
    }
    return updated;
  }

  boolean hasParts(String item) {
    return destination
        .existing()
        .filter(store -> !ItemRows.parts(store, item, Detail.VERSION).isEmpty())
        .isPresent();
  }

  private @Nullable String soundHash(RowReader store, Schema schema, List<Row> rows) {
    return rows.stream()
            .allMatch(row -> Vectors.defect(row.vector(), store.info().dimension()).isEmpty())
        ? state.hashOf(schema, rows)
        : null;
  }

  /**
   * Returns each set of rows that is a whole item. A picture with two rows for its key gives two.
   */
  private static List<List<Row>> candidates(Collection<List<Row>> items) {
    return items.stream()
        .flatMap(
            rows ->
                Keys.isPart(rows.get(0).key())
                    ? Stream.of(ItemRows.distinct(rows))
                    : rows.stream().map(List::of))
        .toList();
  }

  @Override
  public void close() {
    displaced.close();
  }
}
