package imgest.cluster.ingest;

import imgest.source.Roots;
import java.util.Iterator;
import java.util.List;

/** Looks once more for the file of each missing row, and passes on those that are surely gone. */
record ConfirmGoneStep(Job job) implements PartitionStep {
  @Override
  public Iterator<Element> apply(Iterator<Element> items, Task task) {
    Roots roots = task.executor(job).roots;
    List<Element> missing = PartitionStep.all(items);
    return TaskOutput.of(
        task,
        output -> missing.stream().filter(row -> roots.isGone(row.key())).forEach(output::add));
  }
}
