package imgest.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import imgest.api.StoredImage;
import imgest.store.VectorStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Gives each item a partition by its key alone, so that a task that is run again gets the same
 * files.
 *
 * @param bounds the last key of each range but the last, or none to go by a hash
 */
record Routing(int partitions, List<String> bounds) implements PartitionStep {
  /** How both kinds of store sort their keys. */
  static final Comparator<String> UTF8_ORDER =
      Comparator.comparing(key -> key.getBytes(UTF_8), Arrays::compareUnsigned);

  static Routing byHash(long partitions) {
    return new Routing(Math.toIntExact(Math.max(1, partitions)), List.of());
  }

  /** Cuts the keys into about so many ranges of equal weight. */
  static Routing byRange(long ranges, Map<String, Double> sample) {
    double each = sample.values().stream().mapToDouble(weight -> weight).sum() / ranges;
    List<String> bounds = new ArrayList<>();
    double weight = 0;
    for (Map.Entry<String, Double> key :
        sample.entrySet().stream().sorted(Map.Entry.comparingByKey(UTF8_ORDER)).toList()) {
      weight += key.getValue();
      if (weight >= each * (bounds.size() + 1) && bounds.size() < ranges - 1) {
        bounds.add(key.getKey());
      }
    }
    return new Routing(bounds.size() + 1, bounds);
  }

  @Override
  public Iterator<Element> apply(Iterator<Element> items, Task task) {
    return Executor.mapped(items, item -> item.in(partitionOf(item.key())));
  }

  int partitionOf(String key) {
    if (bounds.isEmpty()) {
      // Mixed, since names that differ in one digit would fill partitions unevenly.
      return new SplittableRandom(key.hashCode()).nextInt(partitions);
    }
    int found = Collections.binarySearch(bounds, key, UTF8_ORDER);
    return found >= 0 ? found : -found - 1;
  }

  /** Reads the rows under a prefix that belong to one range. */
  void forEachRow(
      VectorStore store, int range, String prefix, int pageRows, Consumer<StoredImage> action) {
    String after =
        range == 0 ? prefix : Collections.max(List.of(prefix, bounds.get(range - 1)), UTF8_ORDER);
    Predicate<String> isInside = key -> key.startsWith(prefix) && partitionOf(key) <= range;
    for (boolean more = after.startsWith(prefix) && partitionOf(after) <= range; more; ) {
      List<StoredImage> page = store.page(after, pageRows);
      String last = page.isEmpty() ? "" : page.get(page.size() - 1).path();
      more = page.size() == pageRows && isInside.test(last);
      // A page may end between two rows of one path, and both must be seen.
      boolean readAgain = more && !page.get(0).path().equals(last);
      for (StoredImage row : page) {
        if (isInside.test(row.path()) && !(readAgain && row.path().equals(last))) {
          action.accept(row);
          after = row.path();
        }
      }
    }
  }
}
