package imgest.store.lucene;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import imgest.api.Cursor;
import imgest.api.DuplicateGroup;
import imgest.api.ErrorCode;
import imgest.api.Hit;
import imgest.api.ImageRow;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.RowFilter;
import imgest.api.Sha256;
import imgest.api.VectorSpace;
import imgest.api.VectorStore;
import imgest.api.Vectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.lucene.util.IOUtils;

/** Groups copies: by hash, and by asking an index for each row's few nearest neighbours. */
public final class Duplicates {
  private static final int NEIGHBOURS = 16;
  private static final int BATCH = 1024;

  private final Map<String, String> parents = new HashMap<>();
  private final Map<String, Double> weakestLinks = new HashMap<>();
  private final Map<String, String> hashes = new HashMap<>();

  private Duplicates() {}

  /** Another kind of store is read once, into a temporary index. Largest groups come first. */
  public static List<DuplicateGroup> find(VectorStore store, double minScore, Listener listener) {
    if (store instanceof LuceneStore index) {
      return new Duplicates().group(index, minScore, listener);
    }
    try {
      Path folder = Files.createTempDirectory("imgest-duplicates-");
      try (LuceneStore copy = copy(store, folder)) {
        return new Duplicates().group(copy, minScore, listener);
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

  private static LuceneStore copy(VectorStore store, Path folder) {
    int width = Math.max(1, store.info().dimension());
    VectorSpace space =
        requireNonNullElse(store.info().space(), new VectorSpace("", "", "", "", width));
    LuceneStore copy = (LuceneStore) new LuceneLocation(folder).create(space, width);
    try (Cursor<ImageRow> rows = store.rows("")) {
      for (ImageRow row : rows) {
        requireUninterrupted();
        // Another program may have written vectors of any length, or none.
        if (copy.refusal(row).isEmpty()) {
          copy.upsert(
              List.of(new ImageRow(row.path(), Vectors.normalised(row.vector()), row.metadata())));
        }
      }
      copy.flush();
      return copy;
    } catch (RuntimeException e) {
      copy.close();
      throw e;
    }
  }

  private List<DuplicateGroup> group(LuceneStore index, double minScore, Listener listener) {
    Map<String, String> firstWithHash = new HashMap<>();
    List<ImageRow> batch = new ArrayList<>();
    long total = index.count();
    long done = 0;
    try (Cursor<ImageRow> rows = index.rows("")) {
      for (ImageRow row : rows) {
        requireUninterrupted();
        String hash =
            requireNonNullElseGet(
                row.metadata().contentHash(), () -> Sha256.hex(Arrays.toString(row.vector())));
        hashes.put(row.path(), hash);
        String twin = firstWithHash.putIfAbsent(hash, row.path());
        if (twin == null) {
          batch.add(row);
        } else {
          join(twin, row.path(), 1);
        }
        if (++done % BATCH == 0) {
          link(batch, index, minScore);
          listener.progress(done, total);
        }
      }
    }
    link(batch, index, minScore);
    return groups();
  }

  private static void requireUninterrupted() {
    if (Thread.currentThread().isInterrupted()) {
      throw new ImgestException(
          ErrorCode.INTERRUPTED, "The search for duplicates was interrupted.");
    }
  }

  private void link(List<ImageRow> batch, LuceneStore index, double minScore) {
    List<List<Hit>> neighbours =
        batch.parallelStream()
            .map(row -> index.nearest(row.vector(), NEIGHBOURS, 2 * NEIGHBOURS, RowFilter.ALL))
            .toList();
    for (int i = 0; i < batch.size(); i++) {
      for (Hit hit : neighbours.get(i)) {
        if (hit.score() >= minScore) {
          join(batch.get(i).path(), hit.path(), hit.score());
        }
      }
    }
    batch.clear();
  }

  private void join(String one, String other, double score) {
    String kept = root(one);
    String merged = root(other);
    if (!kept.equals(merged)) {
      parents.put(merged, kept);
      weakestLinks.merge(kept, Math.min(score, weakestLinks.getOrDefault(merged, 1.0)), Math::min);
    }
  }

  private String root(String path) {
    String at = path;
    for (String parent = parents.get(at); parent != null; parent = parents.get(at)) {
      // Halving the way keeps long chains from making this quadratic.
      parents.put(at, parents.getOrDefault(parent, parent));
      at = parent;
    }
    return at;
  }

  private List<DuplicateGroup> groups() {
    Map<String, TreeSet<String>> members = new HashMap<>();
    for (String path : List.copyOf(parents.keySet())) {
      members.computeIfAbsent(root(path), root -> new TreeSet<>(Set.of(root))).add(path);
    }
    return members.entrySet().stream()
        .map(
            group ->
                new DuplicateGroup(
                    group.getValue().stream().map(hashes::get).distinct().count() == 1,
                    weakestLinks.getOrDefault(group.getKey(), 1.0),
                    List.copyOf(group.getValue())))
        .sorted(
            Comparator.<DuplicateGroup>comparingInt(group -> -group.paths().size())
                .thenComparing(group -> group.paths().get(0)))
        .toList();
  }
}
