package imgest.media.picture;

import imgest.api.Metadata;
import imgest.media.Part;
import imgest.media.Pixels;
import imgest.row.Values;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/**
 * The pixels that were asked for, and what the file says about itself.
 *
 * @param width of the whole upright picture
 */
public record DecodedImage(
    Pixels pixels, int width, int height, String format, @Nullable LocalDateTime capturedAt) {
  /** Returns it as the part with this id. */
  public Part asPart(String id) {
    return new Part(
        id,
        pixels,
        Values.of(new Metadata(null, null, null, width, height, format, capturedAt, null)));
  }
}
