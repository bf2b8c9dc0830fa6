package imgest.cluster.ingest;

import imgest.api.Location;
import imgest.cluster.JobStopped;
import imgest.source.Locations;
import imgest.source.Roots;
import imgest.state.KnownFailure;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The first half of an ingest: lists the roots, and compares them with the table. */
record PlanningStages(Job job, Datasets datasets, Consumer<TaskFindings> listener) {
  private static final int FOLDERS_A_TASK = 1000;
  private static final int FILES_A_TASK = 200_000;
  private static final int FEWEST_FILES_A_TASK = 100;

  /** A dataset, and what its tasks found. */
  record Result(Object items, TaskFindings findings) {}

  /** Lists in the order of a whole scan: a folder behind a link waits until no other is left. */
  Result list(Roots roots) {
    try {
      TaskFindings all = new TaskFindings();
      List<Element> named = new ArrayList<>();
      ListStep.scan(roots.namedOnly(), List.of(), Element.NAMED, named::add, all);
      listener.accept(all);
      all.items.put(Element.Kind.FILE, (long) named.size());
      Object files = datasets.of(named, named.size() / FOLDERS_A_TASK);
      for (List<Location> starts = roots.scanned(); !starts.isEmpty(); ) {
        files = datasets.engine().union(files, listBelow(starts, all));
        TaskFindings naming = new TaskFindings();
        starts = ListStep.claim(roots, all.linkedFolders, naming);
        all.linkedFolders.clear();
        listener.accept(naming);
      }
      return new Result(files, all);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new JobStopped();
    }
  }

  /** Returns the files below some folders, as far as no link is in the way. */
  private Object listBelow(List<Location> starts, TaskFindings all) {
    Object folders =
        datasets.of(
            starts.stream()
                .map(start -> Element.of(Element.Kind.FOLDER, Locations.text(start)))
                .toList(),
            datasets.tasks(starts.size(), FOLDERS_A_TASK, 1, 2));
    Object files = null;
    long count;
    do {
      Object level = datasets.engine().keep(datasets.map(folders, new ListStep(job)));
      TaskFindings found = datasets.run(level, listener);
      all.add(found);
      Object own = datasets.select(level, Element.Kind.FILE);
      files = files == null ? own : datasets.engine().union(files, own);
      count = found.items(Element.Kind.FOLDER);
      folders =
          datasets.route(
              datasets.select(level, Element.Kind.FOLDER),
              Routing.byHash(datasets.tasks(count, FOLDERS_A_TASK, 1, 2)));
    } while (count > 0);
    return files;
  }

  /** Narrows a table's rows to those of this run. */
  Result selectRows(Object rows, Roots roots) {
    Object kept =
        datasets
            .engine()
            .keep(datasets.map(rows, new SelectRowsStep(job, new HashSet<>(roots.namedItems()))));
    return new Result(datasets.select(kept, Element.Kind.STORED), datasets.run(kept, listener));
  }

  /**
   * Each task reads its own range of keys from the store, unless the rows are given as a dataset.
   */
  Result compare(Result listed, Optional<Result> stored, Map<String, KnownFailure> defects) {
    long items =
        listed.findings().items(Element.Kind.FILE)
            + stored.map(rows -> rows.findings().items(Element.Kind.STORED)).orElse(0L);
    long tasks = datasets.tasks(items, FILES_A_TASK, FEWEST_FILES_A_TASK, 1);
    Routing routing =
        stored.isPresent()
            ? Routing.byHash(tasks)
            : Routing.byRange(tasks, listed.findings().sample);
    Object both =
        stored
            .map(rows -> datasets.engine().union(listed.items(), rows.items()))
            .orElse(listed.items());
    PlanStep step = new PlanStep(job, stored.isPresent() ? null : routing, defects);
    Object compared = datasets.engine().keep(datasets.map(datasets.route(both, routing), step));
    return new Result(compared, datasets.run(compared, listener));
  }
}
