package imgest.media;

import imgest.api.Cursor;
import imgest.api.RunReport;
import java.util.Locale;
import java.util.Optional;

/**
 * A kind of content, which it turns into parts. A jar adds one by listing it in {@code
 * META-INF/services/imgest.media.Medium}. An instance is shared by all threads.
 */
public interface Medium {
  /** Says, by its name alone, whether an item is of this kind. */
  boolean takes(String key);

  /**
   * Returns what its files are skipped as unless a run asks for them, or nothing if they never are.
   */
  default Optional<RunReport.Skipped> kind() {
    return Optional.empty();
  }

  /** Says whether it reads a little at a time, so that its files may be of any size. */
  default boolean streams() {
    return false;
  }

  /**
   * Decodes the parts one at a time. The same bytes must always give the same parts.
   *
   * @throws ImgestException with the bare reason, if the content is bad or over a limit
   */
  Cursor<Part> parts(Blob content, Decoding decoding);

  /** Decodes the picture of the part with this id, or of the first part if the id is empty. */
  default Optional<Pixels> picture(Blob content, String id, Decoding decoding) {
    try (Cursor<Part> parts = parts(content, decoding)) {
      for (Part part : parts) {
        if (id.isEmpty() || part.id().equals(id)) {
          return Optional.of(part.picture());
        }
      }
      return Optional.empty();
    }
  }

  /** Returns what follows the last dot of a name, in lower case. */
  static String extension(String name) {
    int dot = name.lastIndexOf('.');
    return dot < 0 ? "" : name.substring(dot + 1).toLowerCase(Locale.ROOT);
  }
}
