package imgest.source;

import static java.util.Objects.requireNonNull;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.RunOptions;
import imgest.api.SuppliedItem;
import imgest.row.Column;
import imgest.row.Item;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Values;
import imgest.row.Version;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The items that a caller of the Java API supplies. They are all taken by name. */
public final class SuppliedItems implements Source {
  private final Map<String, SuppliedItem> items = new LinkedHashMap<>();
  private final Map<String, Values> columns = new HashMap<>();
  private final PathMap paths;
  private Schema schema = new Schema(List.of(Column.ITEM_VERSION));

  /**
   * Checks the items against each other and against the store.
   *
   * @param stored the store's columns
   * @param rowsOf reads the rows of items, by key
   */
  public SuppliedItems(
      Iterable<SuppliedItem> supplied,
      RunOptions options,
      PathMap paths,
      Schema stored,
      Function<List<String>, Map<String, List<Row>>> rowsOf) {
    if (options.prune()
        || options.listed().isPresent()
        || options.shard().count() > 1
        || !(options.include().isEmpty() && options.exclude().isEmpty())) {
      throw ImgestException.invalid(
          "Cannot prune, list, shard or filter the items that you supply: those options are for"
              + " files. Leave them out, and delete rows with removeItem.");
    }
    this.paths = paths;
    for (SuppliedItem item : supplied) {
      if (items.put(paths.toStored(item.key()), item) != null) {
        throw ImgestException.invalid(
            "Cannot take two items with the key %s. Supply each key once.".formatted(item.key()));
      }
      columns.put(paths.toStored(item.key()), values(item, stored));
    }
    // A writer sets the same columns in every row, so a column that an item does not name is given
    // its old value.
    List<String> partial =
        items.keySet().stream().filter(key -> !unnamed(key).columns().isEmpty()).toList();
    rowsOf
        .apply(partial)
        .forEach(
            (key, rows) ->
                columns.merge(key, rows.get(0).columns().within(unnamed(key)), Values::with));
  }

  /**
   * Returns an item's values in the spelling and type that the store has, and notes their columns.
   */
  private Values values(SuppliedItem item, Schema stored) {
    Map<String, Object> values = new LinkedHashMap<>();
    for (Map.Entry<String, @Nullable Object> named : item.columns().entrySet()) {
      Optional<Column> known = stored.column(named.getKey());
      Object value = named.getValue();
      if (value instanceof Long whole
          && known.filter(column -> column.type() == Column.Type.DOUBLE).isPresent()) {
        value = whole.doubleValue();
      }
      String name = known.map(Column::name).orElse(named.getKey());
      (value == null ? known : Optional.of(new Column(name, Column.Type.of(value))))
          .ifPresent(this::add);
      if (value != null) {
        values.put(name, value);
      }
    }
    return new Values(values);
  }

  private void add(Column column) {
    if (!schema.columns().contains(column) || column.equals(Column.ITEM_VERSION)) {
      Schema added = new Schema(List.of(column));
      added.requireFreeNames();
      schema = schema.with(added);
    }
  }

  /** Returns the columns that other items name, and this one does not. */
  private Schema unnamed(String key) {
    Set<String> named = requireNonNull(items.get(key)).columns().keySet();
    return new Schema(
        schema.columns().stream()
            .filter(
                column ->
                    !column.equals(Column.ITEM_VERSION)
                        && named.stream().noneMatch(column.name()::equalsIgnoreCase))
            .toList());
  }

  @Override
  public Schema carried() {
    return schema;
  }

  @Override
  public List<String> roots() {
    return List.of();
  }

  @Override
  public Collection<String> namedItems() {
    return items.keySet();
  }

  @Override
  public boolean covers(String key) {
    return false;
  }

  @Override
  public void scan(Visitor visitor) throws InterruptedException {
    for (Map.Entry<String, SuppliedItem> entry : items.entrySet()) {
      SuppliedItem item = entry.getValue();
      visitor.item(
          new Item(
              entry.getKey(),
              Version.labelled(item.version()),
              requireNonNull(columns.get(entry.getKey())),
              true));
    }
  }

  @Override
  public Opener opener(String key) {
    return (maxBytes, validator) -> Optional.of(new Opener.Opened(read(key, maxBytes), ""));
  }

  private byte[] read(String key, long maxBytes) {
    byte[] bytes;
    try (InputStream in = requireNonNull(items.get(key)).content().open()) {
      bytes = in.readNBytes(Math.toIntExact(maxBytes + 1));
    } catch (IOException | RuntimeException e) {
      throw new ImgestException(ErrorCode.SOURCE_UNAVAILABLE, ImgestException.reason(e), e);
    }
    if (bytes.length > maxBytes) {
      throw LocalFiles.tooLarge(maxBytes);
    }
    return bytes;
  }

  @Override
  public boolean isGone(String key) {
    return false;
  }

  @Override
  public String describe(String key) {
    return paths.toLocal(key);
  }
}
