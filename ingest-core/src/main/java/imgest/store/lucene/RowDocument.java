package imgest.store.lucene;

import imgest.api.ImageRow;
import imgest.api.Metadata;
import imgest.api.MetadataColumn;
import imgest.api.RowFilter;
import imgest.api.StoredImage;
import java.io.IOException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.lucene.document.BinaryDocValuesField;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.KnnFloatVectorField;
import org.apache.lucene.document.LongPoint;
import org.apache.lucene.document.StringField;
import org.apache.lucene.index.BinaryDocValues;
import org.apache.lucene.index.FloatVectorValues;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.ReaderUtil;
import org.apache.lucene.index.Term;
import org.apache.lucene.index.VectorSimilarityFunction;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.PrefixQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.store.ByteArrayDataInput;
import org.apache.lucene.store.ByteBuffersDataOutput;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** How a row is laid out as a Lucene document. This is the stored format. */
final class RowDocument {
  static final String PATH = "path";
  static final String VECTOR = "vector";

  static final String HASH = "hash";
  static final String CAPTURED = "captured";

  /** Doc values, since stored fields are compressed in blocks, which makes listing slow. */
  private static final String COLUMNS = "columns";

  private RowDocument() {}

  static Document of(ImageRow row, int indexedWidth) throws IOException {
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
    document.add(new BinaryDocValuesField(COLUMNS, new BytesRef(columns.toArrayCopy())));
    Metadata metadata = row.metadata();
    if (metadata.contentHash() != null) {
      document.add(new StringField(HASH, metadata.contentHash(), Field.Store.NO));
    }
    if (metadata.capturedAt() != null) {
      document.add(new LongPoint(CAPTURED, seconds(metadata.capturedAt())));
    }
    float[] vector = Arrays.copyOf(row.vector(), indexedWidth);
    document.add(new KnnFloatVectorField(VECTOR, vector, VectorSimilarityFunction.DOT_PRODUCT));
    return document;
  }

  /** Returns the query for the rows that pass, or null if all do. */
  static @Nullable Query matching(RowFilter filter) {
    if (filter.equals(RowFilter.ALL)) {
      return null;
    }
    BooleanQuery.Builder all = new BooleanQuery.Builder();
    if (!filter.prefix().isEmpty()) {
      all.add(new PrefixQuery(new Term(PATH, filter.prefix())), BooleanClause.Occur.FILTER);
    }
    if (filter.hasDates()) {
      long from = filter.from() == null ? Long.MIN_VALUE : seconds(filter.from());
      long to = filter.before() == null ? Long.MAX_VALUE : seconds(filter.before().minusNanos(1));
      all.add(LongPoint.newRangeQuery(CAPTURED, from, to), BooleanClause.Occur.FILTER);
    }
    return all.build();
  }

  private static long seconds(LocalDateTime time) {
    return time.toEpochSecond(ZoneOffset.UTC);
  }

  static StoredImage image(IndexReader reader, int document) throws IOException {
    LeafReaderContext leaf = leaf(reader, document);
    BinaryDocValues columns = leaf.reader().getBinaryDocValues(COLUMNS);
    columns.advance(document - leaf.docBase);
    BytesRef bytes = columns.binaryValue();
    ByteArrayDataInput in = new ByteArrayDataInput(bytes.bytes, bytes.offset, bytes.length);
    String path = in.readString();
    Map<String, String> values = in.readMapOfStrings();
    return new StoredImage(path, Metadata.parse(column -> values.get(column.columnName())));
  }

  /** A rerun reads every row, so this goes through a segment front to back, and decodes little. */
  static void stamps(LeafReader segment, String prefix, Consumer<StoredImage> action)
      throws IOException {
    BitSet documents = new BitSet(segment.maxDoc());
    PathWalk walk = new PathWalk(segment, prefix, prefix);
    for (int document = walk.next(); document != PathWalk.END; document = walk.next()) {
      documents.set(document);
    }
    BinaryDocValues columns = segment.getBinaryDocValues(COLUMNS);
    for (int document = documents.nextSetBit(0);
        document >= 0;
        document = documents.nextSetBit(document + 1)) {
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

  static ImageRow row(IndexReader reader, int document, int width) throws IOException {
    LeafReaderContext leaf = leaf(reader, document);
    FloatVectorValues vectors = leaf.reader().getFloatVectorValues(VECTOR);
    vectors.advance(document - leaf.docBase);
    StoredImage image = image(reader, document);
    return new ImageRow(
        image.path(), Arrays.copyOf(vectors.vectorValue(), width), image.metadata());
  }

  private static LeafReaderContext leaf(IndexReader reader, int document) {
    return reader.leaves().get(ReaderUtil.subIndex(document, reader.leaves()));
  }
}
