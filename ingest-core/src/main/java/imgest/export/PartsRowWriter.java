package imgest.export;

import imgest.row.Row;
import imgest.row.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Numbered Parquet files of about one size. There is always a first, to carry the schema. */
final class PartsRowWriter implements RowWriter {
  private final Staging staging;
  private final Schema columns;
  private final long partBytes;
  private ParquetRowWriter part;
  private int partNumber;

  PartsRowWriter(Staging staging, Schema columns, long partBytes) throws IOException {
    this.staging = staging;
    this.columns = columns;
    this.partBytes = partBytes;
    this.part = new ParquetRowWriter(staging.file(partName(0)), columns);
  }

  static String partName(int number) {
    return String.format(Locale.ROOT, "part-%05d.parquet", number);
  }

  /** Other tools name their files the same way, so the footer decides. */
  static boolean isPart(Path file) throws IOException {
    return String.valueOf(file.getFileName()).matches("part-\\d{5,}\\.parquet")
        && Files.isRegularFile(file)
        && ParquetSignature.isOn(file);
  }

  @Override
  public void write(Row row) throws IOException {
    if (part.size() >= partBytes) {
      part.finish();
      part.close();
      part = new ParquetRowWriter(staging.file(partName(++partNumber)), columns);
    }
    part.write(row);
  }

  @Override
  public void finish() throws IOException {
    part.finish();
  }

  @Override
  public void close() throws IOException {
    part.close();
  }
}
