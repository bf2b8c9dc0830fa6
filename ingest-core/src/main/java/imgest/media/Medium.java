package imgest.media;

import imgest.api.Cursor;
import java.util.function.BiFunction;

/**
 * A kind of content, which it turns into parts. A jar adds one by listing it in {@code
 * META-INF/services/imgest.media.Medium}. An instance is shared by all threads.
 */
public interface Medium {
  /** Says, by its name alone, whether an item is of this kind. */
  boolean takes(String key);

  /**
   * Decodes the parts one at a time. The same bytes must always give the same parts.
   *
   * @param framer says which pixels the model wants of a picture of some width and height. Each
   *     part must be scaled and cropped so. {@code ImageDecoder} does that for an encoded picture.
   * @throws ImgestException with the bare reason, if the content is bad or over the limit
   */
  Cursor<Part> parts(byte[] content, BiFunction<Integer, Integer, Framing> framer, long maxPixels);
}
