package imgest.flink;

import org.jspecify.annotations.Nullable;

/** {@code EMBED_TEXT(text)}: its vector, or NULL for a blank one. */
public final class EmbedText extends ImgestFunction {
  private static final long serialVersionUID = 1L;

  public Float @Nullable [] eval(@Nullable String text) {
    return text == null || text.isBlank() ? null : boxed(functions().embedText(text));
  }
}
