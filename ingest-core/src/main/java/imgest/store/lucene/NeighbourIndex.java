package imgest.store.lucene;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import imgest.api.Cursor;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.StoreInfo;
import imgest.api.VectorSpace;
import imgest.row.Filter;
import imgest.row.KeyRange;
import imgest.row.Keys;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Vectors;
import imgest.store.RowReader;
import imgest.store.RowReader.Match;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.util.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * An index on this machine that each of many rows can ask for its neighbours. A store that has none
 * is copied into a temporary one. Thread-safe.
 */
public final class NeighbourIndex implements AutoCloseable {
  private final LuceneStore store;
  private final Passing rows;
  private final @Nullable Path temporary;

  /**
   * Rows that have one hash, or that a chain of near pairs joins.
   *
   * @param score the lowest cosine among the pairs that join it
   */
  public record Cluster(double score, List<String> keys) {}

  private NeighbourIndex(LuceneStore store, Filter filter, @Nullable Path temporary) {
    this.store = store;
    this.temporary = temporary;
    IndexReader reader = store.acquire();
    this.rows = store.reading(() -> Passing.picturesOf(reader, filter));
  }

  /** Takes the rows that pass a filter, less those of frames and pages. */
  public static NeighbourIndex ofPictures(RowReader store, Filter filter) {
    if (store instanceof LuceneStore own
        && own.read(
            searcher ->
                searcher.getIndexReader().leaves().stream()
                    .allMatch(leaf -> NearestRows.isIndexed(leaf.reader())))) {
      own.requireIntact();
      return new NeighbourIndex(own, filter, null);
    }
    try (Cursor<Row> rows = store.scan(KeyRange.ALL, filter, RowReader.Detail.VECTOR)) {
      return of(rows, store.info());
    }
  }

  /** The same for rows that are as wide as a store's. */
  public static NeighbourIndex of(Iterable<Row> rows, StoreInfo like) {
    Path folder;
    try {
      folder = Files.createTempDirectory("imgest-duplicates-");
    } catch (IOException e) {
      throw new ImgestException(
          ErrorCode.STATE_UNAVAILABLE,
          "Cannot keep a temporary index: %s. Name a folder with room in JAVA_OPTS=-Djava.io.tmpdir=DIR."
              .formatted(ImgestException.reason(e)),
          e);
    }
    int width = Math.max(1, like.dimension());
    VectorSpace space = requireNonNullElse(like.space(), new VectorSpace("", "", "", "", width));
    LuceneStore copy = null;
    try {
      copy = (LuceneStore) new LuceneLocation(folder).create(space, width, Schema.NONE);
      for (Row row : rows) {
        CopyGroups.requireUninterrupted();
        // Another program may have written vectors of any length, or none.
        if (!Keys.isPart(row.key()) && copy.refusal(row).isEmpty()) {
          copy.replace(
              row.key(),
              List.of(
                  new Row(
                      row.key(),
                      Vectors.normalised(row.vector()),
                      row.columns().within(Schema.STANDARD))));
        }
      }
      copy.flush();
      return new NeighbourIndex(copy, KeyRange.ALL, folder);
    } catch (RuntimeException e) {
      IOUtils.closeWhileHandlingException(copy == null ? null : copy::close);
      FileUtils.deleteQuietly(folder.toFile());
      throw e;
    }
  }

  /** Returns up to so many rows with at least this cosine to a unit vector, best first. */
  public List<Match> nearest(float[] vector, int most, double floor) {
    float[] query = Arrays.copyOf(vector, requireNonNull(store.info().space()).dimension());
    return store.reading(
        () -> {
          List<Match> matches = new ArrayList<>();
          for (ScoreDoc found : new NearestRows(query, most, 2 * most, floor).in(rows)) {
            matches.add(
                new Match(RowDocument.withoutVector(rows.reader(), found.doc), found.score));
          }
          return matches;
        });
  }

  /** Returns the clusters of two rows or more, largest first. */
  public List<Cluster> clusters(double minScore, Listener listener) {
    return store.reading(() -> new CopyGroups(rows, minScore).find(listener));
  }

  @Override
  public void close() {
    IOUtils.closeWhileHandlingException(rows.reader()::decRef);
    if (temporary != null) {
      store.close();
      FileUtils.deleteQuietly(temporary.toFile());
    }
  }
}
