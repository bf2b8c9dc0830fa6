package imgest.cluster;

import imgest.api.RunOptions;
import imgest.api.RunReport.Count;
import imgest.api.StoredImage;
import imgest.plan.Verdict;
import imgest.row.Item;
import imgest.row.Version;
import imgest.source.Roots;
import imgest.state.KnownFailure;
import imgest.store.StoreLocation;
import imgest.store.VectorStore;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Compares the files of one partition with their rows. It gives those that need work, with the
 * reason as their remark, and the rows that have no file.
 *
 * @param ranges by which the task reads its rows from the store, or null if they are among its
 *     items
 */
record PlanStep(Job job, @Nullable Routing ranges, Map<String, KnownFailure> defects)
    implements PartitionStep {
  private static final int PAGE_ROWS = 10_000;

  @Override
  public Iterator<Element> apply(Iterator<Element> items, Task task) {
    Map<String, Element> files = new HashMap<>();
    List<Element> given = new ArrayList<>();
    items.forEachRemaining(
        item -> {
          if (item.kind() == Element.Kind.FILE) {
            files.put(item.key(), item);
          } else {
            given.add(item);
          }
        });
    Executor executor = task.executor(job);
    return TaskOutput.of(
        task,
        output -> {
          Rows rows = new Rows(executor.roots, files.keySet(), output);
          given.forEach(row -> rows.meet(row.key(), row.stamp()));
          if (ranges != null) {
            read(executor, ranges, task.partition(), files.values(), rows);
          }
          files
              .values()
              .forEach(
                  file ->
                      judge(file.file(), rows.stamps.get(file.key()), executor.options, output));
        });
  }

  private static void read(
      Executor executor, Routing ranges, int range, Collection<Element> files, Rows rows) {
    try (VectorStore store = executor.open(StoreLocation.Access.READ).orElse(null)) {
      if (store != null) {
        Consumer<StoredImage> meet = row -> rows.meet(row.path(), Version.of(row.metadata()));
        executor
            .roots
            .roots()
            .forEach(root -> ranges.forEachRow(store, range, root, PAGE_ROWS, meet));
        store
            .imagesAt(
                files.stream()
                    .filter(file -> file.remark().equals(Element.NAMED))
                    .map(Element::key)
                    .filter(key -> !rows.stamps.containsKey(key))
                    .toList())
            .forEach(meet);
      }
    }
  }

  private void judge(Item file, @Nullable Version stored, RunOptions options, TaskOutput output) {
    output.findings.count(Count.SCANNED);
    KnownFailure defect = defects.get(file.path());
    if (Verdict.isCurrent(stored, file, options)) {
      output.findings.count(Count.UNCHANGED);
    } else if (defect != null && defect.stamp().equals(file.stamp())) {
      output.findings.failedBefore.add(defect);
    } else {
      output.add(Element.of(file, Verdict.reason(stored, file, options)));
    }
  }

  /** Keeps the rows that have a file, and passes the others on, which may be any number. */
  private static final class Rows {
    final Map<String, Version> stamps = new HashMap<>();

    private final Roots source;
    private final TreeSet<String> roots;
    private final Set<String> files;
    private final TaskOutput output;
    private String last = "";

    Rows(Roots source, Set<String> files, TaskOutput output) {
      this.source = source;
      this.roots = new TreeSet<>(source.roots());
      this.files = files;
      this.output = output;
    }

    void meet(String path, @Nullable Version stamp) {
      if (files.contains(path)) {
        Verdict.note(stamps, path, stamp);
      }
      String root = roots.floor(path);
      if (!path.equals(last) && root != null && path.startsWith(root) && source.covers(path)) {
        output.findings.rowsByRoot.merge(root, 1L, Long::sum);
        if (!files.contains(path)) {
          output.add(Element.of(Element.Kind.MISSING, path));
        }
      }
      last = path;
    }
  }
}
