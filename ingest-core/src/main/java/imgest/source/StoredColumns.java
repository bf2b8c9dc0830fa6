package imgest.source;

import imgest.api.Listener;
import imgest.api.MetadataColumn;
import imgest.row.Column;
import imgest.row.Schema;
import java.util.List;
import java.util.Optional;

/**
 * The columns that a run's store has, and whether it can gain more.
 *
 * @param key what the store calls the column of its keys
 * @param grows false for a Doris table that exists, which is never altered
 */
public record StoredColumns(Schema schema, String key, boolean grows) {
  /** For a store that the run will make. */
  public static final StoredColumns NEW = new StoredColumns(Schema.NONE, MetadataColumn.KEY, true);

  /**
   * Returns the column that will hold such values, in the store's own spelling and type, or nothing
   * if there is no room for it. Whole numbers make way for fractions where the store can grow.
   */
  public Optional<Column> holding(Column wanted) {
    Optional<Column> known = schema.column(wanted.name());
    if (known.isEmpty()) {
      return grows ? Optional.of(wanted) : Optional.empty();
    }
    boolean widens =
        grows && known.get().type() == Column.Type.LONG && wanted.type() == Column.Type.DOUBLE;
    return widens ? Optional.of(new Column(known.get().name(), Column.Type.DOUBLE)) : known;
  }

  /** Says so if pages are to be written to a table that has no room for their text. */
  public static void reportNoText(Schema carried, Schema stored, boolean grows, Listener listener) {
    if (!grows
        && carried.columns().contains(Column.PAGE_TEXT)
        && !stored.columns().contains(Column.PAGE_TEXT)) {
      listener.warning(
          "The table has no column page_text, so only the pictures of pages are kept, and --words"
              + " cannot find them. docs/media.md shows how to add it.");
    }
  }

  /** Says which columns are left out for want of room, if any are. */
  public static void reportNoRoom(List<String> columns, Listener listener) {
    if (!columns.isEmpty()) {
      listener.warning(
          "These columns are not stored, since the table has none that could hold them and imgest never alters a table: %s. Add them there to have them filled."
              .formatted(String.join(", ", columns)));
    }
  }
}
