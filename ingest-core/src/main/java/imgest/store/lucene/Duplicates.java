package imgest.store.lucene;

import static java.util.Objects.requireNonNullElse;

import imgest.api.Cursor;
import imgest.api.DuplicateGroup;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.VectorSpace;
import imgest.row.KeyRange;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Vectors;
import imgest.store.ItemRows;
import imgest.store.RowReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.util.IOUtils;

/** Finds the groups of copies in any store. */
public final class Duplicates {
  private Duplicates() {}

  /**
   * Returns the largest groups first. A store with no index to walk is copied into a temporary one.
   */
  public static List<DuplicateGroup> find(RowReader store, double minScore, Listener listener) {
    if (store instanceof LuceneStore index && index.read(Duplicates::isIndexed)) {
      return group(index, minScore, listener);
    }
    try {
      Path folder = Files.createTempDirectory("imgest-duplicates-");
      try (LuceneStore copy = copy(store, folder)) {
        return group(copy, minScore, listener);
      } finally {
        IOUtils.rm(folder);
      }
    } catch (IOException e) {
      throw new ImgestException(
          ErrorCode.STATE_UNAVAILABLE,
          "Cannot keep a temporary index: %s. Name a folder with room in JAVA_OPTS=-Djava.io.tmpdir=DIR."
              .formatted(ImgestException.reason(e)),
          e);
    }
  }

  private static LuceneStore copy(RowReader store, Path folder) {
    int width = Math.max(1, store.info().dimension());
    VectorSpace space =
        requireNonNullElse(store.info().space(), new VectorSpace("", "", "", "", width));
    LuceneStore copy = (LuceneStore) new LuceneLocation(folder).create(space, width, Schema.NONE);
    try (Cursor<Row> rows = store.scan(KeyRange.ALL, RowReader.Detail.VECTOR)) {
      ItemRows.inBatches(
          rows,
          1,
          items ->
              items.forEach(
                  (item, own) -> {
                    CopyGroups.requireUninterrupted();
                    // Another program may have written vectors of any length, or none.
                    copy.replace(
                        item,
                        ItemRows.distinct(own).stream()
                            .filter(row -> copy.refusal(row).isEmpty())
                            .map(
                                row ->
                                    new Row(
                                        row.key(), Vectors.normalised(row.vector()), row.columns()))
                            .toList());
                  }));
      copy.flush();
      return copy;
    } catch (RuntimeException e) {
      copy.close();
      throw e;
    }
  }

  private static boolean isIndexed(IndexSearcher searcher) {
    return searcher.getIndexReader().leaves().stream()
        .allMatch(leaf -> NearestRows.isIndexed(leaf.reader()));
  }

  private static List<DuplicateGroup> group(LuceneStore index, double minScore, Listener listener) {
    index.requireIntact();
    return index.read(
        searcher -> new CopyGroups(searcher.getIndexReader(), minScore).find(listener));
  }
}
