package imgest.bridge;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * What imgest asks of Spark. A dataset is an opaque handle. Its items are arrays of the JDK's
 * values, which start with a kind and a partition.
 */
public interface SparkEngine {
  int KIND = 0;
  int PARTITION = 1;
  int VALUES = 2;

  /**
   * Starts the session. Returns the names of these settings that the platform has set otherwise.
   */
  List<String> start(Map<String, String> settings);

  Optional<String> setting(String name);

  /** Returns how many tasks can run at once now. */
  int parallelism();

  Object of(List<Object[]> items, int partitions);

  Object map(Object dataset, byte[] step);

  /** Moves each item to the partition that it names. */
  Object shuffle(Object dataset, int partitions);

  Object union(Object one, Object other);

  /** Keeps it on the executors' disks once it has been computed. */
  Object keep(Object dataset);

  Object select(Object dataset, String kind);

  /**
   * Hands on each task's items once, on this thread, as it ends. Returns false if it was stopped.
   */
  boolean run(Object dataset, Consumer<Object[]> results, BooleanSupplier stopped);

  /** Brings it to the driver one partition at a time. */
  Iterator<Object[]> stream(Object dataset);
}
