package imgest.store.lucene;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.settings.Message;
import imgest.api.settings.Setting;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import org.apache.lucene.codecs.CodecUtil;
import org.apache.lucene.index.CodecReader;
import org.apache.lucene.index.CorruptIndexException;
import org.apache.lucene.index.IndexFormatTooNewException;
import org.apache.lucene.index.IndexFormatTooOldException;
import org.apache.lucene.index.IndexNotFoundException;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.SegmentInfos;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexInput;
import org.apache.lucene.util.IORunnable;
import org.apache.lucene.util.VectorUtil;

/** Checks a store against its checksums, and tells damage from other failures. Thread-safe. */
final class Integrity {
  private final String store;
  private final Path folder;
  private final Set<Object> intactParts = Collections.newSetFromMap(new WeakHashMap<>());

  Integrity(String store, Path folder) {
    this.store = store;
    this.folder = folder;
  }

  /** Checks one row: by its own checksum, or by its whole segment's if it has none. */
  void verifyRow(IndexReader reader, int document) throws IOException {
    if (!RowDocument.verify(reader, document)) {
      LeafReader segment = RowDocument.leaf(reader, document).reader();
      once(segment.getCoreCacheHelper().getKey(), segment::checkIntegrity);
    }
  }

  /** Checks a hit's row, and that the index gave it the score that its vector has. */
  void verifyHit(IndexReader reader, ScoreDoc hit, float[] query) throws IOException {
    verifyRow(reader, hit.doc);
    if (Math.min(1, VectorUtil.dotProduct(query, RowDocument.vector(reader, hit.doc)))
        < hit.score - 1e-4) {
      throw new CorruptIndexException("a hit differs from its score", store);
    }
  }

  /** Checks the paths and columns of all rows, which are a small part of a store. */
  void verifyListing(IndexReader reader) throws IOException {
    for (LeafReaderContext leaf : reader.leaves()) {
      CodecReader segment = (CodecReader) leaf.reader();
      once(
          segment.getPostingsReader(),
          () -> {
            segment.getPostingsReader().checkIntegrity();
            segment.getDocValuesReader().checkIntegrity();
          });
    }
  }

  private synchronized void once(Object part, IORunnable check) throws IOException {
    if (!intactParts.contains(part)) {
      check.run();
      intactParts.add(part);
    }
  }

  /** Checks every file of the latest commit. If a writer replaces that meanwhile, starts again. */
  void verifyFiles() throws IOException {
    try (Directory directory = FSDirectory.open(folder)) {
      new SegmentInfos.FindSegmentsFile<Boolean>(directory) {
        @Override
        protected Boolean doBody(String commit) throws IOException {
          verifyFiles(directory, SegmentInfos.readCommit(directory, commit).files(true));
          return true;
        }
      }.run();
    }
  }

  static void verifyFiles(Directory directory, Collection<String> files) throws IOException {
    for (String file : files) {
      try (IndexInput input = directory.openInput(file, IOContext.READONCE)) {
        CodecUtil.checksumEntireFile(input);
      }
    }
  }

  /** Says whether an error comes from what the files hold, and not from reaching them. */
  static boolean isDamage(Throwable error) {
    return error instanceof CorruptIndexException
        || error instanceof IndexNotFoundException
        || error instanceof NoSuchFileException
        || error instanceof EOFException
        || error instanceof IndexFormatTooOldException
        || error instanceof IndexFormatTooNewException;
  }

  /**
   * Returns the error to show for a failed action. Altered bytes can make Lucene throw anything, so
   * an unchecked exception is put down to damage if the checksums then show some.
   */
  RuntimeException explain(String action, Throwable error) {
    if (error instanceof ImgestException known) {
      return known;
    }
    if (error instanceof RuntimeException unchecked) {
      try {
        verifyFiles();
      } catch (IOException found) {
        return explain(action, found);
      }
      return unchecked;
    }
    if (!isDamage(error)) {
      return unavailable(action, store, error);
    }
    return new ImgestException(
        ErrorCode.STORE_REFUSED,
        "Cannot use the store %s: it is damaged (%s). Restore it from a copy, or stop any worker and run `imgest doctor --repair` on it: the next run then embeds only the rows that were lost."
            .formatted(
                store,
                ImgestException.rootOf(error) instanceof NoSuchFileException missing
                    ? missing.getFile() + " is missing"
                    : "a file of its index is missing or altered"),
        error);
  }

  static ImgestException unavailable(String action, String store, Throwable error) {
    return new ImgestException(
        ErrorCode.STORE_UNAVAILABLE,
        Message.of(
            "Cannot %s the store %s: %s. Check the folder's permissions and free space, or name"
                + " another with %s.",
            action, store, ImgestException.reason(error), Setting.STORE),
        error);
  }
}
