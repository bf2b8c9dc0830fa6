package imgest.cluster.ingest;

import imgest.api.Cursor;
import imgest.api.RunReport.Count;
import imgest.plan.Plan;
import imgest.row.Cursors;
import imgest.row.KeyRange;
import imgest.row.Keys;
import imgest.row.Row;
import imgest.row.Version;
import imgest.source.Roots;
import imgest.source.Versions;
import imgest.state.KnownFailure;
import imgest.store.ItemRows;
import imgest.store.RowReader;
import imgest.store.RowReader.Detail;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes the {@link Plan} of one partition. It gives the files that need work, with the reason as
 * their remark, and the items that have rows but no file.
 *
 * @param ranges by which the task reads its rows from the store, or null if they are among its
 *     elements
 */
record PlanStep(Job job, @Nullable Routing ranges, Map<String, KnownFailure> defects)
    implements PartitionStep {
  @Override
  public Iterator<Element> apply(Iterator<Element> elements, PartitionStep.Task task) {
    Map<String, Element> files = new HashMap<>();
    List<Element> given = new ArrayList<>();
    elements.forEachRemaining(
        element -> {
          if (element.kind() == Element.Kind.FILE) {
            files.put(element.key(), element);
          } else {
            given.add(element);
          }
        });
    IngestExecutor executor = task.executor(job);
    return TaskOutput.of(
        task,
        output -> {
          Plan plan =
              new Plan(
                  executor.options,
                  item ->
                      Optional.ofNullable(defects.get(KnownFailure.nameOf(item.key())))
                          .filter(known -> known.version().equals(item.version())));
          RowSorter rows = new RowSorter(executor.roots, files.keySet(), plan, output);
          given.forEach(row -> rows.meet(row.key(), row.version()));
          if (ranges != null) {
            read(executor, ranges.range(task.partition()), files.values(), rows);
          }
          for (Element file : files.values()) {
            report(plan.decide(file.item()), output);
          }
        });
  }

  private static void read(
      IngestExecutor executor, KeyRange own, Collection<Element> files, RowSorter rows) {
    try (RowReader store = executor.location.openForReading().orElse(null)) {
      if (store == null) {
        return;
      }
      BiFunction<Row, @Nullable Version, @Nullable Version> shown =
          Plan.shownVersions(executor.options, store.schema());
      Consumer<Row> meet = row -> rows.meet(row.key(), shown.apply(row, Version.of(row.columns())));
      for (String root : executor.roots.roots()) {
        try (Cursor<Row> range =
            own.overlap(KeyRange.startingWith(root))
                .map(keys -> store.scan(keys, Detail.VERSION))
                .orElse(Cursors.of(List.of()))) {
          range.forEach(meet);
        }
      }
      List<String> named =
          files.stream()
              .filter(file -> file.remark().equals(Element.NAMED))
              .map(Element::key)
              .filter(key -> !rows.plan.unmet().contains(key))
              .toList();
      ItemRows.find(store, named, Detail.VERSION).values().forEach(found -> found.forEach(meet));
    }
  }

  private static void report(Plan.Verdict verdict, TaskOutput output) {
    output.findings.count(Count.SCANNED);
    if (verdict instanceof Plan.Embed embed) {
      output.add(Element.of(embed.task().item(), embed.reason()));
    } else if (verdict instanceof Plan.FailedBefore known) {
      output.findings.failedBefore.add(known.failure());
    } else {
      output.findings.count(Count.UNCHANGED);
    }
  }

  /**
   * Gives the plan the rows that have a file, and passes the others on, which may be any number.
   */
  private static final class RowSorter {
    final Plan plan;
    private final Roots source;
    private final TreeSet<String> roots;
    private final Set<String> files;
    private final TaskOutput output;
    private String last = "";

    RowSorter(Roots source, Set<String> files, Plan plan, TaskOutput output) {
      this.source = source;
      this.roots = new TreeSet<>(source.roots());
      this.files = files;
      this.plan = plan;
      this.output = output;
    }

    void meet(String key, @Nullable Version version) {
      String item = Keys.itemOf(key);
      if (files.contains(item)) {
        plan.stored(key, version);
      }
      String root = roots.floor(item);
      if (!item.equals(last)
          && root != null
          && item.startsWith(root)
          && !Versions.isContained(version)
          && source.covers(item)) {
        output.findings.rowsByRoot.merge(root, 1L, Long::sum);
        if (!files.contains(item)) {
          output.add(Element.of(Element.Kind.MISSING, item));
        }
      }
      last = item;
    }
  }
}
