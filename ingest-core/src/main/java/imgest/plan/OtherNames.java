package imgest.plan;

import imgest.store.ItemRows;
import imgest.store.RowReader;
import imgest.store.RowReader.Detail;
import java.io.Serializable;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** The folders that a scan took under another name, and the rows that are left under them. */
public final class OtherNames implements Serializable {
  private static final long serialVersionUID = 1L;

  private final TreeMap<String, String> scannedAs = new TreeMap<>();

  void add(String prefix, String scannedPrefix) {
    scannedAs.put(prefix, scannedPrefix);
  }

  public boolean isEmpty() {
    return scannedAs.isEmpty();
  }

  boolean anyUnder(String root) {
    String prefix = scannedAs.ceilingKey(root);
    return prefix != null && prefix.startsWith(root);
  }

  boolean covers(String key) {
    String prefix = scannedAs.floorKey(key);
    return prefix != null && key.startsWith(prefix);
  }

  /** Returns those of the keys whose file also has a row under the name that the scan gave it. */
  public Set<String> redundant(Collection<String> keys, RowReader store) {
    return redundant(keys, names -> ItemRows.find(store, names, Detail.VERSION).keySet());
  }

  /** The same, by a function that says which of some items have rows. */
  public Set<String> redundant(Collection<String> keys, UnaryOperator<Set<String>> withRows) {
    Map<String, String> names = new HashMap<>();
    keys.stream().filter(this::covers).forEach(key -> names.put(key, scannedName(key)));
    Set<String> stored = withRows.apply(Set.copyOf(names.values()));
    names.values().removeIf(name -> !stored.contains(name) || covers(name));
    return names.keySet();
  }

  /**
   * Returns the key that the scan gave the same file. It may lie behind several links, but no more
   * than the key has characters.
   */
  public String scannedName(String key) {
    String name = key;
    for (int links = 0; links < key.length() && covers(name); links++) {
      Map.Entry<String, String> link = scannedAs.floorEntry(name);
      name = link.getValue() + name.substring(link.getKey().length());
    }
    return name;
  }
}
