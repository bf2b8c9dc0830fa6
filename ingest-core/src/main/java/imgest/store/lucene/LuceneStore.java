package imgest.store.lucene;

import imgest.api.Cursor;
import imgest.api.Hit;
import imgest.api.Listener;
import imgest.api.StoreInfo;
import imgest.api.StoredImage;
import imgest.row.Lookahead;
import imgest.row.Row;
import imgest.row.RowFilter;
import imgest.row.Vectors;
import imgest.store.RowChecks;
import imgest.store.VectorStore;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.SearcherManager;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;
import org.apache.lucene.util.IOConsumer;
import org.apache.lucene.util.IOSupplier;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** An open embedded store. Each read sees the latest commit, also of another process. */
final class LuceneStore implements VectorStore {
  /** The least width of a walk of the index. One as narrow as ten hits would miss too many. */
  private static final int MIN_CANDIDATES = 200;

  private final StoreInfo info;
  private final String identity;
  private final int indexedWidth;
  private final Directory directory;
  private final Integrity integrity;
  private final @Nullable SegmentWriter writer;
  private final SearcherManager searchers;
  private final Duration flushInterval;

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
  public Optional<String> refusal(Row row) {
    return Vectors.defect(row.vector(), info.dimension())
        .or(() -> RowChecks.tooLong("path", row.path(), IndexWriter.MAX_TERM_LENGTH));
  }

  @Override
  public void upsert(List<Row> rows) {
    RowChecks.requireAcceptable(this, rows);
    for (Row row : rows) {
      write(index -> index.put(row));
    }
  }

  @Override
  public void delete(Collection<String> paths) {
    write(index -> index.delete(paths));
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
  public Cursor<StoredImage> list(String prefix) {
    return walk(prefix, RowDocument::image);
  }

  @Override
  public List<StoredImage> page(String after, int limit) {
    return read(
        searcher -> {
          IndexReader reader = searcher.getIndexReader();
          PathWalk documents = new PathWalk(reader, "", after + '\0');
          List<StoredImage> rows = new ArrayList<>();
          int document = documents.next();
          for (; document != PathWalk.END && rows.size() < limit; document = documents.next()) {
            rows.add(RowDocument.image(reader, document));
          }
          return rows;
        });
  }

  @Override
  public String identity() {
    return identity;
  }

  @Override
  public void forEachStamp(String prefix, Consumer<StoredImage> action) {
    read(
        searcher -> {
          integrity.verifyListing(searcher.getIndexReader());
          for (LeafReaderContext leaf : searcher.getIndexReader().leaves()) {
            RowDocument.stamps(leaf.reader(), prefix, action);
          }
          return true;
        });
  }

  @Override
  public Cursor<Row> rows(String prefix) {
    return walk(prefix, this::verifiedRow);
  }

  private Row verifiedRow(IndexReader reader, int document) throws IOException {
    integrity.verifyRow(reader, document);
    return RowDocument.row(reader, document, info.dimension());
  }

  void requireIntact() {
    reading(
        () -> {
          integrity.verifyFiles();
          return true;
        });
  }

  @Override
  public List<StoredImage> imagesAt(Collection<String> paths) {
    return firstWithEach(RowDocument.PATH, paths, RowDocument::image);
  }

  @Override
  public List<Row> rowsAt(Collection<String> paths) {
    return firstWithEach(RowDocument.PATH, paths, this::verifiedRow);
  }

  @Override
  public Collection<String> pathsWithHashes(Collection<String> hashes) {
    return firstWithEach(
        RowDocument.HASH, hashes, (reader, document) -> RowDocument.image(reader, document).path());
  }

  private <T> List<T> firstWithEach(String field, Collection<String> values, Decoder<T> decoder) {
    return read(
        searcher -> {
          List<T> found = new ArrayList<>();
          for (String value : values) {
            for (ScoreDoc hit :
                searcher.search(new TermQuery(new Term(field, value)), 1).scoreDocs) {
              found.add(decoder.decode(searcher.getIndexReader(), hit.doc));
            }
          }
          return found;
        });
  }

  @Override
  public List<Hit> search(float[] query, int k, RowFilter filter) {
    NearestRows nearest =
        new NearestRows(Arrays.copyOf(query, indexedWidth), k, Math.max(MIN_CANDIDATES, 2 * k), -2);
    return read(
        searcher -> {
          IndexReader reader = searcher.getIndexReader();
          List<Hit> hits = new ArrayList<>();
          for (ScoreDoc found : nearest.in(reader, filter)) {
            RowDocument.verify(reader, found.doc);
            StoredImage image = RowDocument.image(reader, found.doc);
            hits.add(new Hit(image.path(), found.score, image.metadata()));
          }
          return hits;
        });
  }

  @Override
  public Optional<String> searchSql(float[] query, int k, RowFilter filter) {
    return Optional.empty();
  }

  @Override
  public void close() {
    IOUtils.closeWhileHandlingException(searchers, writer, directory);
  }

  interface Io<A, R> {
    R apply(A argument) throws IOException;
  }

  private interface Decoder<T> {
    T decode(IndexReader reader, int document) throws IOException;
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

  <R> R read(Io<IndexSearcher, R> reading) {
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

  private IndexSearcher latest() throws IOException {
    searchers.maybeRefreshBlocking();
    return searchers.acquire();
  }

  private <T> Cursor<T> walk(String prefix, Decoder<T> decoder) {
    IndexReader reader = reading(this::latest).getIndexReader();
    PathWalk documents;
    try {
      integrity.verifyListing(reader);
      documents = new PathWalk(reader, prefix, prefix);
    } catch (IOException | RuntimeException e) {
      IOUtils.closeWhileHandlingException(reader::decRef);
      throw integrity.explain("read", e);
    }
    return new Lookahead<T>() {
      @Override
      protected @Nullable T fetch() {
        int document = reading(documents::next);
        return document == PathWalk.END ? null : reading(() -> decoder.decode(reader, document));
      }

      @Override
      public void close() {
        IOUtils.closeWhileHandlingException(reader::decRef);
      }
    };
  }

  private <R> R reading(IOSupplier<R> step) {
    try {
      return step.get();
    } catch (IOException | RuntimeException e) {
      throw integrity.explain("read", e);
    }
  }
}
