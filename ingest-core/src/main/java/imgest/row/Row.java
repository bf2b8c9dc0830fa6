package imgest.row;

import imgest.api.Metadata;
import imgest.api.PartInfo;
import org.jspecify.annotations.Nullable;

/**
 * A row of a store or an export.
 *
 * @param key its item's key, or one of that item's {@linkplain Keys part keys}
 * @param vector shared and not copied; empty if the row was read without it
 */
@SuppressWarnings("ArrayRecordComponent")
public record Row(String key, float[] vector, Values columns) {
  private static final float[] NOT_READ = {};

  public static Row withoutVector(String key, Values columns) {
    return new Row(key, NOT_READ, columns);
  }

  /** Returns the key of the item that this row was made from. */
  public String item() {
    return Keys.itemOf(key);
  }

  /** Returns where its picture is: a file, an archive's member or a URL. */
  public String path() {
    return columns.get(Column.ITEM_PATH) instanceof String path ? path : item();
  }

  /** Returns the value of a column, which may be {@link Column#KEY}. */
  public @Nullable Object get(Column column) {
    return column.equals(Column.KEY) ? key : columns.get(column);
  }

  public PartInfo part() {
    String id = Keys.partOf(key);
    return new PartInfo(
        Keys.time(id),
        (Double) get(Column.ITEM_SECONDS),
        Keys.page(id),
        (Long) get(Column.ITEM_PAGES));
  }

  public Metadata metadata() {
    return columns.metadata();
  }

  /** Returns this row as that of another item. */
  public Row movedTo(String item) {
    return new Row(item + key.substring(item().length()), vector, columns);
  }

  /** Returns this row with zeros appended to its vector, which changes no cosine. */
  public Row paddedTo(int width) {
    return new Row(key, Vectors.padded(vector, width), columns);
  }
}
