package imgest.export;

import static java.time.temporal.ChronoField.MICRO_OF_SECOND;

import imgest.api.MetadataColumn;
import imgest.row.Column;
import imgest.row.Row;
import imgest.row.Schema;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** The rows that a Parquet file holds in memory, column by column, until they are flushed. */
final class ParquetRowGroup {
  // Repetition levels: whether a value starts a row or continues its list.
  private static final int NEW_ROW = 0;
  private static final int SAME_LIST = 1;
  // Definition levels: a required column has only 0; the others have 1 where there is a value.
  private static final int REQUIRED = 0;
  private static final int ABSENT = 0;
  private static final int PRESENT = 1;

  private static final String VECTOR_VALUES = MetadataColumn.VECTOR + ".list.element";
  private static final ParquetProperties PROPERTIES =
      ParquetProperties.builder()
          .withDictionaryEncoding(VECTOR_VALUES, false)
          .withStatisticsEnabled(VECTOR_VALUES, false)
          // By default a page is first measured after 100 rows, which wide vectors overshoot.
          .withMinRowCountForPageSizeCheck(8)
          .build();

  private final Schema columns;
  private final ColumnChunkPageWriteStore pages;
  private final ColumnWriteStore store;
  private final List<ColumnWriter> writers;
  private long rows;

  ParquetRowGroup(MessageType schema, Schema columns) {
    this.columns = columns;
    this.pages =
        new ColumnChunkPageWriteStore(
            new SnappyPages(),
            schema,
            PROPERTIES.getAllocator(),
            PROPERTIES.getColumnIndexTruncateLength());
    this.store = PROPERTIES.newColumnWriteStore(schema, pages);
    this.writers = schema.getColumns().stream().map(store::getColumnWriter).toList();
  }

  void add(Row row) {
    int first = writers.size() - columns.columns().size();
    if (first > 0) {
      writers.get(0).write(Binary.fromString(row.key()), NEW_ROW, REQUIRED);
      ColumnWriter vectorWriter = writers.get(1);
      float[] vector = row.vector();
      for (int i = 0; i < vector.length; i++) {
        vectorWriter.write(vector[i], i == 0 ? NEW_ROW : SAME_LIST, PRESENT);
      }
    }
    for (int i = 0; i < columns.columns().size(); i++) {
      addValue(writers.get(first + i), row.columns().get(columns.columns().get(i)));
    }
    store.endRecord();
    rows++;
  }

  long size() {
    return store.getBufferedSize();
  }

  /** Appends the rows to the file. The group cannot be used afterwards. */
  void flushTo(ParquetFileWriter file) throws IOException {
    if (rows > 0) {
      file.startBlock(rows);
      store.flush();
      pages.flushToFileWriter(file);
      file.endBlock();
    }
    store.close();
    pages.close();
  }

  private static void addValue(ColumnWriter writer, @Nullable Object value) {
    if (value == null) {
      writer.writeNull(NEW_ROW, ABSENT);
    } else if (value instanceof Long number) {
      writer.write(number.longValue(), NEW_ROW, PRESENT);
    } else if (value instanceof Integer number) {
      writer.write(number.intValue(), NEW_ROW, PRESENT);
    } else if (value instanceof Double number) {
      writer.write(number.doubleValue(), NEW_ROW, PRESENT);
    } else if (value instanceof Boolean truth) {
      writer.write(truth.booleanValue(), NEW_ROW, PRESENT);
    } else if (value instanceof BigDecimal number) {
      byte[] digits = number.setScale(Column.DECIMAL_SCALE).unscaledValue().toByteArray();
      writer.write(Binary.fromConstantByteArray(digits), NEW_ROW, PRESENT);
    } else if (value instanceof LocalDate date) {
      writer.write((int) date.toEpochDay(), NEW_ROW, PRESENT);
    } else if (value instanceof LocalDateTime time) {
      // Parquet counts a zone-less time as if it were UTC.
      long micros = time.toEpochSecond(ZoneOffset.UTC) * 1_000_000 + time.get(MICRO_OF_SECOND);
      writer.write(micros, NEW_ROW, PRESENT);
    } else {
      writer.write(Binary.fromString((String) value), NEW_ROW, PRESENT);
    }
  }
}
