package imgest.export;

import imgest.row.Row;
import imgest.row.Schema;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;

/** One Parquet file. It uses the layer below {@code ParquetWriter}, whose API needs Hadoop. */
final class ParquetRowWriter implements RowWriter {
  /** Bounds the memory of the writer, and of readers that load a group at a time. */
  private static final long ROW_GROUP_BYTES = 32 << 20;

  private final Schema columns;
  private final MessageType schema;
  private final ParquetFileWriter file;
  private ParquetRowGroup group;

  ParquetRowWriter(Path path, Schema columns) throws IOException {
    this(path, columns, true);
  }

  /** Unless it is keyed, it writes the columns alone, without the key and the vector. */
  ParquetRowWriter(Path path, Schema columns, boolean keyed) throws IOException {
    this.columns = columns;
    this.schema = ParquetSchema.of(columns, keyed);
    this.group = new ParquetRowGroup(schema, columns);
    this.file =
        new ParquetFileWriter(
            new LocalOutputFile(path),
            schema,
            ParquetFileWriter.Mode.CREATE,
            ROW_GROUP_BYTES,
            /* maxPaddingSize= */ 0,
            ParquetProperties.DEFAULT_COLUMN_INDEX_TRUNCATE_LENGTH,
            ParquetProperties.DEFAULT_STATISTICS_TRUNCATE_LENGTH,
            ParquetProperties.DEFAULT_PAGE_WRITE_CHECKSUM_ENABLED);
    file.start();
  }

  @Override
  public void write(Row row) throws IOException {
    group.add(row);
    if (group.size() >= ROW_GROUP_BYTES) {
      group.flushTo(file);
      group = new ParquetRowGroup(schema, columns);
    }
  }

  /** Returns about how large the file would be if it ended here. */
  long size() throws IOException {
    return file.getPos() + group.size();
  }

  @Override
  public void finish() throws IOException {
    group.flushTo(file);
    file.end(ParquetSignature.FOOTER_ENTRIES);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
