package imgest.run;

import static imgest.io.Jackson.JSON;

import com.fasterxml.jackson.databind.node.ObjectNode;
import imgest.api.MetadataColumn;
import imgest.api.RunOptions;
import imgest.api.RunReport;
import imgest.api.StoreInfo;
import imgest.export.Export;
import imgest.export.ExportTarget;
import imgest.export.ReportFile;
import imgest.row.Row;
import imgest.source.Storage;
import imgest.state.Tally;
import imgest.store.VectorStore;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The export of the rows that one run writes, if it was asked for. */
public final class RunExport implements AutoCloseable {
  private final String runId;
  private final boolean evenIfEmpty;
  private final @Nullable ExportTarget target;
  private @Nullable Export export;

  /** Fails at once if the export could not be written. */
  RunExport(RunOptions options, String runId, Storage storage) {
    this.runId = runId;
    this.evenIfEmpty = !options.origin().isAWorkers();
    this.target = ExportTarget.ofRun(options, runId, storage);
  }

  public void open(StoreInfo store) {
    if (target != null && export == null) {
      export = target.open(store.dimension(), store.columns());
    }
  }

  public void write(Row row) {
    if (export != null) {
      export.write(row);
    }
  }

  /** A run that wrote nothing still leaves an export, since the next step of a job expects one. */
  RunReport finish(Tally tally, Optional<VectorStore> store) {
    if (evenIfEmpty) {
      open(store.map(VectorStore::info).orElse(new StoreInfo("", "", 0, null, MetadataColumn.ALL)));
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
