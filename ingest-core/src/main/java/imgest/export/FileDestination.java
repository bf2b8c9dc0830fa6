package imgest.export;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import imgest.api.Location;
import imgest.export.ExportTarget.IfExists;
import imgest.row.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One file, {@code NAME.ext}, and the JSON files that go beside it. */
record FileDestination(Path path, FileFormat format, IfExists ifExists)
    implements ExportDestination {
  @Override
  public Location location() {
    return Location.of(path);
  }

  @Override
  public FileDestination forRun(String runId) {
    checkReplaceable(reportName());
    return this;
  }

  @Override
  public String reportName() {
    return stem() + ".report.json";
  }

  @Override
  public void checkUsable() {
    Staging.checkWritable(path, folder());
    checkReplaceable(name());

    if (format == FileFormat.NPY) {
      checkReplaceable(pathsName());
    }
  }

  @Override
  public Staging stage() throws IOException {
    checkUsable();
    return Staging.inside(folder());
  }

  @Override
  public RowWriter writer(Staging staging, Schema columns, int dimension) throws IOException {
    Path file = staging.file(name());
    return switch (format) {
      case PARQUET -> new ParquetRowWriter(file, columns);
      case JSONL -> new JsonLinesRowWriter(file, columns);
      case CSV -> new CsvRowWriter(file, columns);
      case NPY -> new NpyRowWriter(file, staging.file(pathsName()), dimension);
    };
  }

  @Override
  public void publish(Staging staging) throws IOException {
    List<String> names = new ArrayList<>(staging.names());
    names.forEach(this::checkReplaceable);
    if (format == FileFormat.NPY) {
      // After a crash, old vectors beside new paths would pass for a whole export.
      Files.deleteIfExists(path);
    }
    // Last, so that whoever waits for the file finds its companions too.
    names.remove(name());
    names.add(name());
    staging.moveOut(names, folder());
  }

  private void checkReplaceable(String name) {
    Path file = folder().resolve(name);
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw Failures.cannot(path, name + " exists and is not a file", "Choose another path");
    }
    if (ifExists == IfExists.REFUSE && Files.exists(file, NOFOLLOW_LINKS)) {
      throw Failures.wouldReplace(path, name + " already exists");
    }
  }

  private Path folder() {
    return requireNonNull(path.getParent());
  }

  private String name() {
    return String.valueOf(path.getFileName());
  }

  private String stem() {
    return name().substring(0, name().lastIndexOf('.'));
  }

  private String pathsName() {
    return stem() + ".paths.json";
  }
}
