package imgest.row;

import imgest.api.Metadata;
import org.jspecify.annotations.Nullable;

/** A file's size and modification time. While both stay the same, it counts as unchanged. */
public record Version(long size, long modifiedMillis) {
  public static @Nullable Version of(Metadata row) {
    Long size = row.fileSize();
    Long time = row.fileMtimeMs();
    return size == null || time == null ? null : new Version(size, time);
  }
}
