package imgest.api;

import org.jspecify.annotations.Nullable;

/** What to search for: either a text or a picture. */
public record Query(@Nullable String text, @Nullable Location picture) {
  /** Texts and pictures have cosines on different scales. */
  public enum Kind {
    TEXT,
    PICTURE
  }

  public Query {
    if ((text == null) == (picture == null)) {
      throw new IllegalArgumentException("A query is either a text or a picture");
    }
  }

  public static Query of(String text) {
    return new Query(text, null);
  }

  public static Query of(Location picture) {
    return new Query(null, picture);
  }

  public Kind kind() {
    return text != null ? Kind.TEXT : Kind.PICTURE;
  }

  /** Returns the text, or where the picture is. A URL has no login or query there. */
  @Override
  public String toString() {
    return text != null ? text : String.valueOf(picture);
  }
}
