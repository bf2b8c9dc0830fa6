package imgest.cluster.ingest;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.MetadataColumn;
import imgest.api.RunOptions;
import imgest.api.RunReport;
import imgest.api.RunReport.Count;
import imgest.api.StoreInfo;
import imgest.cluster.JobStopped;
import imgest.plan.OtherNames;
import imgest.plan.PathSet;
import imgest.plan.RunContext;
import imgest.row.Row;
import imgest.run.Coordination;
import imgest.source.Roots;
import imgest.store.ItemRows;
import imgest.store.StoreRecord;
import imgest.store.WritableStore;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Takes an ingest through its stages. It holds counts, samples and failures, but of a job over
 * loose files never all paths.
 */
final class IngestDriver {
  /** A lost executor costs at most this many files a core. */
  private static final int FILES_A_TASK = 5000;

  private static final int FEWEST_FILES_A_TASK = 8;
  private static final int WAVES = 4;
  private static final int ROWS_A_CHECK = 100_000;

  private final Job job;
  private final RunContext context;
  private final RunOptions options;
  private final JobTarget target;
  private final @Nullable IcebergTarget iceberg;
  private final JobExport export;
  private final Datasets datasets;
  private final Listener listener;
  private final Coordination run;

  IngestDriver(Job job, RunContext context, JobTarget target, JobExport export, Datasets datasets) {
    this.job = job;
    this.context = context;
    this.options = context.options();
    this.target = target;
    this.iceberg = target.iceberg;
    this.export = export;
    this.datasets = datasets;
    this.listener = context.listener();
    this.run = new Coordination(context, job.runId());
  }

  RunReport run() {
    checkSpeculation();
    try {
      if (context.source() instanceof Roots files) {
        runOverFiles(files);
      } else {
        runOverContainers();
      }
      if (target.existing().orElse(null) instanceof WritableStore store && !options.dryRun()) {
        store.compact(listener, options.stopWhen());
      }
    } catch (JobStopped e) {
      if (options.export() != null) {
        listener.warning("The export is incomplete, and has no report.");
      }
      run.stopped();
      return run.report(null);
    }
    return run.report(export.finish(target.info(), run.reportJson()));
  }

  private void runOverFiles(Roots source) {
    PlanningStages stages = new PlanningStages(job, datasets, this::hear);
    PlanningStages.Result listed = stages.list(source);
    PlanningStages.Result compared =
        stages.compare(listed, stored(stages, source), target.state.defects(options));
    TaskFindings scan = listed.findings();
    long missing = compared.findings().items(Element.Kind.MISSING);
    run.scanned(
        compared.findings().rowsByRoot.keySet(),
        scan.witnesses,
        scan.emptyFolders,
        scan.danglingLinks,
        datasets.missing(compared.items(), missing));
    long files = compared.findings().items(Element.Kind.FILE);
    if (options.dryRun()) {
      datasets.stream(compared.items(), Element.Kind.FILE)
          .forEach(file -> listener.planned(file.key(), file.remark()));
      run.add(Map.of(Count.PLANNED, files), Map.of(), Map.of());
    } else if (files > 0) {
      Routing routing =
          Routing.byHash(datasets.tasks(files, FILES_A_TASK, FEWEST_FILES_A_TASK, WAVES));
      run.advance(files, 0);
      embed(
          datasets.route(datasets.select(compared.items(), Element.Kind.FILE), routing),
          routing.partitions(),
          task -> {});
    }
    prune(stages, source, compared, missing);
  }

  private void runOverContainers() {
    ContainerPlan plan =
        new ContainerPlan(context, target::existing, WAVES * datasets.engine().parallelism());
    List<Element> work = plan.plan();
    if (!work.isEmpty()) {
      run.advance(plan.looseFiles(), 0);
      embed(
          datasets.engine().shuffle(datasets.of(work, plan.partitions()), plan.partitions()),
          plan.partitions(),
          task -> {
            plan.hear(task);
            run.advance(
                task.counts.getOrDefault(Count.SCANNED, 0L)
                    - task.counts.getOrDefault(Count.UNCHANGED, 0L),
                0);
          });
    }
    plan.conclude(target.existing()).ifPresent(gone -> run.delete(gone, target.writable()));
  }

  private void checkSpeculation() {
    if (target.existing().orElse(null) instanceof WritableStore store
        && store.keepsDuplicates()
        && datasets
            .engine()
            .setting("spark.speculation")
            .filter(value -> Boolean.parseBoolean(value.strip()))
            .isPresent()) {
      throw new ImgestException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot write to %s with speculation: on a DUPLICATE KEY table, two attempts at once delete each other's rows. Set spark.speculation=false."
              .formatted(store.info().location()));
    }
  }

  private Optional<PlanningStages.Result> stored(PlanningStages stages, Roots source) {
    Optional<StoreInfo> table = target.info();
    if (table.isEmpty()) {
      return Optional.of(new PlanningStages.Result(datasets.of(List.of(), 1), new TaskFindings()));
    }
    if (!table
            .get()
            .columns()
            .containsAll(List.of(MetadataColumn.FILE_SIZE, MetadataColumn.FILE_MTIME_MS))
        && !options.skipExisting()) {
      listener.warning(
          "The table records no sizes and times, so files that have a row are embedded again."
              + " --skip-existing leaves them.");
    }
    return Optional.ofNullable(iceberg).map(target -> stages.selectRows(target.stored(), source));
  }

  private void hear(TaskFindings task) {
    run.add(task.counts, task.skipped, task.seconds);
    run.addOutages(task.outages);
    task.unreadable.forEach(run::unreadable);
    task.otherNames.forEach(run::otherName);
    task.failed.forEach(run::failed);
    task.failedBefore.forEach(run::failedBefore);
  }

  private void embed(Object spread, int partitions, Consumer<TaskFindings> alsoHear) {
    StoreRecord record = target.prepare();
    checkSpeculation();
    boolean writesHere = !job.store().isEmpty() && !job.loadsIntoDoris();
    boolean needsRows = writesHere || iceberg != null || export.isOneFile();

    Object embedded =
        datasets.map(
            spread,
            new EmbedStep(
                job,
                record.toFields(),
                target.info().map(export::columns).orElseThrow(),
                Containers.of(context.source()),
                export.shareAmong(partitions),
                needsRows));
    Object results = needsRows ? datasets.engine().keep(embedded) : embedded;
    if (!job.loadsIntoDoris() && needsRows) {
      listener.notice("The rows are written at the end, so a job that is stopped keeps none");
    }
    // A row counts only once it is stored.
    Map<Count, Long> unwritten = new EnumMap<>(Count.class);
    datasets.run(
        results,
        task -> {
          alsoHear.accept(task);
          long done =
              task.failed.size()
                  + task.counts.getOrDefault(Count.EMBEDDED, 0L)
                  + task.counts.getOrDefault(Count.REUSED, 0L)
                  + task.counts.getOrDefault(Count.UPDATED, 0L);
          if (!job.loadsIntoDoris()) {
            task.counts.forEach((count, rows) -> unwritten.merge(count, rows, Long::sum));
            task.counts.clear();
          }
          hear(task);
          run.advance(0, done);
        });
    Iterable<Row> rows =
        () ->
            IngestExecutor.mapped(
                datasets.stream(results, Element.Kind.ROW).iterator(), Element::row);
    export.take(rows);
    if (iceberg != null) {
      iceberg.upsert(datasets.select(results, Element.Kind.ROW));
    } else if (writesHere) {
      WritableStore store = target.writable();
      ItemRows.inBatches(rows, 1, items -> items.forEach(store::replace));
      store.flush();
    } else if (job.loadsIntoDoris() && target.writable().keepsDuplicates()) {
      long repaired =
          datasets
              .run(datasets.map(spread, new RemoveDoublesStep(job)), task -> {})
              .items(Element.Kind.ROW);
      if (repaired > 0) {
        listener.notice(
            "Repaired " + repaired + " paths that a retried task had left with several rows");
      }
    }
    run.add(unwritten, Map.of(), Map.of());
  }

  /** Returns the missing rows that may be deleted. Call it after the writes. */
  private Object confirmGone(PlanningStages stages, Roots source, Object compared, long missing) {
    OtherNames names = run.otherNames();
    Object rows = datasets.select(compared, Element.Kind.MISSING);
    long count = missing;
    if (iceberg != null && options.prune() && missing > 0 && !names.isEmpty()) {
      PlanningStages.Result stored = stages.selectRows(iceberg.stored(), source);
      rows = datasets.engine().union(rows, stored.items());
      count += stored.findings().items(Element.Kind.STORED);
    }
    Routing routing = Routing.byHash(datasets.tasks(count, ROWS_A_CHECK, FEWEST_FILES_A_TASK, 1));
    Object routed =
        datasets
            .engine()
            .shuffle(
                datasets.map(rows, new ConfirmGoneStep.ByScannedName(routing, names)),
                routing.partitions());
    return datasets.engine().keep(datasets.map(routed, new ConfirmGoneStep(job, names)));
  }

  private void prune(
      PlanningStages stages, Roots source, PlanningStages.Result compared, long missing) {
    Object gone = confirmGone(stages, source, compared.items(), missing);
    long rows = compared.findings().rowsByRoot.values().stream().mapToLong(count -> count).sum();
    Optional<PathSet> doomed =
        run.conclude(
            missing,
            () ->
                datasets.missing(gone, datasets.run(gone, task -> {}).items(Element.Kind.MISSING)),
            rows,
            target.existing());
    if (doomed.isPresent() && iceberg != null) {
      iceberg.delete(datasets.select(gone, Element.Kind.MISSING));
      run.deleted(doomed.get().size());
    } else if (doomed.isPresent()) {
      run.delete(doomed.get(), target.writable());
    }
  }
}
