package imgest.cluster;

import imgest.source.Roots;
import java.util.Iterator;
import java.util.List;

/** Looks once more for the file of each missing row, and passes on those that are surely gone. */
record Confirming(Job job) implements Step {
  @Override
  public Iterator<Item> apply(Iterator<Item> items, Task task) {
    Roots roots = task.executor(job).roots;
    List<Item> missing = Step.all(items);
    return Output.of(
        task,
        output -> missing.stream().filter(row -> roots.isGone(row.key())).forEach(output::add));
  }
}
