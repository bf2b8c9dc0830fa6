package imgest.api;

import java.io.IOException;
import java.io.InputStream;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A picture that the caller supplies, from a database or a queue for instance, with a key and
 * columns of the caller's choice. Setters return this object.
 */
public final class SuppliedItem {
  private final String key;
  private final String version;
  private final Content content;
  private final Map<String, @Nullable Object> columns = new LinkedHashMap<>();

  /** Gives an item's bytes. It is called only if they are needed, and from any thread. */
  @FunctionalInterface
  public interface Content {
    /** An exception fails this item alone. imgest closes the stream. */
    InputStream open() throws IOException;
  }

  /**
   * Describes an item.
   *
   * @param key names its row, and is what a hit gives as its path
   * @param version any text that changes whenever the content or a column does, such as an ETag or
   *     a time of update. While it stays the same, the item is not read again.
   */
  public SuppliedItem(String key, String version, Content content) {
    if (key.isEmpty() || version.isEmpty()) {
      throw ImgestException.invalid(
          "Cannot take an item with an empty key or version. Give it both.");
    }
    this.key = key;
    this.version = version;
    this.content = content;
  }

  /**
   * Sets a column to a text, a whole number, a finite floating-point number, a boolean or a {@link
   * LocalDateTime}, which is cut to whole seconds. Null clears it. A column that the item does not
   * name keeps the value that it has in the store.
   */
  public SuppliedItem column(String name, @Nullable Object value) {
    if (!name.matches("[\\p{L}_][\\p{L}\\p{N}_]{0,63}")) {
      throw ImgestException.invalid(
          "Cannot name a column \"%s\". Use up to 64 letters, digits and underscores, starting with a letter."
              .formatted(name));
    }
    columns.put(name, value == null ? null : widened(name, value));
    return this;
  }

  private Object widened(String name, Object value) {
    if (value instanceof Long
        || value instanceof Integer
        || value instanceof Short
        || value instanceof Byte) {
      return ((Number) value).longValue();
    }
    if ((value instanceof Double || value instanceof Float)
        && Double.isFinite(((Number) value).doubleValue())) {
      return Double.valueOf(value.toString());
    }
    if (value instanceof String || value instanceof Boolean) {
      return value;
    }
    if (value instanceof LocalDateTime time) {
      return time.withNano(0);
    }
    throw ImgestException.invalid(
        "Cannot put that %s into the column %s of %s. Give a text, a finite number, a boolean or a LocalDateTime."
            .formatted(value.getClass().getSimpleName(), name, key));
  }

  public String key() {
    return key;
  }

  public String version() {
    return version;
  }

  public Content content() {
    return content;
  }

  public Map<String, @Nullable Object> columns() {
    return Collections.unmodifiableMap(columns);
  }
}
