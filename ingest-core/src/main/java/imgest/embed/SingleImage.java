package imgest.embed;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.media.Pixels;
import imgest.media.picture.ImageDecoder;
import imgest.model.Encoder;
import imgest.source.Storage;
import java.util.List;
import java.util.function.Supplier;

/** Embeds one file outside a run, by the same steps. Reading is apart so that it can fail early. */
public final class SingleImage {
  private SingleImage() {}

  public static byte[] read(Location image, Storage storage) {
    return explained(
        image.toString(), () -> storage.read(image, RunOptions.DEFAULT_MAX_FILE_BYTES));
  }

  public static float[] embed(String image, byte[] bytes, Encoder encoder) {
    Pixels pixels = explained(image, () -> ImageDecoder.decode(bytes, encoder::framing).pixels());
    try {
      return encoder.embed(List.of(encoder.prepare(pixels))).get(0);
    } catch (ImgestException e) {
      throw e.code() == ErrorCode.BAD_IMAGE ? explained(image, e) : e;
    }
  }

  private static <T> T explained(String image, Supplier<T> step) {
    try {
      return step.get();
    } catch (ImgestException e) {
      throw explained(image, e);
    }
  }

  private static ImgestException explained(String image, ImgestException error) {
    return new ImgestException(
        error.code(),
        "Cannot embed %s: %s. Name an image file that can be read."
            .formatted(image, error.getMessage()),
        error);
  }
}
