package imgest.store.lucene;

import imgest.api.Metadata;
import imgest.api.MetadataColumn;
import imgest.api.StoredImage;
import imgest.row.Row;
import imgest.row.RowFilter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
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
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.store.ByteArrayDataInput;
import org.apache.lucene.store.ByteBuffersDataOutput;
import org.apache.lucene.util.BitSetIterator;
import org.apache.lucene.util.BytesRef;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;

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

  private RowDocument() {}

  static Document of(Row row, int indexedWidth) throws IOException {
    Map<String, String> values = new LinkedHashMap<>();
    for (MetadataColumn column : MetadataColumn.ALL) {
      Object value = row.metadata().get(column);
      if (value != null) {
        values.put(column.columnName(), column.format(value));
      }
    }
    ByteBuffersDataOutput columns = new ByteBuffersDataOutput();
    columns.writeString(row.path());
    columns.writeMapOfStrings(values);

    Document document = new Document();
    document.add(new StringField(PATH, row.path(), Field.Store.NO));
    BytesRef columnBytes = new BytesRef(columns.toArrayCopy());
    document.add(new BinaryDocValuesField(COLUMNS, columnBytes));
    Metadata metadata = row.metadata();
    if (metadata.contentHash() != null) {
      document.add(new StringField(HASH, metadata.contentHash(), Field.Store.NO));
    }
    if (metadata.capturedAt() != null) {
      document.add(new LongPoint(CAPTURED, seconds(metadata.capturedAt())));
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

  /** Returns a segment's live documents that pass the filter, or null if it lets all through. */
  static @Nullable FixedBitSet matching(LeafReader segment, RowFilter filter) throws IOException {
    if (filter.equals(RowFilter.ALL)) {
      return null;
    }
    FixedBitSet passing = under(segment, filter.prefix());
    if (filter.hasDates()) {
      long from = filter.from() == null ? Long.MIN_VALUE : seconds(filter.from());
      long to = filter.before() == null ? Long.MAX_VALUE : seconds(filter.before().minusNanos(1));
      IndexSearcher searcher = new IndexSearcher(segment);
      searcher.setQueryCache(null);
      Scorer dated =
          searcher
              .createWeight(
                  LongPoint.newRangeQuery(CAPTURED, from, to), ScoreMode.COMPLETE_NO_SCORES, 1)
              .scorer(segment.getContext());
      FixedBitSet inRange = new FixedBitSet(segment.maxDoc());
      inRange.or(dated == null ? DocIdSetIterator.empty() : dated.iterator());
      passing.and(inRange);
    }
    return passing;
  }

  /**
   * Returns the live documents whose path has a prefix. Lucene's query for that takes 1000 bytes.
   */
  private static FixedBitSet under(LeafReader segment, String prefix) throws IOException {
    FixedBitSet documents = new FixedBitSet(segment.maxDoc());
    if (prefix.isEmpty()) {
      documents.set(0, segment.maxDoc());
      return segment.getLiveDocs() == null ? documents : FixedBitSet.copyOf(segment.getLiveDocs());
    }
    PathWalk walk = new PathWalk(segment, prefix, prefix);
    for (int document = walk.next(); document != PathWalk.END; document = walk.next()) {
      documents.set(document);
    }
    return documents;
  }

  private static long seconds(LocalDateTime time) {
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

  static StoredImage image(IndexReader reader, int document) throws IOException {
    BytesRef bytes = columns(reader, document);
    ByteArrayDataInput in = new ByteArrayDataInput(bytes.bytes, bytes.offset, bytes.length);
    String path = in.readString();
    Map<String, String> values = in.readMapOfStrings();
    return new StoredImage(path, Metadata.parse(column -> values.get(column.columnName())));
  }

  /** A rerun reads every row, so this goes through a segment front to back, and decodes little. */
  static void stamps(LeafReader segment, String prefix, Consumer<StoredImage> action)
      throws IOException {
    DocIdSetIterator documents = new BitSetIterator(under(segment, prefix), 0);
    BinaryDocValues columns = segment.getBinaryDocValues(COLUMNS);
    for (int document = documents.nextDoc();
        document != PathWalk.END;
        document = documents.nextDoc()) {
      columns.advance(document);
      action.accept(stamp(columns.binaryValue()));
    }
  }

  private static StoredImage stamp(BytesRef bytes) throws IOException {
    ByteArrayDataInput in = new ByteArrayDataInput(bytes.bytes, bytes.offset, bytes.length);
    String path = in.readString();
    Long size = null;
    Long time = null;
    for (int left = in.readVInt(); left > 0 && (size == null || time == null); left--) {
      String column = in.readString();
      String value = in.readString();
      if (column.equals(MetadataColumn.FILE_SIZE.columnName())) {
        size = Long.valueOf(value);
      } else if (column.equals(MetadataColumn.FILE_MTIME_MS.columnName())) {
        time = Long.valueOf(value);
      }
    }
    return new StoredImage(path, new Metadata(size, time, null, null, null, null, null, null));
  }

  static Row row(IndexReader reader, int document, int width) throws IOException {
    StoredImage image = image(reader, document);
    return new Row(image.path(), Arrays.copyOf(vector(reader, document), width), image.metadata());
  }

  static LeafReaderContext leaf(IndexReader reader, int document) {
    return reader.leaves().get(ReaderUtil.subIndex(document, reader.leaves()));
  }
}
