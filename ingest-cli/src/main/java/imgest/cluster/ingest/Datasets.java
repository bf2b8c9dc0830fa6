package imgest.cluster.ingest;

import imgest.bridge.SparkEngine;
import imgest.cluster.JobStopped;
import imgest.plan.PathSet;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.commons.lang3.SerializationUtils;

/** The engine, in this package's types. */
record Datasets(SparkEngine engine, BooleanSupplier stopped) {
  Object of(List<Element> items, long partitions) {
    return engine.of(
        items.stream().map(Element::cells).toList(), Math.toIntExact(Math.max(1, partitions)));
  }

  Object map(Object dataset, PartitionStep step) {
    return engine.map(dataset, SerializationUtils.serialize(step));
  }

  Object select(Object dataset, Element.Kind kind) {
    return engine.select(dataset, kind.name());
  }

  Object route(Object dataset, Routing routing) {
    return engine.shuffle(map(dataset, routing), routing.partitions());
  }

  /**
   * Computes it, and returns the sum of its tasks' findings, each of which the listener hears
   * first.
   */
  TaskFindings run(Object dataset, Consumer<TaskFindings> listener) {
    TaskFindings all = new TaskFindings();
    Consumer<TaskFindings> each = listener.andThen(all::add);
    if (!engine.run(
        select(dataset, Element.Kind.FINDINGS),
        cells -> each.accept(new Element(cells).findings()),
        stopped)) {
      throw new JobStopped();
    }
    return all;
  }

  Iterable<Element> stream(Object dataset, Element.Kind kind) {
    return () -> IngestExecutor.mapped(engine.stream(select(dataset, kind)), Element::new);
  }

  PathSet missing(Object dataset, long size) {
    return new PathSet(
        size,
        size == 0
            ? List.of()
            : () ->
                IngestExecutor.mapped(
                    stream(dataset, Element.Kind.MISSING).iterator(), Element::key));
  }

  /** Returns a number of tasks that fills whole waves, with at most so many items in each. */
  long tasks(long items, int mostEach, int leastEach, int waves) {
    long slots = engine.parallelism();
    long wanted =
        Math.max(Math.min(slots * waves, items / leastEach), (items + mostEach - 1) / mostEach);
    return wanted <= slots ? Math.max(1, wanted) : (wanted + slots - 1) / slots * slots;
  }
}
