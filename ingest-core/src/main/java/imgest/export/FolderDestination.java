package imgest.export;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import imgest.api.Location;
import imgest.export.ExportTarget.IfExists;
import imgest.row.Schema;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A folder of Parquet parts. A new folder appears in one rename. An existing one may be a mount
 * point or hold the user's files, so it stays, and the parts move in one by one.
 */
record FolderDestination(Path path, IfExists ifExists, long partBytes)
    implements ExportDestination {
  static final long PART_BYTES = 512L << 20;
  static final String REPORT = "_report.json";

  @Override
  public Location location() {
    return Location.of(path);
  }

  @Override
  public FolderDestination forRun(String runId) {
    return new FolderDestination(path.resolve(checkedName(location(), runId)), ifExists, partBytes);
  }

  static String checkedName(Location folder, String runId) {
    if (!runId.matches("\\w[\\w.+-]*")) {
      throw Failures.cannot(
          folder,
          "the run id '" + runId + "' cannot name a subfolder",
          "Use letters, digits, dots and dashes");
    }
    return runId;
  }

  @Override
  public String reportName() {
    return REPORT;
  }

  @Override
  public void checkUsable() {
    if (Files.isRegularFile(path)) {
      throw Failures.cannot(
          path,
          "it is a file, but without a known suffix the path means a folder",
          "Name a folder, or a file ending in .parquet, .jsonl, .csv or .npy");
    }
    Staging.checkWritable(path, path);
  }

  @Override
  public Staging stage() throws IOException {
    checkUsable();
    if (!Files.isDirectory(path)) {
      return Staging.inside(requireNonNull(path.getParent()));
    }
    checkRoomFor(List.of(PartsRowWriter.partName(0)), earlierParts());
    return Staging.inside(path);
  }

  @Override
  public RowWriter writer(Staging staging, Schema columns, int dimension) throws IOException {
    return new PartsRowWriter(staging, columns, partBytes);
  }

  @Override
  public void publish(Staging staging) throws IOException {
    if (!Files.isDirectory(path)) {
      staging.renameTo(path);
      return;
    }
    List<String> names = staging.names();
    List<Path> earlierParts = earlierParts();
    checkRoomFor(names, earlierParts);
    // The old export goes first: after a crash, a mix of two would look like one.
    if (!earlierParts.isEmpty()) {
      Files.deleteIfExists(path.resolve(reportName()));
    }
    for (Path part : earlierParts) {
      Files.delete(part);
    }
    staging.moveOut(names, path);
  }

  private void checkRoomFor(List<String> names, List<Path> earlierParts) {
    if (ifExists == IfExists.REFUSE && !earlierParts.isEmpty()) {
      throw Failures.wouldReplace(path, "it holds an earlier export");
    }
    for (String name : names) {
      Path file = path.resolve(name);
      if (!Files.exists(file, NOFOLLOW_LINKS) || earlierParts.contains(file)) {
        continue;
      }
      if (!name.equals(reportName())) {
        throw Failures.cannot(
            path, "it holds a " + name + " that imgest did not write", "Choose another folder");
      }
      if (ifExists == IfExists.REFUSE) {
        throw Failures.wouldReplace(path, name + " already exists");
      }
    }
  }

  private List<Path> earlierParts() throws IOException {
    List<Path> parts = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(path, PartsRowWriter::isPart)) {
      files.forEach(parts::add);
    }
    return parts;
  }
}
