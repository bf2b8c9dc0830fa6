package imgest.transfer;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.MetadataColumn;
import imgest.api.Shard;
import imgest.api.StoreInfo;
import imgest.api.TransferOptions;
import imgest.api.TransferReport;
import imgest.api.VectorSpace;
import imgest.model.Model;
import imgest.row.Schema;
import imgest.settings.Configuration;
import imgest.source.StoredColumns;
import imgest.space.StoreModel;
import imgest.state.RunState;
import imgest.state.StateFolder;
import imgest.store.RowReader;
import imgest.store.StoreLocation;
import imgest.store.WritableStore;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** The store that a copy or an import fills. Nothing is made or written until all checks pass. */
public record TransferTarget(Configuration settings, StoreLocation location, StoreModel model) {
  /** Copies the rows of another store, which has its own settings and model. */
  public TransferReport copy(
      RowReader store, Configuration itsSettings, StoreModel itsModel, TransferOptions options) {
    StoreInfo info = store.info();
    if (info.location().equals(location.name())) {
      throw ImgestException.invalid(
          "Cannot copy %s to itself. Name another store as the target.", location.name());
    }
    if (info.space() == null && store.count() == 0) {
      // There is no model to make a store for.
      return nothingWritten();
    }
    List<RunState> notes = RunState.ofAllShards(itsSettings.stateOf(info.location()));
    return fill(new StoreRowSource(store, store.schema(), notes), itsModel.spaceOf(store), options);
  }

  /** Loads the rows of a file, which must be of this store's model. */
  public TransferReport load(Path file, TransferOptions options) {
    ImportFormat format = ImportFormat.of(file);
    Model chosen;
    Schema columns;
    try (RowReader store = location.openForReading().orElse(null)) {
      chosen = model.check(Optional.ofNullable(store).map(RowReader::info));
      columns = store == null ? Schema.NONE : store.schema();
    }
    settings.listener().notice("Checking " + file);
    FileRowSource rows = new FileRowSource(file, format, chosen.dimension(), columns, options);
    if (rows.count() == 0) {
      settings.listener().warning(file + " holds no rows");
      return nothingWritten();
    }
    return fill(rows, model.spaceOf(rows.name(), rows::rows, chosen), options);
  }

  private TransferReport nothingWritten() {
    return new TransferReport(location.name(), 0, 0, 0, 0, 0, 0, false);
  }

  private TransferReport fill(RowSource source, VectorSpace space, TransferOptions options) {
    Schema carried = carried(source, options);
    StateFolder folder = settings.stateOf(location.name());
    try (RunState state = RunState.locked(folder, Shard.WHOLE)) {
      int width;
      try (RowReader existing = location.openForReading().orElse(null)) {
        width = model.admit(space, source::rows, Optional.ofNullable(existing));
        if (existing != null) {
          requireColumns(existing, source, carried);
        }
        state.load(existing != null);
      }
      location.requireReachable();
      try (WritableStore store =
          location
              .openForWriting(carried)
              .orElseGet(() -> location.create(space, width, carried))) {
        if (store.info().space() == null) {
          state.claim(space, store.info());
          folder.rememberModel(space.model());
        } else {
          // Another process may have made the store meanwhile.
          model.admit(space, source::rows, Optional.of(store));
        }
        return new Transfer(source, carried, space.dimension(), store, state, settings, options)
            .run();
      }
    }
  }

  /** Returns the source's own columns, less those that the user drops. */
  private static Schema carried(RowSource source, TransferOptions options) {
    List<String> lost =
        source.unreadableColumns().stream().filter(name -> !options.drops(name)).toList();
    if (!lost.isEmpty()) {
      throw wouldLose(source, lost, "imgest cannot carry their types. Convert them to text");
    }
    Schema carried =
        new Schema(
            source.schema().carried().columns().stream()
                .filter(
                    column ->
                        Schema.OWN.columns().contains(column) || !options.drops(column.name()))
                .toList());
    carried.without(Schema.OWN.carried()).requireFreeNames();
    return carried;
  }

  /** An embedded store takes new columns, but a table is never altered. */
  private void requireColumns(RowReader table, RowSource source, Schema carried) {
    List<String> lacking =
        carried.without(Schema.OWN).without(table.schema()).names().stream()
            .filter(name -> !name.equalsIgnoreCase(table.keyColumn()))
            .toList();
    if (!lacking.isEmpty() && !location.takesNewColumns()) {
      throw wouldLose(
          source,
          lacking,
          location.name() + " lacks them, and imgest never alters a table. Add them there");
    }
    StoredColumns.reportNoText(
        carried, table.schema(), location.takesNewColumns(), settings.listener());
    List<String> standard = source.schema().without(carried).without(table.schema()).names();
    if (standard.stream().anyMatch(name -> Schema.STANDARD.column(name).isPresent())) {
      settings
          .listener()
          .notice(
              "%s has no columns for %s.%s"
                  .formatted(
                      location.name(),
                      String.join(", ", standard),
                      table.schema().has(MetadataColumn.FILE_SIZE)
                          ? ""
                          : " Sizes, times and hashes go to the state folder."));
    }
  }

  private static ImgestException wouldLose(RowSource source, List<String> columns, String why) {
    return new ImgestException(
        ErrorCode.STORE_REFUSED,
        "Cannot take the columns (%s) of %s: %s, or leave them behind with --drop-columns %s."
            .formatted(String.join(", ", columns), source.name(), why, String.join(",", columns)));
  }
}
