package imgest.cluster.ingest;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.BooleanSupplier;

/** What each task of a stage does with its items. */
interface PartitionStep extends Serializable {
  Iterator<Element> apply(Iterator<Element> items, Task task);

  /**
   * One attempt at one partition.
   *
   * @param ended holds once Spark has no more use for it
   */
  record Task(int partition, int cores, BooleanSupplier ended) {
    IngestExecutor executor(Job job) {
      return IngestExecutor.of(job, this);
    }
  }

  /** Spark's iterator must be read on the task's own thread. */
  static List<Element> all(Iterator<Element> items) {
    List<Element> all = new ArrayList<>();
    items.forEachRemaining(all::add);
    return all;
  }
}
