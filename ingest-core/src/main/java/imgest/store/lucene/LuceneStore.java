package imgest.store.lucene;

import static java.util.Objects.requireNonNull;

import imgest.api.Cursor;
import imgest.api.Listener;
import imgest.api.Query;
import imgest.api.StoreInfo;
import imgest.row.Column;
import imgest.row.Filter;
import imgest.row.KeyRange;
import imgest.row.Lookahead;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Values;
import imgest.row.Vectors;
import imgest.store.RowChecks;
import imgest.store.RowReader;
import imgest.store.RowReader.Detail;
import imgest.store.RowReader.Match;
import imgest.store.WritableStore;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.SearcherManager;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;
import org.apache.lucene.util.BitSetIterator;
import org.apache.lucene.util.FixedBitSet;
import org.apache.lucene.util.IOConsumer;
import org.apache.lucene.util.IOFunction;
import org.apache.lucene.util.IOSupplier;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** An open embedded store. Each read sees the latest commit, also of another process. */
final class LuceneStore implements WritableStore {
  /** The least width of a walk of the index. One as narrow as ten hits would miss too many. */
  private static final int MIN_CANDIDATES = 256;

  private final StoreInfo info;
  private final String identity;
  private final int indexedWidth;
  private final Directory directory;
  private final Integrity integrity;
  private final @Nullable SegmentWriter writer;
  private final SearcherManager searchers;
  private final Duration flushInterval;
  private volatile @Nullable Passing lastSearched;

  LuceneStore(
      StoreInfo info,
      String identity,
      int indexedWidth,
      FSDirectory directory,
      @Nullable SegmentWriter writer,
      Duration flushInterval)
      throws IOException {
    this.flushInterval = flushInterval;
    this.info = info;
    this.identity = identity;
    this.indexedWidth = indexedWidth;
    this.directory = directory;
    this.integrity = new Integrity(info.location(), directory.getDirectory());
    this.writer = writer;
    this.searchers = new SearcherManager(directory, null);
  }

  @Override
  public StoreInfo info() {
    return info;
  }

  @Override
  public Schema schema() {
    return writer != null
        ? writer.schema()
        : read(searcher -> SegmentWriter.schema(commitData(searcher)));
  }

  private static Map<String, String> commitData(IndexSearcher searcher) throws IOException {
    return ((DirectoryReader) searcher.getIndexReader()).getIndexCommit().getUserData();
  }

  @Override
  public boolean isSameStore(RowReader other) {
    return other instanceof LuceneStore store
        && info.equals(store.info)
        && identity.equals(store.identity);
  }

  @Override
  public Optional<String> refusal(Row row) {
    return Vectors.defect(row.vector(), width())
        .or(() -> RowChecks.tooLong("path", row.key(), IndexWriter.MAX_TERM_LENGTH));
  }

  @Override
  public void replace(String item, List<Row> rows) {
    RowChecks.requireAcceptable(this, item, rows);
    Schema kept = usersSchema();
    Map<String, Values> old = new HashMap<>();
    if (!kept.columns().isEmpty()) {
      find(rows.stream().map(Row::key).toList(), Detail.COLUMNS)
          .forEach(row -> old.put(row.key(), row.columns().within(kept)));
    }
    Schema written = schema().without(kept).with(Schema.OF_PARTS);
    List<Row> merged =
        rows.stream()
            .map(
                row ->
                    new Row(
                        row.key(),
                        row.vector(),
                        row.columns()
                            .within(written)
                            .with(old.getOrDefault(row.key(), Values.NONE))))
            .toList();
    write(index -> index.replace(item, merged));
  }

  @Override
  public void delete(Collection<String> keys) {
    write(index -> index.delete(keys));
  }

  @Override
  public void flush() {
    write(SegmentWriter::commit);
  }

  @Override
  public void compact(Listener listener, BooleanSupplier stop) {
    flush();
    read(
        searcher -> {
          write(index -> index.migrate(searcher.getIndexReader(), integrity, listener, stop));
          return true;
        });
    write(index -> index.finishMerges(stop));
    // A reader of the old segments keeps their space in use.
    reading(searchers::maybeRefresh);
  }

  @Override
  public Duration flushInterval() {
    return flushInterval;
  }

  @Override
  public long count() {
    return read(searcher -> searcher.getIndexReader().numDocs());
  }

  @Override
  public long count(Filter filter) {
    return read(searcher -> passing(searcher.getIndexReader(), filter).cardinality());
  }

  private static FixedBitSet passing(IndexReader reader, Filter filter) throws IOException {
    FixedBitSet all = new FixedBitSet(reader.maxDoc());
    for (LeafReaderContext leaf : reader.leaves()) {
      DocIdSetIterator own =
          new BitSetIterator(new SegmentFilter(leaf.reader()).passing(filter), 0);
      while (own.nextDoc() != KeyWalk.END) {
        all.set(leaf.docBase + own.docID());
      }
    }
    return all;
  }

  @Override
  public Cursor<Row> scan(KeyRange keys, Filter filter, Detail detail) {
    IndexReader reader = acquire();
    IOSupplier<@Nullable Row> rows;
    try {
      integrity.verifyListing(reader);
      rows =
          detail == Detail.VERSION
              ? bySegment(reader, Filter.allOf(List.of(keys, filter)))
              : byKey(reader, keys, filter, detail);
    } catch (IOException | RuntimeException e) {
      IOUtils.closeWhileHandlingException(reader::decRef);
      throw integrity.explain("read", e);
    }
    return new Lookahead<>() {
      @Override
      protected @Nullable Row fetch() {
        return reading(rows);
      }

      @Override
      public void close() {
        IOUtils.closeWhileHandlingException(reader::decRef);
      }
    };
  }

  private IOSupplier<@Nullable Row> byKey(
      IndexReader reader, KeyRange keys, Filter filter, Detail detail) throws IOException {
    KeyWalk documents = new KeyWalk(reader, keys);
    FixedBitSet passing = filter.equals(KeyRange.ALL) ? null : passing(reader, filter);
    return () -> {
      int document = documents.next();
      while (passing != null && document != KeyWalk.END && !passing.get(document)) {
        document = documents.next();
      }
      return document == KeyWalk.END ? null : decode(reader, document, detail);
    };
  }

  /** Reads each segment front to back, which is several times as fast as going by key. */
  private static IOSupplier<@Nullable Row> bySegment(IndexReader reader, Filter filter) {
    Iterator<LeafReaderContext> segments = reader.leaves().iterator();
    return new IOSupplier<>() {
      private DocIdSetIterator documents = DocIdSetIterator.empty();
      private @Nullable IOFunction<Integer, Row> rows;

      @Override
      public @Nullable Row get() throws IOException {
        while (documents.nextDoc() == KeyWalk.END) {
          if (!segments.hasNext()) {
            return null;
          }
          LeafReader segment = segments.next().reader();
          documents = new BitSetIterator(new SegmentFilter(segment).passing(filter), 0);
          rows = RowDocument.reader(segment, LISTED.columns());
        }
        return requireNonNull(rows).apply(documents.docID());
      }
    };
  }

  private Row decode(IndexReader reader, int document, Detail detail) throws IOException {
    if (detail != Detail.VECTOR) {
      return RowDocument.withoutVector(reader, document);
    }
    integrity.verifyRow(reader, document);
    return RowDocument.row(reader, document, width());
  }

  void requireIntact() {
    reading(
        () -> {
          integrity.verifyFiles();
          return true;
        });
  }

  @Override
  public List<Row> find(Collection<String> keys, Detail detail) {
    return firstWithEach(RowDocument.PATH, keys, detail);
  }

  @Override
  public Collection<String> keysWithHashes(Collection<String> hashes) {
    return firstWithEach(RowDocument.HASH, hashes, Detail.VERSION).stream().map(Row::key).toList();
  }

  private List<Row> firstWithEach(String field, Collection<String> values, Detail detail) {
    return read(
        searcher -> {
          IndexReader reader = searcher.getIndexReader();
          List<Row> found = new ArrayList<>();
          if (!values.isEmpty()) {
            integrity.verifyListing(reader);
          }
          TermCursor cursor = new TermCursor(reader, field);
          for (String value : values) {
            int document = cursor.find(value);
            if (document != TermCursor.NONE) {
              found.add(decode(reader, document, detail));
            }
          }
          return found;
        });
  }

  @Override
  public List<Match> search(Query query) {
    float[] vector = Arrays.copyOf(query.vector(), indexedWidth);
    int beam = query.exact() ? NearestRows.EVERY_ROW : Math.max(MIN_CANDIDATES, 2 * query.k());
    return read(
        searcher -> {
          IndexReader reader = searcher.getIndexReader();
          List<Match> matches = new ArrayList<>();
          for (ScoreDoc found :
              new NearestRows(vector, query.k(), beam, -2).in(searched(reader, query.filter()))) {
            integrity.verifyHit(reader, found, vector);
            matches.add(new Match(RowDocument.withoutVector(reader, found.doc), found.score));
          }
          return matches;
        });
  }

  /** Many queries in a row have one filter, which may have to read every row. */
  private Passing searched(IndexReader reader, Filter filter) throws IOException {
    Passing known = lastSearched;
    if (known == null || !known.reader().equals(reader) || !known.filter().equals(filter)) {
      known = Passing.of(reader, filter);
      lastSearched = known;
    }
    return known;
  }

  @Override
  public List<Column> wordColumns() {
    return read(searcher -> WordIndex.isIn(searcher.getIndexReader()))
        ? schema().texts()
        : List.of();
  }

  @Override
  public List<Match> searchWords(WordQuery query) {
    return read(
        searcher -> {
          List<Match> matches = new ArrayList<>();
          integrity.verifyListing(searcher.getIndexReader());
          for (ScoreDoc found :
              WordIndex.search(
                  searcher, query, searched(searcher.getIndexReader(), query.filter()))) {
            matches.add(
                new Match(
                    RowDocument.withoutVector(searcher.getIndexReader(), found.doc), found.score));
          }
          return matches;
        });
  }

  /** Returns the columns that this handle does not write. */
  private Schema usersSchema() {
    return schema().without(Schema.OWN).without(writer == null ? Schema.NONE : writer.carried());
  }

  @Override
  public List<String> usersColumns() {
    return usersSchema().names();
  }

  @Override
  public Map<String, Map<String, String>> usersValues(Collection<String> keys) {
    Map<String, Map<String, String>> all = new HashMap<>();
    Schema users = usersSchema();
    for (Row row : find(keys, Detail.COLUMNS)) {
      Map<String, String> texts = new HashMap<>();
      row.columns()
          .within(users)
          .byName()
          .forEach((name, value) -> texts.put(name, Column.format(value)));
      all.put(row.key(), texts);
    }
    return all;
  }

  @Override
  public void close() {
    IOUtils.closeWhileHandlingException(searchers, writer, directory);
  }

  private void write(IOConsumer<SegmentWriter> change) {
    if (writer == null) {
      throw new IllegalStateException("The store was opened for reading");
    }
    try {
      change.accept(writer);
    } catch (IOException | IllegalStateException e) {
      throw integrity.explain("write to", writer.firstError().orElse(e));
    }
  }

  <R> R read(IOFunction<IndexSearcher, R> reading) {
    return reading(
        () -> {
          IndexSearcher searcher = latest();
          try {
            return reading.apply(searcher);
          } finally {
            searchers.release(searcher);
          }
        });
  }

  /** Returns the latest reader, whose reference the caller must give back. */
  IndexReader acquire() {
    return reading(this::latest).getIndexReader();
  }

  private IndexSearcher latest() throws IOException {
    searchers.maybeRefreshBlocking();
    return searchers.acquire();
  }

  <R extends @Nullable Object> R reading(IOSupplier<R> step) {
    try {
      return step.get();
    } catch (IOException | RuntimeException e) {
      throw integrity.explain("read", e);
    }
  }
}
