package imgest.plan;

import imgest.row.Item;
import imgest.row.Version;
import imgest.source.Opener;
import org.jspecify.annotations.Nullable;

/**
 * An item that needs work.
 *
 * @param replaces whether it has rows already
 * @param content the item's own way to its content, or null if the source reads it by its key
 * @param current set if its stored vectors are thought to be current
 */
public record Task(
    Item item, boolean replaces, @Nullable Opener content, @Nullable Current current) {
  /**
   * What is left to do for an item whose picture seems unchanged.
   *
   * @param version as it is stored
   * @param revalidate whether its server must be asked first
   * @param update whether its columns differ from the stored ones
   */
  public record Current(Version version, boolean revalidate, boolean update) {}

  public Task(Item item, boolean replaces) {
    this(item, replaces, null, null);
  }

  /** Returns about how much memory it takes while it waits, beyond what a file's task does. */
  public long extraBytes() {
    long bytes = content == null ? 0 : content.heldBytes();
    for (Object value : item.columns().byName().values()) {
      bytes += 100 + (value instanceof String text ? 2L * text.length() : 0);
    }
    return bytes;
  }
}
