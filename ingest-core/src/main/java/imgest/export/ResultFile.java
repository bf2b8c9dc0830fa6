package imgest.export;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.io.AtomicFiles;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import java.util.Set;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOUtils;

/**
 * A table of results without vectors, such as hits or labels. It appears only once it is committed.
 */
public final class ResultFile implements AutoCloseable {
  private final Path file;
  private final Path draft;
  private final RowWriter writer;

  /** Fails at once if the file could not be written. */
  public ResultFile(Path file, Schema columns, boolean overwrite) {
    this.file = file.toAbsolutePath();
    this.draft = this.file.resolveSibling(AtomicFiles.draftName());
    String format = FilenameUtils.getExtension(file.toString()).toLowerCase(Locale.ROOT);
    if (!Set.of("parquet", "jsonl", "csv").contains(format)) {
      throw ImgestException.invalid(
          "Cannot export results to %s. Name a .parquet, .jsonl or .csv file.", file);
    }
    if (!overwrite && Files.exists(file)) {
      throw ImgestException.invalid(
          "Cannot export to %s: it already exists. Add --overwrite, or name another file.", file);
    }
    try {
      AtomicFiles.checkWritable(file);
      this.writer =
          switch (format) {
            case "parquet" -> new ParquetRowWriter(draft, columns, false);
            case "jsonl" -> new JsonLinesRowWriter(draft, columns, false);
            default -> new CsvRowWriter(draft, columns, false);
          };
    } catch (IOException e) {
      throw failed(e);
    }
  }

  public void write(Values result) {
    try {
      writer.write(Row.withoutVector("", result));
    } catch (IOException e) {
      throw failed(e);
    }
  }

  public void commit() {
    try {
      writer.finish();
      writer.close();
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw failed(e);
    }
  }

  private ImgestException failed(IOException error) {
    return new ImgestException(
        ErrorCode.EXPORT_FAILED,
        "Cannot export to %s: %s. Check the folder and its free space."
            .formatted(file, ImgestException.reason(error)),
        error);
  }

  @Override
  public void close() {
    if (Files.exists(draft)) {
      IOUtils.closeQuietly(writer);
      FileUtils.deleteQuietly(draft.toFile());
    }
  }
}
