package imgest.export;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Location.InBucket;
import imgest.export.ExportTarget.IfExists;
import imgest.row.Schema;
import imgest.source.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A file or folder in a bucket. It is written to a temporary folder, and uploaded when complete.
 *
 * @param format of the file, or null for a folder
 */
record BucketDestination(
    InBucket location, @Nullable FileFormat format, IfExists ifExists, Storage storage)
    implements ExportDestination {
  @Override
  public BucketDestination forRun(String runId) {
    return format == null
        ? new BucketDestination(
            location.resolve(FolderDestination.checkedName(location, runId)),
            null,
            ifExists,
            storage)
        : this;
  }

  /** Names the files, and writes them. */
  private ExportDestination local() {
    return format == null
        ? new FolderDestination(Path.of(""), ifExists, FolderDestination.PART_BYTES)
        : new FileDestination(Path.of(name()), format, ifExists);
  }

  private String name() {
    return location.key().substring(location.key().lastIndexOf('/') + 1);
  }

  private InBucket sibling(String name) {
    String key = location.key();
    return format == null
        ? location.resolve(name)
        : new InBucket(location.bucket(), key.substring(0, key.lastIndexOf('/') + 1) + name);
  }

  @Override
  public String reportName() {
    return local().reportName();
  }

  @Override
  public void checkUsable() {
    explained(
        () -> {
          storage.buckets().requireWritable(sibling(reportName()));
          if (format != null) {
            checkReplaceable(name());
          }
        });
  }

  @Override
  public Staging stage() throws IOException {
    if (format == null) {
      explained(() -> checkReplaceable(PartsRowWriter.partName(0)));
    }
    return Staging.inside(Path.of(System.getProperty("java.io.tmpdir")));
  }

  @Override
  public RowWriter writer(Staging staging, Schema columns, int dimension) throws IOException {
    return local().writer(staging, columns, dimension);
  }

  @Override
  public void publish(Staging staging) {
    List<String> names = new ArrayList<>(staging.names());
    // Whoever waits for the file, or for a folder's report, then finds the rest too.
    String last = format == null ? reportName() : name();
    if (names.remove(last)) {
      names.add(last);
    }
    explained(
        () -> {
          names.forEach(this::checkReplaceable);
          if (format == null && ifExists == IfExists.REPLACE) {
            deleteEarlierParts();
          }
          for (String name : names) {
            storage.buckets().upload(staging.file(name), sibling(name));
          }
        });
  }

  /** A longer earlier export would otherwise leave its last parts among the new ones. */
  private void deleteEarlierParts() {
    int parts = 0;
    while (storage.stamp(sibling(PartsRowWriter.partName(parts))).isPresent()) {
      parts++;
    }
    if (parts > 0) {
      storage.buckets().delete(sibling(reportName()));
    }
    while (parts > 0) {
      storage.buckets().delete(sibling(PartsRowWriter.partName(--parts)));
    }
  }

  private void checkReplaceable(String name) {
    if (ifExists == IfExists.REFUSE && storage.stamp(sibling(name)).isPresent()) {
      throw Failures.wouldReplace(location, name + " already exists");
    }
  }

  private interface Calls {
    void run() throws IOException;
  }

  private void explained(Calls calls) {
    try {
      calls.run();
    } catch (IOException e) {
      throw Failures.writing(location, e);
    } catch (ImgestException e) {
      boolean bare = e.code() == ErrorCode.SOURCE_LOST || e.code() == ErrorCode.SOURCE_UNAVAILABLE;
      throw bare ? Failures.cannot(location, e.getMessage(), Storage.REMEDY) : e;
    }
  }
}
