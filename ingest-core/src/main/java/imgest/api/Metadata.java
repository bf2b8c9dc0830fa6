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

  public static final Metadata NONE = parse(column -> null);

  /** For a row that stands for no file, in a table whose columns may be NOT NULL. */
  @Internal
  public static final Metadata FILLER =
      new Metadata(1L, 2L, "-", 3, 4, "-", LocalDateTime.of(2001, 2, 3, 4, 5, 6), "-");

  /** Supplies each column's value as {@link MetadataColumn#format} wrote it. */
  @Internal
  @FunctionalInterface
  public interface Texts<E extends Exception> {
    @Nullable String of(MetadataColumn column) throws E;
  }

  @Internal
  public static <E extends Exception> Metadata parse(Texts<E> texts) throws E {
    return new Metadata(
        (Long) value(texts, MetadataColumn.FILE_SIZE),
        (Long) value(texts, MetadataColumn.FILE_MTIME_MS),
        (String) value(texts, MetadataColumn.CONTENT_HASH),
        (Integer) value(texts, MetadataColumn.IMAGE_WIDTH),
        (Integer) value(texts, MetadataColumn.IMAGE_HEIGHT),
        (String) value(texts, MetadataColumn.IMAGE_FORMAT),
        (LocalDateTime) value(texts, MetadataColumn.CAPTURED_AT),
        (String) value(texts, MetadataColumn.EMBEDDING_MODEL));
  }

  private static <E extends Exception> @Nullable Object value(Texts<E> texts, MetadataColumn column)
      throws E {
    String text = texts.of(column);
    return text == null ? null : column.parse(text);
  }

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
