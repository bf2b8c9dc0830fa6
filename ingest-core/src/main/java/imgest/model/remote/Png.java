package imgest.model.remote;

import imgest.media.Pixels;
import imgest.media.picture.PictureWriter;
import java.util.Base64;

/** Pixels as a request carries them: lossless, and with no rotation or profile left to apply. */
public final class Png {
  private Png() {}

  public static String base64(Pixels pixels) {
    return Base64.getEncoder().encodeToString(PictureWriter.png(pixels));
  }
}
