package imgest.export;

import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.row.Schema;
import imgest.source.Storage;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where an export goes. The suffix picks the format: {@code .parquet}, {@code .jsonl}, {@code .csv}
 * or {@code .npy}; any other path is a folder of Parquet files. Every failure is an {@link
 * ImgestException}.
 */
public final class ExportTarget {
  /** What to do about an earlier export in the same place. */
  public enum IfExists {
    REFUSE,
    REPLACE;

    public static IfExists replacing(boolean overwrite) {
      return overwrite ? REPLACE : REFUSE;
    }
  }

  private final ExportDestination destination;

  private ExportTarget(ExportDestination destination) {
    this.destination = destination;
    destination.checkUsable();
  }

  /** Checks that the path can be written and that no file is in the way. Creates nothing. */
  public static ExportTarget of(Path path, IfExists ifExists) {
    Path absolute = path.toAbsolutePath();
    return new ExportTarget(
        FileFormat.of(Location.of(absolute))
            .<ExportDestination>map(format -> new FileDestination(absolute, format, ifExists))
            .orElseGet(
                () -> new FolderDestination(absolute, ifExists, FolderDestination.PART_BYTES)));
  }

  /** The same for a place that may be in a bucket. */
  public static ExportTarget of(Location place, IfExists ifExists, Storage storage) {
    if (place instanceof Location.OnWeb) {
      throw Failures.cannot(place, "it is a URL", "Name a file, a folder or s3://BUCKET/PREFIX");
    }
    return place instanceof Location.InBucket object
        ? new ExportTarget(
            new BucketDestination(object, FileFormat.of(object).orElse(null), ifExists, storage))
        : of(((Location.Local) place).path(), ifExists);
  }

  /** Returns where a run's rows go, or null if it exports none. */
  public static @Nullable ExportTarget ofRun(RunOptions options, String runId, Storage storage) {
    Location place = options.export();
    return place == null || options.dryRun()
        ? null
        : of(place, IfExists.replacing(options.overwrite()), storage).forRun(runId);
  }

  /** Says whether the suffix makes it one file, and not a folder. */
  public static boolean isFile(Location place) {
    return FileFormat.of(place).isPresent();
  }

  /** Returns a folder's subfolder for one run. A file target stays as it is. */
  public ExportTarget forRun(String runId) {
    return new ExportTarget(destination.forRun(runId));
  }

  public Location location() {
    return destination.location();
  }

  /** Starts an export of the path, the vector and these columns. npy has no room for columns. */
  public Export open(int dimension, Schema columns) {
    try {
      return Export.start(destination, dimension, columns);
    } catch (IOException e) {
      throw Failures.writing(destination.location(), e);
    }
  }
}
