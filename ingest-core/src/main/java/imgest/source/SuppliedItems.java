package imgest.source;

import static java.util.Objects.requireNonNull;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.RunOptions;
import imgest.api.SuppliedItem;
import imgest.row.Column;
import imgest.row.Item;
import imgest.row.Schema;
import imgest.row.Values;
import imgest.row.Version;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The items that a caller of the Java API supplies. They are all taken by name. */
public final class SuppliedItems implements Source {
  private final Map<String, SuppliedItem> items = new LinkedHashMap<>();
  private final PathMap paths;
  private Schema schema = new Schema(List.of(Column.ITEM_VERSION));

  public SuppliedItems(Iterable<SuppliedItem> supplied, RunOptions options, PathMap paths) {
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
      Schema own = new Values(item.columns()).schema();
      if (!schema.columns().containsAll(own.columns())
          || own.column(Column.ITEM_VERSION.name()).isPresent()) {
        own.requireFreeNames();
        schema = schema.with(own);
      }
    }
  }

  /** Returns the columns that the items carry. */
  public Schema schema() {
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
              entry.getKey(), Version.labelled(item.version()), new Values(item.columns()), true));
    }
  }

  @Override
  public byte[] read(String key, long maxBytes) {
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
