package imgest.cluster;

import imgest.api.FileStamp;
import imgest.api.RunOptions;
import imgest.api.RunReport.Count;
import imgest.api.SourceFile;
import imgest.api.StoreLocation;
import imgest.api.StoredImage;
import imgest.api.VectorStore;
import imgest.pipeline.KnownFailure;
import imgest.pipeline.Verdict;
import imgest.source.Roots;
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
record Comparing(Job job, @Nullable Routing ranges, Map<String, KnownFailure> defects)
    implements Step {
  private static final int PAGE_ROWS = 10_000;

  @Override
  public Iterator<Item> apply(Iterator<Item> items, Task task) {
    Map<String, Item> files = new HashMap<>();
    List<Item> given = new ArrayList<>();
    items.forEachRemaining(
        item -> {
          if (item.kind() == Item.Kind.FILE) {
            files.put(item.key(), item);
          } else {
            given.add(item);
          }
        });
    Executor executor = task.executor(job);
    return Output.of(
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
      Executor executor, Routing ranges, int range, Collection<Item> files, Rows rows) {
    try (VectorStore store = executor.open(StoreLocation.Access.READ).orElse(null)) {
      if (store != null) {
        Consumer<StoredImage> meet = row -> rows.meet(row.path(), row.metadata().stamp());
        executor
            .roots
            .roots()
            .forEach(root -> ranges.forEachRow(store, range, root, PAGE_ROWS, meet));
        store
            .imagesAt(
                files.stream()
                    .filter(file -> file.remark().equals(Item.NAMED))
                    .map(Item::key)
                    .filter(key -> !rows.stamps.containsKey(key))
                    .toList())
            .forEach(meet);
      }
    }
  }

  private void judge(
      SourceFile file, @Nullable FileStamp stored, RunOptions options, Output output) {
    output.findings.count(Count.SCANNED);
    KnownFailure defect = defects.get(file.path());
    if (Verdict.isCurrent(stored, file, options)) {
      output.findings.count(Count.UNCHANGED);
    } else if (defect != null && defect.stamp().equals(file.stamp())) {
      output.findings.failedBefore.add(defect);
    } else {
      output.add(Item.of(file, Verdict.reason(stored, file, options)));
    }
  }

  /** Keeps the rows that have a file, and passes the others on, which may be any number. */
  private static final class Rows {
    final Map<String, FileStamp> stamps = new HashMap<>();

    private final Roots source;
    private final TreeSet<String> roots;
    private final Set<String> files;
    private final Output output;
    private String last = "";

    Rows(Roots source, Set<String> files, Output output) {
      this.source = source;
      this.roots = new TreeSet<>(source.roots());
      this.files = files;
      this.output = output;
    }

    void meet(String path, @Nullable FileStamp stamp) {
      if (files.contains(path)) {
        Verdict.note(stamps, path, stamp);
      }
      String root = roots.floor(path);
      if (!path.equals(last) && root != null && path.startsWith(root) && source.covers(path)) {
        output.findings.rowsByRoot.merge(root, 1L, Long::sum);
        if (!files.contains(path)) {
          output.add(Item.of(Item.Kind.MISSING, path));
        }
      }
      last = path;
    }
  }
}
