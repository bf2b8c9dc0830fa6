package imgest.cluster.ingest;

import imgest.api.Listener;
import imgest.api.RunOptions;
import imgest.api.RunReport;
import imgest.api.RunReport.Count;
import imgest.embed.Destination;
import imgest.embed.Embedder;
import imgest.export.Export;
import imgest.export.SharedFolder;
import imgest.model.Encoder;
import imgest.plan.RunContext;
import imgest.plan.Work;
import imgest.row.Item;
import imgest.row.Keys;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.source.Locations;
import imgest.state.RunState;
import imgest.state.Tally;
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
 * hashes.
 *
 * @param record the store's width and vector space, as the driver found them
 * @param exportFolder where the task writes its part, or empty
 * @param givesRows whether a later stage needs the rows
 */
record EmbedStep(
    Job job, Map<String, String> record, Schema columns, String exportFolder, boolean givesRows)
    implements PartitionStep {
  @Override
  public Iterator<Element> apply(Iterator<Element> elements, PartitionStep.Task task) {
    IngestExecutor executor = task.executor(job);
    // Sorted, so that neighbours on a disk are read together.
    List<Item> files =
        PartitionStep.all(elements).stream()
            .map(Element::item)
            .sorted(Comparator.comparing(Item::key))
            .toList();
    StoreRecord table = StoreRecord.fromFields(record, job.store());
    return TaskOutput.of(
        task,
        output -> {
          RunOptions options = executor.options.copy().stopWhen(task.ended());
          try (Export part = openPart(executor, task.partition(), table.dimension());
              RunState state = executor.newState();
              WritableStore store = job.loadsIntoDoris() ? executor.openTable(table) : null) {
            Consumer<Row> taker =
                row -> {
                  Optional.ofNullable(part).ifPresent(export -> export.write(row));
                  if (givesRows) {
                    output.add(Element.of(row));
                  }
                };
            RowSink sink =
                store == null
                    ? new TaskSink(
                        table.dimension(), columns, job.store().isEmpty() && givesRows, taker)
                    : new TeeSink(store, taker);
            RunContext run =
                new RunContext(executor.roots, options, state, new Tally(), Listener.SILENT);
            Destination destination =
                new TaskDestination(
                    Optional.ofNullable(store), () -> executor.encoder(table), sink);
            Work work =
                queue -> {
                  for (Item file : files) {
                    queue.put(new imgest.plan.Task(file, false));
                  }
                };
            if (!new Embedder(run, destination, executor.cores).embed(work)
                || task.ended().getAsBoolean()) {
              throw TaskOutput.stopped();
            }
            RunReport report = run.tally().report(job.runId(), null);
            Stream.of(Count.EMBEDDED, Count.REUSED, Count.ROWS)
                .forEach(count -> output.findings.counts.put(count, report.count(count)));
            output.findings.seconds.putAll(report.stageSeconds());
            output.findings.failed.addAll(state.failures());
            Optional.ofNullable(part).ifPresent(Export::commit);
          }
        });
  }

  private @Nullable Export openPart(IngestExecutor executor, int partition, int width) {
    return exportFolder.isEmpty()
        ? null
        : new SharedFolder(Locations.of(exportFolder), executor.storage)
            .part(partition)
            .open(width, columns);
  }

  private record TaskDestination(
      Optional<WritableStore> existing, Supplier<Encoder> model, RowSink sink)
      implements Destination {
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
