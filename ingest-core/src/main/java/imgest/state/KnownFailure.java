package imgest.state;

import imgest.api.Location;
import imgest.io.Sha256;
import imgest.row.Version;
import java.io.Serializable;
import java.util.regex.Pattern;

/**
 * A note of an item that failed.
 *
 * @param decoder says when it is worth trying again
 */
public record KnownFailure(String path, Version version, String reason, int decoder)
    implements Serializable {
  private static final Pattern NOTED_URL = Pattern.compile("[^?#]*\\?~\\p{XDigit}{32}");

  /** Returns the name of an item in notes. A URL's login and query are there only as a digest. */
  public static String nameOf(String key) {
    String shown = Location.OnWeb.shown(key);
    return shown.equals(key) || NOTED_URL.matcher(key).matches()
        ? key
        : shown.replaceFirst("\\?.*", "") + "?~" + Sha256.hex(key).substring(0, 32);
  }
}
