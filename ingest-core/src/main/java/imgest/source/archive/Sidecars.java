package imgest.source.archive;

import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * The small files that describe pictures, by name: captions, class labels and JSON. A sidecar
 * belongs to the picture with the same name but for the extension or, as in WebDataset, the same
 * name up to the first dot.
 */
final class Sidecars {
  static final List<String> KINDS = List.of("txt", "cls", "json");

  /** A larger file is no caption. */
  static final int MAX_BYTES = 1 << 20;

  private static final long MAX_HELD_BYTES = Runtime.getRuntime().maxMemory() / 4;

  private final Map<String, byte[]> byName = new HashMap<>();
  private final Set<String> used = new HashSet<>();
  private long heldBytes;

  static boolean isSidecar(String name) {
    return KINDS.contains(extension(name));
  }

  private static String extension(String name) {
    return StringUtils.substringAfterLast(name, ".").toLowerCase(Locale.ROOT);
  }

  private static String stem(String name) {
    return StringUtils.substringBeforeLast(name, ".");
  }

  /** Returns a name up to the first dot after its last slash, which names its WebDataset sample. */
  static String sampleOf(String name) {
    int dot = name.indexOf('.', name.lastIndexOf('/') + 1);
    return dot < 0 ? name : name.substring(0, dot);
  }

  void put(String name, byte[] content) throws IOException {
    heldBytes += content.length + 2L * name.length() + 100;
    if (heldBytes > MAX_HELD_BYTES) {
      throw new IOException(
          "over %s MiB of its sidecars lie apart from their pictures (pack it with tar --sort=name, or see JAVA_OPTS=-Xmx)"
              .formatted(MAX_HELD_BYTES >> 20));
    }
    byName.put(stem(name) + "." + extension(name), content);
  }

  /** Returns the content of a picture's sidecars, by kind. */
  Map<String, byte[]> of(String picture) {
    Map<String, byte[]> found = new LinkedHashMap<>();
    for (String kind : KINDS) {
      Stream.of(picture, stem(picture), sampleOf(picture))
          .map(start -> start + "." + kind)
          .filter(byName::containsKey)
          .findFirst()
          .ifPresent(
              name -> {
                used.add(name);
                found.put(kind, byName.get(name));
              });
    }
    return found;
  }

  /** Forgets them all, and returns those that belonged to no picture. */
  List<String> clear() {
    List<String> unused = byName.keySet().stream().filter(name -> !used.contains(name)).toList();
    byName.clear();
    used.clear();
    heldBytes = 0;
    return unused;
  }
}
