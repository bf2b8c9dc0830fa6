package imgest.run;

import static imgest.io.Jackson.JSON;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import imgest.api.RunOptions;
import imgest.api.RunReport;
import imgest.export.Export;
import imgest.export.ExportTarget;
import imgest.export.ReportFile;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.source.Storage;
import imgest.state.Tally;
import imgest.store.RowReader;
import imgest.store.RowSink;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The export of the rows that one run writes, if it was asked for. */
final class RunExport implements AutoCloseable {
  private final String runId;
  private final Schema carried;
  private final boolean evenIfEmpty;
  private final @Nullable ExportTarget target;
  private @Nullable Export export;

  /** Fails at once if the export could not be written. */
  RunExport(RunOptions options, String runId, Storage storage, Schema carried) {
    this.carried = carried;
    this.runId = runId;
    this.evenIfEmpty = !options.origin().isAWorkers();
    this.target = ExportTarget.ofRun(options, runId, storage);
  }

  /** The export has the columns that the run fills, and not the table's others. */
  private void open(int width, Schema stored) {
    if (target != null && export == null) {
      export = target.open(width, stored.without(stored.carried()).with(carried));
    }
  }

  void write(Row row, RowSink store) {
    if (target != null) {
      open(store.width(), store.schema());
      requireNonNull(export).write(row);
    }
  }

  /** A run that wrote nothing still leaves an export, since the next step of a job expects one. */
  RunReport finish(Tally tally, Optional<RowReader> store) {
    if (evenIfEmpty) {
      open(
          store.map(rows -> rows.info().dimension()).orElse(0),
          store.map(RowReader::schema).orElse(Schema.STANDARD));
    }
    Export open = export;
    if (open == null) {
      return tally.report(runId, null);
    }
    open.attachReport(json(tally.report(runId, null)));
    return tally.report(runId, tally.timed(RunReport.Stage.EXPORT, open::commit));
  }

  static String json(RunReport report) {
    ObjectNode fields = JSON.valueToTree(report.summary());
    fields.set("failures", JSON.valueToTree(report.failures()));
    return ReportFile.text(fields);
  }

  @Override
  public void close() {
    if (export != null) {
      export.close();
    }
  }
}
