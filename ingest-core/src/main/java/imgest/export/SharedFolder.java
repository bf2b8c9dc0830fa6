package imgest.export;

import imgest.api.Location;
import imgest.io.AtomicFiles;
import imgest.source.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;

/**
 * A run's folder of Parquet, whose parts are written on several machines. Its report comes last.
 */
public record SharedFolder(Location folder, Storage storage) {
  private Location partAt(int number) {
    return folder.resolve(PartsRowWriter.partName(number));
  }

  /** A task that is run again replaces its own part. */
  public ExportTarget part(int number) {
    return ExportTarget.of(partAt(number), ExportTarget.IfExists.REPLACE, storage);
  }

  public void finish(int parts, String report) {
    if (IntStream.range(0, parts).anyMatch(number -> storage.stamp(partAt(number)).isEmpty())) {
      throw Failures.cannot(
          folder,
          "the executors' parts are not all here",
          "Name a folder that every machine shares, or a bucket");
    }
    try (Staging staging =
        Staging.inside(
            folder instanceof Location.Local local
                ? local.path()
                : Path.of(System.getProperty("java.io.tmpdir")))) {
      Path written = Files.writeString(staging.file(FolderDestination.REPORT), report);
      if (folder instanceof Location.Local local) {
        staging.moveOut(staging.names(), local.path());
        AtomicFiles.deleteDraftsIn(local.path());
      } else {
        storage
            .buckets()
            .upload(written, (Location.InBucket) folder.resolve(FolderDestination.REPORT));
      }
    } catch (IOException e) {
      throw Failures.writing(folder, e);
    }
  }
}
