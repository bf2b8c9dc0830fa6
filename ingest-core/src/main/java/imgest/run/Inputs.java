package imgest.run;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.api.settings.Message;
import imgest.api.settings.Setting;
import imgest.row.Schema;
import imgest.settings.Configuration;
import imgest.source.FileKinds;
import imgest.source.Roots;
import imgest.source.Source;
import imgest.source.Storage;
import imgest.source.StoredColumns;
import imgest.source.archive.ArchiveSource;
import imgest.source.archive.SidecarColumns;
import imgest.source.table.TableFiles;
import imgest.source.table.TableSource;
import imgest.state.ArchiveNotes;
import imgest.state.RunState;
import imgest.state.StateFolder;
import imgest.store.RowReader;
import imgest.store.StoreLocation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the source of a run from what its user named: tables, or else folders, files and URLs. */
public record Inputs(Configuration settings, @Nullable StoreLocation store, Storage storage) {
  /** Reads as much as it takes to know the columns that the run will set. */
  public Source source(List<Location> roots, RunOptions options, StateFolder state) {
    try {
      if (TableFiles.areTables(roots, options)) {
        return TableSource.of(
            roots, options, storedColumns(), settings.pathMap(), storage, settings.listener());
      }
      Roots files = Roots.of(roots, options, settings.pathMap(), storage).existing();
      return options.takesArchives()
              || roots.stream().anyMatch(root -> FileKinds.isArchive(root.toString()))
          ? withArchives(files, options, RunState.readOnly(state, options.shard()).archives())
          : files;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ImgestException(ErrorCode.INTERRUPTED, "The run was interrupted. Run it again.", e);
    }
  }

  private Source withArchives(Roots files, RunOptions options, ArchiveNotes notes)
      throws InterruptedException {
    SidecarColumns columns =
        ArchiveSource.survey(
            options.takesArchives() ? files : files.namedOnly(),
            options,
            storage,
            notes.columns(),
            archive ->
                notes
                    .get(archive.file().key())
                    .filter(note -> note.reading().equals(archive.reading()))
                    .isPresent(),
            storedColumns());

    StoredColumns.reportNoRoom(
        new Schema(columns.found()).without(columns.schema()).names(), settings.listener());
    return new ArchiveSource(files, options, columns, storage);
  }

  private StoredColumns storedColumns() {
    try (RowReader rows = store == null ? null : store.openForReading().orElse(null)) {
      return store == null || rows == null
          ? StoredColumns.NEW
          : new StoredColumns(rows.schema(), rows.keyColumn(), store.takesNewColumns());
    }
  }

  /** Refuses options that would do nothing with these inputs. */
  static void requireConsistent(List<Location> roots, RunOptions options) {
    boolean tables = TableFiles.areTables(roots, options);
    for (Setting<?> setting :
        tables
            ? List.of(Setting.INCLUDE, Setting.EXCLUDE)
            : List.of(Setting.ID_COLUMN, Setting.COLUMNS)) {
      if (options.settings().find(setting).isPresent()) {
        throw tables
            ? ImgestException.invalid(
                "Cannot use %s with a table: it chooses files. %s.",
                setting, Message.leaveOut(setting))
            : ImgestException.invalid(
                "Cannot use %s without %s. Name the column of the pictures.",
                setting, Setting.IMAGE_COLUMN);
      }
    }
    if (tables && options.listed().isPresent()) {
      throw ImgestException.invalid(
          "Cannot use %s with --from, which takes a list of paths. Name the table itself.",
          Setting.IMAGE_COLUMN);
    }
  }
}
