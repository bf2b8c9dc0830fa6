package imgest.plan;

import imgest.store.ItemRows;
import imgest.store.RowReader;
import imgest.store.RowReader.Detail;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The folders that a scan took under another name, and the rows that are left under them. */
final class OtherNames {
  private final TreeMap<String, String> scannedAs = new TreeMap<>();

  void add(String prefix, String scannedPrefix) {
    scannedAs.put(prefix, scannedPrefix);
  }

  boolean covers(String key) {
    String prefix = scannedAs.floorKey(key);
    return prefix != null && key.startsWith(prefix);
  }

  /** Returns those of the keys whose file also has a row under the name that the scan gave it. */
  Set<String> redundant(Collection<String> keys, RowReader store) {
    Map<String, String> names = new HashMap<>();
    keys.stream().filter(this::covers).forEach(key -> names.put(key, scannedName(key)));
    Set<String> stored = ItemRows.find(store, Set.copyOf(names.values()), Detail.VERSION).keySet();
    names.values().removeIf(name -> !stored.contains(name) || covers(name));
    return names.keySet();
  }

  /** A key may pass through several links, but no more than it has characters. */
  private String scannedName(String key) {
    String name = key;
    for (int links = 0; links < key.length() && covers(name); links++) {
      Map.Entry<String, String> link = scannedAs.floorEntry(name);
      name = link.getValue() + name.substring(link.getKey().length());
    }
    return name;
  }
}
