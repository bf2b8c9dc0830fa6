package imgest.cluster;

import imgest.api.MetadataColumn;
import imgest.api.RunOptions;
import imgest.api.RunReport;
import imgest.api.RunReport.Count;
import imgest.export.Export;
import imgest.export.SharedFolder;
import imgest.row.Item;
import imgest.row.Row;
import imgest.run.Ingestion;
import imgest.source.FoundFiles;
import imgest.source.Locations;
import imgest.source.Source;
import imgest.state.RunRecorder;
import imgest.store.StoreRecord;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Runs the pipeline over one partition's files.
 *
 * @param record the store's width and vector space, as the driver found them
 * @param exportFolder where the task writes its part, or empty
 * @param givesRows whether a later stage needs the rows
 */
record EmbedStep(
    Job job,
    Map<String, String> record,
    List<MetadataColumn> columns,
    String exportFolder,
    boolean givesRows)
    implements PartitionStep {
  @Override
  public Iterator<Element> apply(Iterator<Element> items, Task task) {
    Executor executor = task.executor(job);
    // Sorted, so that neighbours on a disk are read together.
    List<Item> files =
        PartitionStep.all(items).stream()
            .map(Element::file)
            .sorted(Comparator.comparing(Item::path))
            .toList();
    return TaskOutput.of(
        task,
        output -> {
          try (Export part = openPart(executor, task.partition())) {
            RunOptions options =
                executor
                    .options
                    .copy()
                    .prune(false)
                    .stopWhen(task.ended())
                    .written(
                        written -> {
                          Row row = (Row) written;
                          Optional.ofNullable(part).ifPresent(export -> export.write(row));
                          if (givesRows) {
                            output.add(Element.of(row));
                          }
                        });
            executor.withIngestion(
                record,
                ingestion ->
                    run(ingestion, new Planned(executor.roots, files), options, output.findings));
            if (task.ended().getAsBoolean()) {
              throw TaskOutput.stopped();
            }
            Optional.ofNullable(part).ifPresent(Export::commit);
          }
        });
  }

  private @Nullable Export openPart(Executor executor, int partition) {
    return exportFolder.isEmpty()
        ? null
        : new SharedFolder(Locations.of(exportFolder), executor.storage())
            .part(partition)
            .open(StoreRecord.fromFields(record, job.store()).dimension(), columns);
  }

  private static RunReport run(
      Ingestion ingestion, Source files, RunOptions options, Findings findings) {
    RunReport report = ingestion.run(files, options, RunRecorder.unrecorded());
    List.of(Count.EMBEDDED, Count.REUSED)
        .forEach(count -> findings.counts.put(count, report.count(count)));
    findings.seconds.putAll(report.stageSeconds());
    findings.failed.addAll(ingestion.state().failures());
    return report;
  }

  /**
   * Each needs a row, whatever the store has. A task that is run again must give all its rows, and
   * takes the first attempt's vectors by their hashes.
   */
  private static final class Planned extends FoundFiles {
    Planned(Source source, List<Item> files) {
      super(source, files);
    }

    @Override
    public Collection<String> namedFiles() {
      return List.of();
    }
  }
}
