package imgest.cluster.ingest;

import imgest.media.Media;
import imgest.plan.Task;
import imgest.row.KeyRange;
import imgest.row.Keys;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * Gives each item a partition by its key alone, so that a task that is run again gets the same
 * files.
 *
 * @param bounds the first key of each range but the first, or none to go by a hash
 */
record Routing(int partitions, List<String> bounds) implements PartitionStep {
  static Routing byHash(long partitions) {
    return new Routing(Math.toIntExact(Math.max(1, partitions)), List.of());
  }

  /** Cuts the keys into about so many ranges of equal weight. */
  static Routing byRange(long ranges, Map<String, Double> sample) {
    double each = sample.values().stream().mapToDouble(weight -> weight).sum() / ranges;
    List<String> bounds = new ArrayList<>();
    double weight = 0;
    for (Map.Entry<String, Double> key :
        sample.entrySet().stream().sorted(Map.Entry.comparingByKey(KeyRange.ORDER)).toList()) {
      weight += key.getValue();
      if (weight >= each * (bounds.size() + 1) && bounds.size() < ranges - 1) {
        bounds.add(key.getKey());
      }
    }
    return new Routing(bounds.size() + 1, bounds);
  }

  @Override
  public Iterator<Element> apply(Iterator<Element> items, Task task) {
    return IngestExecutor.mapped(items, item -> item.in(partitionOf(firstKey(item.key()))));
  }

  /** An item goes where its rows are, and other keys may sort between its own and its parts'. */
  private static String firstKey(String key) {
    String item = Keys.itemOf(key);
    return Media.mayHaveParts(item) ? Keys.partsOf(item).from() : item;
  }

  int partitionOf(String key) {
    if (bounds.isEmpty()) {
      // Mixed, since names that differ in one digit would fill partitions unevenly.
      return new SplittableRandom(key.hashCode()).nextInt(partitions);
    }
    int found = Collections.binarySearch(bounds, key, KeyRange.ORDER);
    return found >= 0 ? found + 1 : -found - 1;
  }

  /** Returns the keys of one partition. */
  KeyRange range(int partition) {
    return new KeyRange(
        partition == 0 ? "" : bounds.get(partition - 1),
        partition == bounds.size() ? null : bounds.get(partition));
  }
}
