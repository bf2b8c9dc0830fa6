package imgest.workflow;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import imgest.Imgest;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.dataset.StoredRows;
import imgest.export.Export;
import imgest.export.ExportTarget;
import imgest.export.ReportFile;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.source.FileKinds;
import imgest.source.Storage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Exports the rows of all the files that the ingest was given. Were it only the new ones, a
 * scheduler's retry of the ingest would leave the first try's rows out.
 */
final class ExportOperator implements Operator {
  private static final String NAME = "data_exporter";
  private static final int BATCH = 500;

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Parameter> parameters() {
    return List.of(Parameter.required("export_path"), Parameter.flag("overwrite"));
  }

  @Override
  public Optional<String> follows() {
    return Optional.of(IngestOperator.NAME);
  }

  @Override
  public void checkBeforehand(StepArguments arguments, WorkflowHost host) {
    try (Storage storage = host.builder().storage()) {
      target(arguments, host, storage, "run");
    }
  }

  private static ExportTarget target(
      StepArguments arguments, WorkflowHost host, Storage storage, String runId) {
    Location path = arguments.location("export_path", host);
    // A run's subfolder can hold only an earlier try of this very step.
    boolean replace = arguments.flag("overwrite") || !ExportTarget.isFile(path);
    return ExportTarget.of(path, ExportTarget.IfExists.replacing(replace), storage).forRun(runId);
  }

  @Override
  public Result run(
      StepArguments arguments, @Nullable Manifest input, Path output, WorkflowHost host) {
    Manifest ingested = requireNonNull(input);
    JsonNode report = ingested.field("report");
    try (Storage storage = host.builder().storage();
        Imgest imgest = host.builder().store(ingested.field("store").asText()).open();
        Export export =
            open(
                target(arguments, host, storage, report.path("run_id").asText()), imgest, report)) {
      Consumer<Row> write =
          row -> {
            if (host.isStopping()) {
              throw new ImgestException(
                  ErrorCode.INTERRUPTED, "The export was stopped. Run it again.");
            }
            export.write(row);
          };
      if (report.path("scanned").asLong() > 0) {
        copy(ingested, imgest.storedRows(), write);
      }
      export.attachReport(ReportFile.text(report));
      String path = export.commit().toString();
      Map<String, Object> fields = Map.of("export", path, "rows", export.rows());
      Manifest.write(output, NAME, fields, lines -> {});
      return new Result(fields, "exported %s rows to %s".formatted(export.rows(), path));
    }
  }

  private static void copy(Manifest ingested, StoredRows rows, Consumer<Row> write) {
    Optional<String> table = ingested.optionalText("table");
    if (table.isPresent()) {
      rows.forEachOfTable(table.get(), write);
      return;
    }
    List<String> batch = new ArrayList<>();
    ingested.forEachPath(
        path -> {
          if (FileKinds.isArchive(path)) {
            rows.forEachOfArchive(path, write);
          } else {
            batch.add(path);
          }
          if (batch.size() == BATCH) {
            rows.ofItems(batch).forEach(write);
            batch.clear();
          }
        });
    rows.ofItems(batch).forEach(write);
  }

  /** An ingest of nothing makes no store, and the next step of a job still expects an export. */
  private static Export open(ExportTarget target, Imgest imgest, JsonNode report) {
    if (report.path("scanned").asLong() == 0) {
      return target.open(0, Schema.STANDARD);
    }
    return target.open(imgest.storedRows().info().dimension(), imgest.storedRows().schema());
  }
}
