package imgest.flink;

import org.jspecify.annotations.Nullable;

/** {@code EMBED_IMAGE(path)}: the vector that {@code imgest run} would store, or NULL. */
public final class EmbedImage extends ImgestFunction {
  private static final long serialVersionUID = 1L;

  public Float @Nullable [] eval(@Nullable String path) {
    return path == null || path.isBlank() ? null : boxed(functions().embedImage(path, this::count));
  }
}
