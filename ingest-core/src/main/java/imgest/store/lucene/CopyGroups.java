package imgest.store.lucene;

import static java.util.Objects.requireNonNullElseGet;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.io.Sha256;
import imgest.row.KeyRange;
import imgest.row.Vectors;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.util.VectorUtil;

/**
 * Joins an index's rows into groups: those with one hash, and those with a least cosine. Each row
 * asks the index for all rows that near. The rows of a crowd do not ask, since each would get the
 * whole crowd again. Any other row finds them by asking, and crowds are compared at the end.
 */
final class CopyGroups {
  private static final int FIRST_NEIGHBOURS = 16;
  private static final int LEAST_CROWD = 128;
  private static final int BATCH = 64;

  /** The rows that one row was the first to find, farthest first. */
  private record Crowd(int centre, List<ScoreDoc> members) {
    double radius() {
      return Vectors.angle(members.get(0).score);
    }
  }

  private final Passing passing;
  private final IndexReader reader;
  private final double minScore;
  private final int[] parents;
  private final float[] weakestLinks;

  private final BitSet inCrowd = new BitSet();
  private final List<Crowd> crowds = new ArrayList<>();

  CopyGroups(Passing passing, double minScore) {
    this.passing = passing;
    this.reader = passing.reader();
    this.minScore = minScore;
    this.parents = IntStream.range(0, reader.maxDoc()).toArray();
    this.weakestLinks = new float[parents.length];

    Arrays.fill(weakestLinks, 1);
  }

  List<NeighbourIndex.Cluster> find(Listener listener) throws IOException {
    Map<String, Integer> firstWithHash = new HashMap<>();
    List<Integer> batch = new ArrayList<>();
    KeyWalk rows = new KeyWalk(reader, KeyRange.ALL);
    long done = 0;
    for (int row = rows.next(); row != KeyWalk.END; row = rows.next()) {
      requireUninterrupted();
      if (!passing.has(row)) {
        continue;
      }
      float[] vector = RowDocument.vector(reader, row);
      String hash =
          requireNonNullElseGet(
              RowDocument.withoutVector(reader, row).metadata().contentHash(),
              () -> Sha256.hex(Arrays.toString(vector)));
      Integer twin = firstWithHash.putIfAbsent(hash, row);
      if (twin != null) {
        join(twin, row, 1);
      } else if (!inCrowd.get(row)) {
        batch.add(row);
      }
      if (batch.size() == BATCH) {
        link(batch);
      }
      if (++done % 1024 == 0) {
        listener.progress(done, reader.numDocs());
      }
    }
    link(batch);
    for (int i = 0; i < crowds.size(); i++) {
      for (Crowd earlier : crowds.subList(0, i)) {
        link(earlier, crowds.get(i));
      }
    }
    return groups();
  }

  static void requireUninterrupted() {
    if (Thread.currentThread().isInterrupted()) {
      throw new ImgestException(
          ErrorCode.INTERRUPTED, "The search for duplicates was interrupted.");
    }
  }

  private void link(List<Integer> batch) throws IOException {
    List<ScoreDoc[]> nearest =
        batch.parallelStream().map(row -> neighbours(row, FIRST_NEIGHBOURS)).toList();
    for (int i = 0; i < batch.size(); i++) {
      int row = batch.get(i);
      ScoreDoc[] found = nearest.get(i);
      for (long asked = FIRST_NEIGHBOURS; found.length == asked && !inCrowd.get(row); ) {
        asked = Math.min(8 * asked, reader.maxDoc() + 1L);
        found = neighbours(row, (int) asked);
      }
      List<ScoreDoc> unclaimed = new ArrayList<>();
      for (ScoreDoc neighbour : found) {
        join(row, neighbour.doc, neighbour.score);
        if (!inCrowd.get(neighbour.doc)) {
          unclaimed.add(neighbour);
        }
      }
      if (unclaimed.size() >= LEAST_CROWD) {
        unclaimed.forEach(member -> inCrowd.set(member.doc));
        Collections.reverse(unclaimed);
        crowds.add(new Crowd(row, unclaimed));
      }
    }
    batch.clear();
  }

  private ScoreDoc[] neighbours(int row, int most) {
    try {
      return new NearestRows(RowDocument.vector(reader, row), most, 2 * most, minScore).in(passing);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Joins two crowds if a member of one is near enough to a member of the other. */
  private void link(Crowd one, Crowd other) throws IOException {
    double reach = Vectors.angle(minScore);
    float[] centre = RowDocument.vector(reader, other.centre);
    if (root(one.centre) == root(other.centre)
        || angle(RowDocument.vector(reader, one.centre), centre)
            > reach + one.radius() + other.radius()) {
      return;
    }
    for (ScoreDoc member : one.members) {
      requireUninterrupted();
      float[] vector = RowDocument.vector(reader, member.doc);
      // Only a row at least this far from its crowd's centre can be within reach of the member.
      double leastRadius = angle(vector, centre) - reach;
      for (ScoreDoc candidate : other.members) {
        if (Vectors.angle(candidate.score) < leastRadius) {
          break;
        }
        float cosine = VectorUtil.dotProduct(vector, RowDocument.vector(reader, candidate.doc));
        if (cosine >= minScore) {
          join(member.doc, candidate.doc, cosine);
          return;
        }
      }
    }
  }

  private static double angle(float[] one, float[] other) {
    return Vectors.angle(VectorUtil.dotProduct(one, other));
  }

  private void join(int one, int other, float score) {
    int kept = root(one);
    int merged = root(other);
    if (kept != merged) {
      parents[merged] = kept;
      weakestLinks[kept] = Math.min(weakestLinks[kept], Math.min(weakestLinks[merged], score));
    }
  }

  private int root(int row) {
    int at = row;
    while (parents[at] != at) {
      // Halving the way keeps long chains from making this quadratic.
      parents[at] = parents[parents[at]];
      at = parents[at];
    }
    return at;
  }

  private List<NeighbourIndex.Cluster> groups() throws IOException {
    Map<Integer, List<Integer>> members = new HashMap<>();
    for (int row = 0; row < parents.length; row++) {
      if (root(row) != row) {
        members.computeIfAbsent(root(row), root -> new ArrayList<>(List.of(root))).add(row);
      }
    }
    List<NeighbourIndex.Cluster> groups = new ArrayList<>();
    for (List<Integer> rows : members.values()) {
      List<String> paths = new ArrayList<>();
      for (int row : rows) {
        paths.add(RowDocument.withoutVector(reader, row).key());
      }
      groups.add(
          new NeighbourIndex.Cluster(weakestLinks[rows.get(0)], paths.stream().sorted().toList()));
    }
    groups.sort(
        Comparator.<NeighbourIndex.Cluster>comparingInt(group -> -group.keys().size())
            .thenComparing(group -> group.keys().get(0)));
    return groups;
  }
}
