package imgest.cluster.ingest;

import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.api.StoreInfo;
import imgest.export.Export;
import imgest.export.ExportTarget;
import imgest.export.SharedFolder;
import imgest.row.Column;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.source.Locations;
import imgest.source.Storage;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A distributed run's export. Tasks write a folder's parts; one file goes through the driver. */
final class JobExport {
  private final @Nullable ExportTarget target;
  private final Storage storage;
  private final Schema carried;
  private Iterable<Row> rows = List.of();
  private int parts;

  /** Fails at once if it could not be written. */
  JobExport(RunOptions options, String runId, Storage storage, Schema carried) {
    this.carried = carried;
    this.storage = storage;
    this.target = ExportTarget.ofRun(options, runId, storage);
  }

  /**
   * Returns the columns that a job fills: the standard ones that a store has, and its items' own.
   */
  Schema columns(StoreInfo store) {
    return new Schema(store.columns().stream().map(Column::of).toList()).with(carried);
  }

  boolean isOneFile() {
    return target != null && ExportTarget.isFile(target.location());
  }

  /** Returns the folder that so many tasks each write a part to, or an empty text. */
  String shareAmong(int tasks) {
    if (target == null || isOneFile()) {
      return "";
    }
    parts = tasks;
    return Locations.text(target.location());
  }

  /** They are read only for one file. */
  void take(Iterable<Row> embedded) {
    rows = embedded;
  }

  @Nullable Location finish(Optional<StoreInfo> store, String report) {
    if (target == null) {
      return null;
    }
    if (parts > 0) {
      new SharedFolder(target.location(), storage).finish(parts, report);
      return target.location();
    }
    try (Export export =
        target.open(
            store.map(StoreInfo::dimension).orElse(0),
            store.map(this::columns).orElse(Schema.STANDARD))) {
      rows.forEach(export::write);
      export.attachReport(report);
      return export.commit();
    }
  }
}
