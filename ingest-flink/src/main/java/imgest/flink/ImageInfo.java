package imgest.flink;

import org.apache.flink.table.annotation.DataTypeHint;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/** {@code IMAGE_INFO(path)}: the row's key and metadata columns, or NULL. */
public final class ImageInfo extends ImgestFunction {
  private static final long serialVersionUID = 1L;

  @DataTypeHint(
      "ROW<images STRING, file_size BIGINT, file_mtime_ms BIGINT, content_hash STRING, image_width"
          + " INT, image_height INT, image_format STRING, captured_at TIMESTAMP(0), embedding_model"
          + " STRING>")
  public @Nullable Row eval(@Nullable String path) {
    Object[] values =
        path == null || path.isBlank() ? null : functions().describe(path, this::count);
    return values == null ? null : Row.of(values);
  }
}
