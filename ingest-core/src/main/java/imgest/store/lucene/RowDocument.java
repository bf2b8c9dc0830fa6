package imgest.store.lucene;

import static java.util.Objects.requireNonNull;

import imgest.api.Metadata;
import imgest.row.Column;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Values;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.zip.CRC32;
import org.apache.lucene.document.BinaryDocValuesField;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.KnnFloatVectorField;
import org.apache.lucene.document.LongPoint;
import org.apache.lucene.document.NumericDocValuesField;
import org.apache.lucene.document.StringField;
import org.apache.lucene.index.BinaryDocValues;
import org.apache.lucene.index.CorruptIndexException;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.FloatVectorValues;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.NumericDocValues;
import org.apache.lucene.index.ReaderUtil;
import org.apache.lucene.index.VectorSimilarityFunction;
import org.apache.lucene.store.ByteArrayDataInput;
import org.apache.lucene.store.ByteBuffersDataOutput;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.IOFunction;

/** How a row is laid out as a Lucene document. This is the stored format. */
final class RowDocument {
  static final String PATH = "path";
  static final String VECTOR = "vector";

  static final String HASH = "hash";
  static final String CAPTURED = "captured";

  /** Doc values, since stored fields are compressed in blocks, which makes listing slow. */
  private static final String COLUMNS = "columns";

  /** A CRC-32 of the columns and the vector. Rows of format 1 have none. */
  static final String CHECKSUM = "checksum";

  private static final Map<String, Column> STANDARD =
      Schema.STANDARD.columns().stream().collect(Collectors.toMap(Column::name, column -> column));

  private RowDocument() {}

  /** Returns what a column's value is stored under. A carried column's label says its type too. */
  static String label(Column column) {
    return STANDARD.containsKey(column.name())
        ? column.name()
        : column.type() + ":" + column.name();
  }

  static Column column(String label) {
    int colon = label.indexOf(':');
    return colon < 0
        ? requireNonNull(STANDARD.get(label))
        : new Column(label.substring(colon + 1), Column.Type.valueOf(label.substring(0, colon)));
  }

  static Document of(Row row, int indexedWidth) throws IOException {
    Map<String, String> values = new LinkedHashMap<>();
    for (Column column : row.columns().schema().columns()) {
      values.put(label(column), Column.format(requireNonNull(row.columns().get(column))));
    }
    ByteBuffersDataOutput columns = new ByteBuffersDataOutput();
    columns.writeString(row.key());
    columns.writeMapOfStrings(values);

    Document document = new Document();
    document.add(new StringField(PATH, row.key(), Field.Store.NO));
    BytesRef columnBytes = new BytesRef(columns.toArrayCopy());
    document.add(new BinaryDocValuesField(COLUMNS, columnBytes));
    Metadata metadata = row.metadata();
    if (metadata.contentHash() != null) {
      document.add(new StringField(HASH, metadata.contentHash(), Field.Store.NO));
    }
    if (metadata.capturedAt() != null) {
      document.add(new LongPoint(CAPTURED, seconds(metadata.capturedAt())));
    }
    String text = row.columns().text(row.columns().schema().texts());
    if (!text.isEmpty()) {
      document.add(WordIndex.field(text));
    }
    float[] vector = Arrays.copyOf(row.vector(), indexedWidth);
    document.add(new KnnFloatVectorField(VECTOR, vector, VectorSimilarityFunction.DOT_PRODUCT));
    document.add(new NumericDocValuesField(CHECKSUM, checksum(columnBytes, vector)));
    return document;
  }

  private static long checksum(BytesRef columns, float[] vector) {
    ByteBuffer floats = ByteBuffer.allocate(Float.BYTES * vector.length);
    floats.order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().put(vector);
    CRC32 sum = new CRC32();
    sum.update(columns.bytes, columns.offset, columns.length);
    sum.update(floats);
    return sum.getValue();
  }

  /**
   * Compares a row with its own checksum, and returns false if it has none.
   *
   * @throws CorruptIndexException if they differ
   */
  static boolean verify(IndexReader reader, int document) throws IOException {
    LeafReaderContext leaf = leaf(reader, document);
    NumericDocValues sums = DocValues.getNumeric(leaf.reader(), CHECKSUM);
    if (!sums.advanceExact(document - leaf.docBase)) {
      return false;
    }
    if (sums.longValue() != checksum(columns(reader, document), vector(reader, document))) {
      throw new CorruptIndexException("a row differs from its checksum", leaf.reader().toString());
    }
    return true;
  }

  static long seconds(LocalDateTime time) {
    return time.toEpochSecond(ZoneOffset.UTC);
  }

  private static BytesRef columns(IndexReader reader, int document) throws IOException {
    LeafReaderContext leaf = leaf(reader, document);
    BinaryDocValues columns = leaf.reader().getBinaryDocValues(COLUMNS);
    columns.advance(document - leaf.docBase);
    return columns.binaryValue();
  }

  /** Returns a row's vector at the width that is indexed. */
  static float[] vector(IndexReader reader, int document) throws IOException {
    LeafReaderContext leaf = leaf(reader, document);
    FloatVectorValues vectors = leaf.reader().getFloatVectorValues(VECTOR);
    vectors.advance(document - leaf.docBase);
    return vectors.vectorValue();
  }

  static Row withoutVector(IndexReader reader, int document) throws IOException {
    return decode(columns(reader, document), label -> true);
  }

  /**
   * Returns a reader of a segment's rows with these columns alone, for documents in rising order. A
   * rerun and a filter read every row, so this decodes little.
   */
  static IOFunction<Integer, Row> reader(LeafReader segment, List<Column> read) throws IOException {
    Set<String> wanted = new HashSet<>();
    for (Column column : read) {
      wanted.add(label(column));
      if (column.type() == Column.Type.DOUBLE) {
        // Rows from before the column was widened.
        wanted.add(label(new Column(column.name(), Column.Type.LONG)));
      }
    }
    BinaryDocValues columns = segment.getBinaryDocValues(COLUMNS);
    return document -> {
      columns.advance(document);
      return decode(columns.binaryValue(), wanted::contains);
    };
  }

  private static Row decode(BytesRef bytes, Predicate<String> wanted) throws IOException {
    ByteArrayDataInput in = new ByteArrayDataInput(bytes.bytes, bytes.offset, bytes.length);
    String key = in.readString();
    Map<String, Object> values = new LinkedHashMap<>();
    for (int left = in.readVInt(); left > 0; left--) {
      String label = in.readString();
      if (wanted.test(label)) {
        Column column = column(label);
        values.put(column.name(), column.parse(in.readString()));
      } else {
        in.skipBytes(in.readVInt());
      }
    }
    return Row.withoutVector(key, new Values(values));
  }

  static Row row(IndexReader reader, int document, int width) throws IOException {
    Row row = withoutVector(reader, document);
    return new Row(row.key(), Arrays.copyOf(vector(reader, document), width), row.columns());
  }

  static LeafReaderContext leaf(IndexReader reader, int document) {
    return reader.leaves().get(ReaderUtil.subIndex(document, reader.leaves()));
  }
}
