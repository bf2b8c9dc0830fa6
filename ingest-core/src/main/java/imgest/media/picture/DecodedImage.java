package imgest.media.picture;

import imgest.api.Metadata;
import imgest.media.Pixels;
import imgest.row.Version;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/**
 * The pixels that were asked for, and what the file says about itself.
 *
 * @param width of the whole upright picture
 */
public record DecodedImage(
    Pixels pixels, int width, int height, String format, @Nullable LocalDateTime capturedAt) {
  /** Returns what a row says about its file. */
  public Metadata metadata(Version stamp, String hash, String model) {
    return new Metadata(
        stamp.size(), stamp.modifiedMillis(), hash, width, height, format, capturedAt, model);
  }
}
