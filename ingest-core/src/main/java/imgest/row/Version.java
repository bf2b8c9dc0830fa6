package imgest.row;

import imgest.api.MetadataColumn;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What tells one state of an item from another. While it stays the same, the item counts as
 * unchanged. A file has its size and modification time, and a caller's item has a label.
 */
public record Version(long size, long modifiedMillis, String label) implements Serializable {
  private static final Column SIZE = Column.of(MetadataColumn.FILE_SIZE);
  private static final Column TIME = Column.of(MetadataColumn.FILE_MTIME_MS);

  /** The columns that can hold a version. */
  public static final Schema COLUMNS = new Schema(List.of(SIZE, TIME, Column.ITEM_VERSION));

  public Version(long size, long modifiedMillis) {
    this(size, modifiedMillis, "");
  }

  public static Version labelled(String label) {
    return new Version(0, 0, label);
  }

  /** Returns the version of the item that a row was made from, if the row records it. */
  public static @Nullable Version of(Values row) {
    if (row.get(Column.ITEM_VERSION) instanceof String label) {
      return labelled(label);
    }
    return row.get(SIZE) instanceof Long size && row.get(TIME) instanceof Long time
        ? new Version(size, time)
        : null;
  }

  public Values columns() {
    return new Values(
        label.isEmpty()
            ? Map.of(SIZE.name(), size, TIME.name(), modifiedMillis)
            : Map.of(Column.ITEM_VERSION.name(), label));
  }
}
