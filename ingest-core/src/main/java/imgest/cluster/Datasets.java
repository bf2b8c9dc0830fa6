package imgest.cluster;

import imgest.bridge.SparkEngine;
import imgest.pipeline.PathSet;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.commons.lang3.SerializationUtils;

/** The engine, in this package's types. */
record Datasets(SparkEngine engine, BooleanSupplier stopped) {
  /** The job was stopped by a signal. */
  static final class Stopped extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  Object of(List<Item> items, long partitions) {
    return engine.of(
        items.stream().map(Item::cells).toList(), Math.toIntExact(Math.max(1, partitions)));
  }

  Object map(Object dataset, Step step) {
    return engine.map(dataset, SerializationUtils.serialize(step));
  }

  Object select(Object dataset, Item.Kind kind) {
    return engine.select(dataset, kind.name());
  }

  Object route(Object dataset, Routing routing) {
    return engine.shuffle(map(dataset, routing), routing.partitions());
  }

  /**
   * Computes it, and returns the sum of its tasks' findings, each of which the listener hears
   * first.
   */
  Findings run(Object dataset, Consumer<Findings> listener) {
    Findings all = new Findings();
    Consumer<Findings> each = listener.andThen(all::add);
    if (!engine.run(
        select(dataset, Item.Kind.FINDINGS),
        cells -> each.accept(new Item(cells).findings()),
        stopped)) {
      throw new Stopped();
    }
    return all;
  }

  Iterable<Item> stream(Object dataset, Item.Kind kind) {
    return () -> Executor.mapped(engine.stream(select(dataset, kind)), Item::new);
  }

  PathSet missing(Object dataset, long size) {
    return new PathSet(
        size,
        size == 0
            ? List.of()
            : () -> Executor.mapped(stream(dataset, Item.Kind.MISSING).iterator(), Item::key));
  }

  /** Returns a number of tasks that fills whole waves, with at most so many items in each. */
  long tasks(long items, int mostEach, int leastEach, int waves) {
    long slots = engine.parallelism();
    long wanted =
        Math.max(Math.min(slots * waves, items / leastEach), (items + mostEach - 1) / mostEach);
    return wanted <= slots ? Math.max(1, wanted) : (wanted + slots - 1) / slots * slots;
  }
}
