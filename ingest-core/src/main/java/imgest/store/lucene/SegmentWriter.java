package imgest.store.lucene;

import imgest.api.Listener;
import imgest.media.Media;
import imgest.row.Keys;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.store.lucene.graph.GroupedHnswFormat;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.StringField;
import org.apache.lucene.index.ConcurrentMergeScheduler;
import org.apache.lucene.index.DocValues;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.NumericDocValues;
import org.apache.lucene.index.SegmentInfos;
import org.apache.lucene.index.Term;
import org.apache.lucene.store.Directory;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.IORunnable;
import org.jspecify.annotations.Nullable;

/** The one writer of an embedded store: it holds the lock, writes rows, and merges segments. */
final class SegmentWriter implements Closeable {
  private static final String SCHEMA = "carried_columns";

  /** The field that a part's row names its item in. */
  static final String ITEM = "item";

  /** A segment is written once its vectors have this many bytes, or sooner by a commit. */
  private static final long SEGMENT_BYTES = 64L << 20;

  private static final int MIGRATED_PER_COMMIT = 20_000;
  private static final Duration MERGE_POLL = Duration.ofMillis(10);

  private final int indexedWidth;
  private final IORunnable beforeCommit;
  private final IndexWriter index;
  private final Schema carried;
  private final long segmentBytes;
  private final int builders;
  private final Semaphore idleBuilders;
  private long bufferedBytes;
  private volatile Schema schema;
  private volatile boolean closing;
  private volatile @Nullable Throwable backgroundError;

  SegmentWriter(Directory directory, int indexedWidth, Schema carried, IORunnable beforeCommit)
      throws IOException {
    this(directory, indexedWidth, carried, beforeCommit, SEGMENT_BYTES);
  }

  SegmentWriter(
      Directory directory,
      int indexedWidth,
      Schema carried,
      IORunnable beforeCommit,
      long segmentBytes)
      throws IOException {
    Runtime runtime = Runtime.getRuntime();
    long roomFor = runtime.maxMemory() / (4 * SEGMENT_BYTES);
    this.builders = (int) Math.max(1, Math.min(runtime.availableProcessors(), roomFor));
    this.idleBuilders = new Semaphore(builders);
    this.segmentBytes = segmentBytes;
    this.carried = carried;
    this.schema = schema(SegmentInfos.readLatestCommit(directory).getUserData()).widenedBy(carried);
    this.indexedWidth = indexedWidth;
    this.beforeCommit = beforeCommit;
    ConcurrentMergeScheduler merges =
        new ConcurrentMergeScheduler() {
          /** Keeps the error for the next write, where Lucene would print its stack trace. */
          @Override
          protected void handleMergeException(Throwable error) {
            backgroundError = error;
          }
        };
    merges.disableAutoIOThrottle();
    this.index =
        new IndexWriter(
            directory,
            new IndexWriterConfig(null)
                .setCodec(GroupedHnswFormat.codec(() -> closing))
                .setOpenMode(IndexWriterConfig.OpenMode.APPEND)
                // Reached only by rows whose keys and columns outweigh their vectors.
                .setRAMBufferSizeMB((double) Math.max(2, builders) * (SEGMENT_BYTES >> 20))
                .setMergeScheduler(merges)
                .setCommitOnClose(false));
  }

  /** Reads the store's columns from the data of a commit. */
  static Schema schema(Map<String, String> commit) {
    return Schema.STANDARD.with(
        new Schema(commit.getOrDefault(SCHEMA, "").lines().map(RowDocument::column).toList()));
  }

  Schema schema() {
    return schema;
  }

  /** Returns the carried columns that this writer sets. */
  Schema carried() {
    return carried;
  }

  /** Writes a row on its own, in place of any with its key. */
  void put(Row row) throws IOException {
    index.updateDocument(key(row.key()), document(row));
    buffered(1);
  }

  /** Replaces all of an item's rows. They go into one segment, so that damage takes all or none. */
  void replace(String item, List<Row> rows) throws IOException {
    if (rows.size() == 1 && rows.get(0).key().equals(item) && !Media.mayHaveParts(item)) {
      put(rows.get(0));
      return;
    }
    List<Document> documents = new ArrayList<>();
    for (Row row : rows) {
      documents.add(document(row));
    }
    index.deleteDocuments(key(item), new Term(ITEM, item));
    index.addDocuments(documents);
    buffered(documents.size());
  }

  /**
   * Hands a full buffer to a thread of its own. Lucene builds a segment's graph on the thread that
   * writes the segment, so a bulk load would otherwise use one core.
   */
  private void buffered(int rows) {
    bufferedBytes += (long) rows * indexedWidth * Float.BYTES;
    if (bufferedBytes >= segmentBytes) {
      bufferedBytes = 0;
      idleBuilders.acquireUninterruptibly();
      Thread builder = new Thread(this::buildSegment, "imgest-segment");
      builder.setDaemon(true);
      builder.start();
    }
  }

  private void buildSegment() {
    try {
      index.flushNextBuffer();
    } catch (IOException | RuntimeException | Error e) {
      backgroundError = e;
    } finally {
      idleBuilders.release();
    }
  }

  private Document document(Row row) throws IOException {
    Schema own = row.columns().schema();
    schema = schema.columns().containsAll(own.columns()) ? schema : schema.widenedBy(own);
    Document document = RowDocument.of(row, indexedWidth);
    if (Keys.isPart(row.key())) {
      document.add(new StringField(ITEM, row.item(), Field.Store.NO));
    }
    return document;
  }

  void delete(Collection<String> paths) throws IOException {
    index.deleteDocuments(paths.stream().map(SegmentWriter::key).toArray(Term[]::new));
  }

  private static Term key(String path) {
    return new Term(RowDocument.PATH, path);
  }

  void commit() throws IOException {
    if (index.hasUncommittedChanges() || firstError().isPresent()) {
      beforeCommit.run();
      String labels =
          schema.carried().columns().stream()
              .map(RowDocument::label)
              .collect(Collectors.joining("\n"));
      index.setLiveCommitData(Map.of(SCHEMA, labels).entrySet());
      index.commit();
      bufferedBytes = 0;
    }
  }

  /** Counts the rows of format 1, which are those without a checksum. */
  static long rowsToMigrate(IndexReader reader) throws IOException {
    long count = 0;
    for (LeafReaderContext leaf : reader.leaves()) {
      count += oldRows(leaf.reader()).length;
    }
    return count;
  }

  private static int[] oldRows(LeafReader segment) throws IOException {
    NumericDocValues sums = DocValues.getNumeric(segment, RowDocument.CHECKSUM);
    Bits live = segment.getLiveDocs();
    IntStream.Builder old = IntStream.builder();
    for (int row = 0; sums.cost() < segment.maxDoc() && row < segment.maxDoc(); row++) {
      if (!sums.advanceExact(row) && (live == null || live.get(row))) {
        old.add(row);
      }
    }
    return old.build().toArray();
  }

  /** Writes the rows of format 1 again. The reader must show everything written so far. */
  void migrate(IndexReader reader, Integrity integrity, Listener listener, BooleanSupplier stop)
      throws IOException {
    long total = rowsToMigrate(reader);
    if (total == 0) {
      return;
    }
    listener.notice(
        "Rewriting %s rows in today's format, once. Nothing is embedded again, and it is safe to stop."
            .formatted(total));
    integrity.verifyListing(reader);
    long done = 0;
    for (LeafReaderContext leaf : reader.leaves()) {
      int[] rows = oldRows(leaf.reader());
      for (int i = 0; i < rows.length && !stop.getAsBoolean(); i++) {
        integrity.verifyRow(leaf.reader(), rows[i]);
        put(RowDocument.row(leaf.reader(), rows[i], indexedWidth));
        if (++done % MIGRATED_PER_COMMIT == 0) {
          commit();
          listener.notice("Rewrote %s of %s rows".formatted(done, total));
        }
      }
    }
    commit();
  }

  /**
   * Lets merges end, which closing would abandon, and merges deleted rows away if they are many.
   */
  void finishMerges(BooleanSupplier stop) throws IOException {
    index.maybeMerge();
    awaitMerges(stop);
    IndexWriter.DocStats rows = index.getDocStats();
    if (rows.maxDoc - rows.numDocs > rows.maxDoc / 4) {
      index.forceMergeDeletes(false);
      awaitMerges(stop);
    }
    commit();
  }

  private void awaitMerges(BooleanSupplier stop) {
    while (!index.getMergingSegments().isEmpty()
        && firstError().isEmpty()
        && !stop.getAsBoolean()
        && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(MERGE_POLL.toNanos());
    }
  }

  /** Returns the error that closed the writer, such as a full disk or damage that a merge met. */
  Optional<Throwable> firstError() {
    return Optional.ofNullable(index.getTragicException())
        .or(() -> Optional.ofNullable(backgroundError));
  }

  @Override
  public void close() throws IOException {
    closing = true;
    idleBuilders.acquireUninterruptibly(builders);
    idleBuilders.release(builders);
    index.close();
  }
}
