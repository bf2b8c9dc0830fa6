package imgest.cluster.ingest;

import static java.util.Objects.requireNonNull;

import imgest.api.Listener;
import imgest.api.RunOptions;
import imgest.api.RunReport;
import imgest.api.RunReport.Count;
import imgest.embed.Destination;
import imgest.embed.Embedder;
import imgest.export.Export;
import imgest.export.SharedFolder;
import imgest.model.Encoder;
import imgest.plan.Planner;
import imgest.plan.RunContext;
import imgest.plan.Work;
import imgest.row.Item;
import imgest.row.Keys;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.source.Locations;
import imgest.state.KnownFailure;
import imgest.state.RunState;
import imgest.state.Tally;
import imgest.store.RowReader;
import imgest.store.RowSink;
import imgest.store.StoreRecord;
import imgest.store.TeeSink;
import imgest.store.WritableStore;
import java.time.Duration;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the {@link Embedder} over one partition's files. Each gets rows, whatever the store has: a
 * task that is run again must give all its rows, and takes the first attempt's vectors by their
 * hashes. The items of archives and of tables' parts are first compared with the store.
 *
 * @param record the store's width and vector space, as the driver found them
 * @param exportFolder where the task writes its part, or empty
 * @param givesRows whether a later stage needs the rows
 */
record EmbedStep(
    Job job,
    Map<String, String> record,
    Schema columns,
    Containers containers,
    String exportFolder,
    boolean givesRows)
    implements PartitionStep {
  @Override
  public Iterator<Element> apply(Iterator<Element> elements, PartitionStep.Task task) {
    IngestExecutor executor = task.executor(job);
    List<Element> all = PartitionStep.all(elements);
    StoreRecord table = StoreRecord.fromFields(record, job.store());
    return TaskOutput.of(
        task,
        output -> {
          try (Export part = openPart(executor, task.partition(), table.dimension());
              RunState state = executor.newState();
              RowReader store = openStore(executor, table)) {
            Consumer<Row> taker =
                row -> {
                  Optional.ofNullable(part).ifPresent(export -> export.write(row));
                  if (givesRows) {
                    output.add(Element.of(row));
                  }
                };
            RowSink sink =
                job.loadsIntoDoris()
                    ? new TeeSink((WritableStore) requireNonNull(store), taker)
                    : new TaskSink(
                        table.dimension(),
                        columns,
                        job.store().isEmpty()
                            && givesRows
                            && containers.carried().columns().isEmpty(),
                        taker);
            RunOptions options = executor.options.copy().stopWhen(task.ended());
            RunContext run =
                new RunContext(
                    containers.source(all, executor),
                    options,
                    state,
                    new Tally(),
                    archiveFaults(all, output.findings));
            Destination destination =
                new TaskDestination(
                    Optional.ofNullable(store), () -> executor.encoder(table), sink);
            Planner planner = new Planner(run, () -> Optional.ofNullable(store));
            if (!new Embedder(run, destination, executor.cores).embed(work(all, planner))
                || task.ended().getAsBoolean()) {
              throw TaskOutput.stopped();
            }
            report(run, planner, output.findings);
            Optional.ofNullable(part).ifPresent(Export::commit);
          }
        });
  }

  /**
   * Only the driver writes to an embedded store, and only containers need to be compared with it.
   */
  private @Nullable RowReader openStore(IngestExecutor executor, StoreRecord table) {
    if (job.loadsIntoDoris()) {
      return executor.openTable(table, containers.carried());
    }
    return containers.arePresent() ? executor.location.openForReading().orElse(null) : null;
  }

  private Work work(List<Element> elements, Planner planner) {
    // Sorted, so that neighbours on a disk are read together.
    List<Item> files =
        elements.stream()
            .filter(element -> element.kind() == Element.Kind.FILE)
            .map(Element::item)
            .sorted(Comparator.comparing(Item::key))
            .toList();
    return queue -> {
      for (Item file : files) {
        queue.put(new imgest.plan.Task(file, false));
      }
      if (containers.arePresent()) {
        planner.feed(queue);
      }
    };
  }

  /** Hears of the archives that fail as a whole, which are not among the state's failures. */
  private static Listener archiveFaults(List<Element> elements, TaskFindings findings) {
    List<Item> archives =
        elements.stream()
            .filter(element -> element.kind() == Element.Kind.ARCHIVE)
            .map(Element::item)
            .toList();
    return new Listener() {
      @Override
      public void failed(String path, String reason) {
        archives.stream()
            .filter(file -> file.key().equals(path))
            .forEach(
                file -> findings.failed.add(new KnownFailure(path, file.version(), reason, 0)));
      }
    };
  }

  private void report(RunContext run, Planner planner, TaskFindings findings) {
    RunReport report = run.tally().report(job.runId(), null);
    Stream.of(
            Count.SCANNED,
            Count.EMBEDDED,
            Count.REUSED,
            Count.UPDATED,
            Count.UNCHANGED,
            Count.ROWS,
            Count.PAGES_WITHOUT_TEXT,
            Count.FLAT)
        .forEach(count -> findings.counts.put(count, report.count(count)));
    findings.skipped.putAll(report.skipped());
    findings.seconds.putAll(report.stageSeconds());
    findings.failed.addAll(run.state().failures());
    findings.outages = run.tally().outages();
    findings.archives.putAll(run.state().archives().all());
    findings.ofArchives = planner.findings();
  }

  private @Nullable Export openPart(IngestExecutor executor, int partition, int width) {
    return exportFolder.isEmpty()
        ? null
        : new SharedFolder(Locations.of(exportFolder), executor.storage)
            .part(partition)
            .open(width, columns);
  }

  private record TaskDestination(
      Optional<RowReader> existing, Supplier<Encoder> model, RowSink sink) implements Destination {
    @Override
    public Encoder prepare() {
      return model.get();
    }
  }

  /** Hands the rows on, for the driver or Spark to write. */
  private record TaskSink(int width, Schema schema, boolean oneRowAnItem, Consumer<Row> taker)
      implements RowSink {
    @Override
    public Optional<String> refusal(Row row) {
      return oneRowAnItem && Keys.isPart(row.key())
          ? Optional.of("it has several parts, which need a store")
          : RowSink.super.refusal(row);
    }

    @Override
    public void replace(String item, List<Row> rows) {
      rows.forEach(taker);
    }

    @Override
    public void flush() {}

    @Override
    public Duration flushInterval() {
      return Duration.ofSeconds(1);
    }
  }
}
