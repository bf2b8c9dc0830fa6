package imgest.store.lucene;

import static java.util.Objects.requireNonNullElse;

import imgest.api.Cursor;
import imgest.api.ErrorCode;
import imgest.api.Hit;
import imgest.api.ImageRow;
import imgest.api.ImgestException;
import imgest.api.RowFilter;
import imgest.api.StoreInfo;
import imgest.api.StoredImage;
import imgest.api.VectorStore;
import imgest.api.Vectors;
import imgest.store.Lookahead;
import imgest.store.RowChecks;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.lucene.index.CorruptIndexException;
import org.apache.lucene.index.IndexNotFoundException;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.KnnFloatVectorQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.SearcherManager;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.store.AlreadyClosedException;
import org.apache.lucene.store.Directory;
import org.apache.lucene.util.IOSupplier;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;

/** An open embedded store. Each read sees the latest commit, also of another process. */
final class LuceneStore implements VectorStore {
  /** Lucene explores only as widely as it is asked for results, and ten would miss too many. */
  private static final int MIN_CANDIDATES = 200;

  private final StoreInfo info;
  private final String identity;
  private final int indexedWidth;
  private final Directory directory;
  private final @Nullable IndexWriter writer;
  private final SearcherManager searchers;
  private final Duration flushInterval;

  LuceneStore(
      StoreInfo info,
      String identity,
      int indexedWidth,
      Directory directory,
      @Nullable IndexWriter writer,
      Duration flushInterval)
      throws IOException {
    this.flushInterval = flushInterval;
    this.info = info;
    this.identity = identity;
    this.indexedWidth = indexedWidth;
    this.directory = directory;
    this.writer = writer;
    this.searchers = new SearcherManager(directory, null);
  }

  @Override
  public StoreInfo info() {
    return info;
  }

  @Override
  public Optional<String> refusal(ImageRow row) {
    return Vectors.defect(row.vector(), info.dimension())
        .or(() -> RowChecks.tooLong("path", row.path(), IndexWriter.MAX_TERM_LENGTH));
  }

  @Override
  public void upsert(List<ImageRow> rows) {
    RowChecks.requireAcceptable(this, rows);
    for (ImageRow row : rows) {
      write(index -> index.updateDocument(key(row.path()), RowDocument.of(row, indexedWidth)));
    }
  }

  @Override
  public void delete(Collection<String> paths) {
    write(
        index -> index.deleteDocuments(paths.stream().map(LuceneStore::key).toArray(Term[]::new)));
  }

  @Override
  public void flush() {
    write(IndexWriter::commit);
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
          for (LeafReaderContext leaf : searcher.getIndexReader().leaves()) {
            RowDocument.stamps(leaf.reader(), prefix, action);
          }
          return true;
        });
  }

  @Override
  public Cursor<ImageRow> rows(String prefix) {
    if (prefix.isEmpty()) {
      // Lucene checks a file's sum only when it merges, and an export must not pass damage on.
      read(
          searcher -> {
            for (LeafReaderContext leaf : searcher.getIndexReader().leaves()) {
              leaf.reader().checkIntegrity();
            }
            return true;
          });
    }
    return walk(prefix, (reader, document) -> RowDocument.row(reader, document, info.dimension()));
  }

  @Override
  public List<StoredImage> imagesAt(Collection<String> paths) {
    return firstWithEach(RowDocument.PATH, paths, RowDocument::image);
  }

  @Override
  public List<ImageRow> rowsAt(Collection<String> paths) {
    return firstWithEach(
        RowDocument.PATH,
        paths,
        (reader, document) -> RowDocument.row(reader, document, info.dimension()));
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
    return nearest(query, k, Math.max(MIN_CANDIDATES, 2 * k), filter);
  }

  List<Hit> nearest(float[] query, int k, int candidates, RowFilter filter) {
    float[] indexed = Arrays.copyOf(query, indexedWidth);
    Query nearest =
        new KnnFloatVectorQuery(
            RowDocument.VECTOR, indexed, candidates, RowDocument.matching(filter));
    return read(
        searcher -> {
          List<Hit> hits = new ArrayList<>();
          for (ScoreDoc found : searcher.search(nearest, k).scoreDocs) {
            StoredImage image = RowDocument.image(searcher.getIndexReader(), found.doc);
            // Lucene scores (1 + dot) / 2.
            hits.add(new Hit(image.path(), Math.min(1, 2.0 * found.score - 1), image.metadata()));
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

  private static Term key(String path) {
    return new Term(RowDocument.PATH, path);
  }

  private interface Io<A, R> {
    R apply(A argument) throws IOException;
  }

  private interface Decoder<T> {
    T decode(IndexReader reader, int document) throws IOException;
  }

  private void write(Io<IndexWriter, Long> change) {
    if (writer == null) {
      throw new IllegalStateException("The store was opened for reading");
    }
    try {
      change.apply(writer);
    } catch (IOException | AlreadyClosedException e) {
      // After a full disk Lucene closes the writer, and keeps the first error.
      throw failure(
          "write to", info.location(), requireNonNullElse(writer.getTragicException(), e));
    }
  }

  private <R> R read(Io<IndexSearcher, R> reading) {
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
    PathWalk documents = reading(() -> new PathWalk(reader, prefix, prefix));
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
    } catch (IOException e) {
      throw failure("read", info.location(), e);
    }
  }

  static ImgestException damaged(String store, String how, @Nullable Throwable cause) {
    return new ImgestException(
        ErrorCode.STORE_REFUSED,
        "Cannot use the store %s: it is damaged (%s). Restore it from a copy, or delete its imgest-index folder and run again."
            .formatted(store, how),
        cause);
  }

  static ImgestException failure(String action, String store, Throwable error) {
    if (error instanceof CorruptIndexException || error instanceof IndexNotFoundException) {
      return damaged(store, "a file of its index is missing or altered", error);
    }
    return new ImgestException(
        ErrorCode.STORE_UNAVAILABLE,
        "Cannot %s the store %s: %s. Check the folder's permissions and free space, or name another with --store."
            .formatted(action, store, ImgestException.reason(error)),
        error);
  }
}
