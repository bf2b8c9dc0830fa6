package imgest.api;

import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/**
 * What a row says about its file. A value is null where the table has no column for it.
 *
 * @param contentHash the digest of the file's bytes, after its algorithm: {@code sha256:...}
 * @param imageWidth of the upright picture
 * @param capturedAt the camera's wall-clock time, which has no zone
 */
public record Metadata(
    @Nullable Long fileSize,
    @Nullable Long fileMtimeMs,
    @Nullable String contentHash,
    @Nullable Integer imageWidth,
    @Nullable Integer imageHeight,
    @Nullable String imageFormat,
    @Nullable LocalDateTime capturedAt,
    @Nullable String embeddingModel) {

  public static final Metadata NONE = new Metadata(null, null, null, null, null, null, null, null);

  public @Nullable Object get(MetadataColumn column) {
    return switch (column) {
      case FILE_SIZE -> fileSize;
      case FILE_MTIME_MS -> fileMtimeMs;
      case CONTENT_HASH -> contentHash;
      case IMAGE_WIDTH -> imageWidth;
      case IMAGE_HEIGHT -> imageHeight;
      case IMAGE_FORMAT -> imageFormat;
      case CAPTURED_AT -> capturedAt;
      case EMBEDDING_MODEL -> embeddingModel;
    };
  }
}
