package imgest.row;

import java.util.regex.Pattern;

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
