package imgest.source.archive;

import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.api.RunReport.Skipped;
import imgest.row.Column;
import imgest.row.Item;
import imgest.row.Schema;
import imgest.source.FileKinds;
import imgest.source.ForwardingSource;
import imgest.source.Locations;
import imgest.source.Source;
import imgest.source.Storage;
import imgest.source.StoredColumns;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/** A source whose archives stand for the pictures in them. */
public final class ArchiveSource extends ForwardingSource {
  private static final int SURVEYED_ARCHIVES = 8;
  private static final int SURVEYED_MEMBERS = 300;

  private final RunOptions options;
  private final SidecarColumns columns;
  private final Storage storage;

  public ArchiveSource(Source files, RunOptions options, SidecarColumns columns, Storage storage) {
    super(files);
    this.options = options;
    this.columns = columns;
    this.storage = storage;
  }

  /**
   * Learns the columns of sidecars, which a store must know before its first row is written.
   *
   * @param known the columns that earlier surveys found
   * @param unchanged says which archives need not be looked into
   */
  public static SidecarColumns survey(
      Source files,
      RunOptions options,
      Storage storage,
      List<Column> known,
      Predicate<Archive> unchanged,
      StoredColumns store)
      throws InterruptedException {
    Source plain =
        new ArchiveSource(files, options, new SidecarColumns(Schema.NONE, List.of()), storage);
    List<Archive> some = new ArrayList<>();
    AtomicBoolean any = new AtomicBoolean();
    files.scan(
        file ->
            plain
                .asArchive(file)
                .ifPresent(
                    archive -> {
                      any.set(true);
                      if (some.size() < SURVEYED_ARCHIVES && !unchanged.test(archive)) {
                        some.add(archive);
                      }
                    }));
    SidecarColumns.Survey survey = new SidecarColumns.Survey(known);
    some.forEach(archive -> examine(archive, survey));
    if (any.get()) {
      return survey.within(store);
    }
    // Without an archive, the store gains no column for sidecars, and misses none.
    Schema had = survey.within(new StoredColumns(store.schema(), store.key(), false)).schema();
    return new SidecarColumns(had, had.columns());
  }

  private static void examine(Archive archive, SidecarColumns.Survey survey) {
    try (MemberStream members = archive.open()) {
      for (int left = SURVEYED_MEMBERS; left > 0; left--) {
        String name = members.next();
        if (name == null) {
          return;
        }
        if (archive.kindOf(name).equals(Optional.of(Skipped.SIDECAR))) {
          SampleReader.sidecar(members).ifPresent(content -> survey.examine(name, content));
        }
      }
    } catch (IOException | ImgestException e) {
      // The run meets the fault too, and reports it.
    }
  }

  public SidecarColumns columns() {
    return columns;
  }

  @Override
  public Schema carried() {
    return columns.schema().with(new Schema(List.of(Column.ITEM_VERSION))).with(super.carried());
  }

  @Override
  public Optional<Archive> asArchive(Item file) {
    return FileKinds.isArchive(file.key()) && !Location.OnWeb.isAddress(describe(file.key()))
        ? Optional.of(
            new Archive(file, Locations.of(describe(file.key())), options, columns, storage))
        : Optional.empty();
  }
}
