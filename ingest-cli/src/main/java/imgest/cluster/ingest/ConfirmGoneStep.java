package imgest.cluster.ingest;

import imgest.plan.OtherNames;
import imgest.store.RowReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/**
 * Passes on those missing rows whose file is surely gone, or has a row under another name. An
 * Iceberg table's rows are among the elements; a store is asked.
 */
record ConfirmGoneStep(Job job, OtherNames names) implements PartitionStep {
  /** Brings the rows of one file together, whatever their names. */
  record ByScannedName(Routing routing, OtherNames names) implements PartitionStep {
    @Override
    public Iterator<Element> apply(Iterator<Element> rows, Task task) {
      return IngestExecutor.mapped(
          rows, row -> row.in(routing.partitionOf(names.scannedName(row.key()))));
    }
  }

  @Override
  public Iterator<Element> apply(Iterator<Element> items, Task task) {
    IngestExecutor executor = task.executor(job);
    List<String> missing = new ArrayList<>();
    Set<String> given = new HashSet<>();
    items.forEachRemaining(
        row -> (row.kind() == Element.Kind.MISSING ? missing : given).add(row.key()));
    return TaskOutput.of(
        task,
        output -> {
          Set<String> redundant = redundant(executor, missing, given);
          missing.stream()
              .filter(key -> redundant.contains(key) || executor.roots.isGone(key))
              .forEach(key -> output.add(Element.of(Element.Kind.MISSING, key)));
        });
  }

  private Set<String> redundant(IngestExecutor executor, List<String> missing, Set<String> given) {
    if (job.store().isEmpty() || names.isEmpty()) {
      return names.redundant(missing, wanted -> given);
    }
    try (RowReader store = executor.location.openForReading().orElse(null)) {
      return store == null ? Set.of() : names.redundant(missing, store);
    }
  }
}
