package imgest.row;

import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The keys of an item's rows. A picture has one row, under the item's own key. An item with parts
 * has a row for each, under a key such as {@code /talks/a.pdf/#page=3}. No file has such a path,
 * since the item is a file and not a folder.
 */
public final class Keys {
  private static final String SEPARATOR = "/#";
  private static final Pattern PART = Pattern.compile("[a-z]+=\\d+(\\.\\d+)?");

  private Keys() {}

  /**
   * Returns the key of a part. Its id is empty for a picture, and otherwise {@code name=number}.
   */
  public static String of(String item, String part) {
    return part.isEmpty() ? item : item + SEPARATOR + part;
  }

  public static String pageId(int page) {
    return "page=" + page;
  }

  /** Returns the id of the frame at this time, which it gives to the millisecond. */
  public static String frameId(double seconds) {
    return "t=" + String.format(Locale.ROOT, "%.3f", seconds).replaceFirst("0{1,2}$", "");
  }

  /** Returns the id of the part with this key, which is empty for a picture. */
  public static String partOf(String key) {
    return isPart(key) ? key.substring(itemOf(key).length() + SEPARATOR.length()) : "";
  }

  /** Returns the number of a page, from 1, or null for the id of another part. */
  public static @Nullable Integer page(String id) {
    return id.matches("page=\\d{1,9}") ? Integer.valueOf(id.substring("page=".length())) : null;
  }

  /** Returns the seconds of a frame, or null for the id of another part. */
  public static @Nullable Double time(String id) {
    return id.startsWith("t=") ? Double.valueOf(id.substring("t=".length())) : null;
  }

  public static boolean isPartId(String id) {
    return PART.matcher(id).matches();
  }

  public static String itemOf(String key) {
    int at = key.lastIndexOf(SEPARATOR);
    return at > 0 && PART.matcher(key).region(at + SEPARATOR.length(), key.length()).matches()
        ? key.substring(0, at)
        : key;
  }

  public static boolean isPart(String key) {
    return itemOf(key).length() < key.length();
  }

  /** Returns the range in which an item's parts lie. */
  public static KeyRange partsOf(String item) {
    return KeyRange.startingWith(item + SEPARATOR);
  }
}
