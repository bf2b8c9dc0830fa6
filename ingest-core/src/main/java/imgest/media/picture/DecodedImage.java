package imgest.media.picture;

import imgest.media.Pixels;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/**
 * The pixels that were asked for, and what the file says about itself.
 *
 * @param width of the whole upright picture
 */
public record DecodedImage(
    Pixels pixels, int width, int height, String format, @Nullable LocalDateTime capturedAt) {}
