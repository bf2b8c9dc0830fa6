package imgest.media;

import imgest.media.picture.PictureMedium;
import java.util.List;
import java.util.ServiceLoader;

/** Finds an item's medium. What no other medium takes is a picture. */
public final class Media {
  private static final Medium PICTURE = new PictureMedium();
  private static final List<Medium> WITH_PARTS =
      ServiceLoader.load(Medium.class, Medium.class.getClassLoader()).stream()
          .map(ServiceLoader.Provider::get)
          .toList();

  private Media() {}

  public static Medium of(String key) {
    for (Medium medium : WITH_PARTS) {
      if (medium.takes(key)) {
        return medium;
      }
    }
    return PICTURE;
  }

  /** Says whether an item's rows lie under {@linkplain Keys part keys}. */
  public static boolean hasParts(String key) {
    return !of(key).equals(PICTURE);
  }
}
