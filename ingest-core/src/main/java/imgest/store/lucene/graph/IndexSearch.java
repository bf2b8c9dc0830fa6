package imgest.store.lucene.graph;

import static imgest.store.lucene.graph.StoredIndex.NONE;

import imgest.row.Vectors;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.lucene.internal.hppc.IntHashSet;
import org.apache.lucene.search.KnnCollector;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.TopKnnCollector;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.VectorUtil;
import org.apache.lucene.util.hnsw.HnswGraphSearcher;
import org.apache.lucene.util.hnsw.RandomAccessVectorValues;
import org.apache.lucene.util.hnsw.RandomVectorScorer;
import org.jspecify.annotations.Nullable;

/** One search of one segment's index. */
final class IndexSearch {
  /** Radians that cover the rounding of a cosine near 1. */
  private static final double ROUNDING = 0.005;

  /**
   * Vectors read in all segments, for each place of the beam, before a search takes short cuts: it
   * then walks graphs that it would have read through, and leaves out groups that could hold a hit.
   */
  private static final int EFFORT = 50;

  /**
   * A graph with up to this many nodes for each place of the beam is always read through, since a
   * walk would meet about as many.
   */
  private static final int READ_THROUGH = 8;

  /** After that effort, the search ends when this many groups in a row have given no hit. */
  private static final int PATIENCE = 128;

  private final StoredIndex index;
  private final RandomAccessVectorValues.Floats vectors;
  private final float[] query;
  private final KnnCollector hits;
  private final @Nullable Bits allowed;
  private long collected;

  IndexSearch(
      StoredIndex index,
      RandomAccessVectorValues.Floats vectors,
      float[] query,
      KnnCollector hits,
      @Nullable Bits documents) {
    this.index = index;
    this.vectors = vectors;
    this.query = query;
    this.hits = hits;
    this.allowed = vectors.getAcceptOrds(documents);
  }

  void run() throws IOException {
    search(index.root());
  }

  private void search(int set) throws IOException {
    if (index.isGraph(set)) {
      search(index.graph(set));
      return;
    }
    for (int i = set + 1, last = set + index.at(set); i <= last; i++) {
      int vector = index.at(i);
      if (isAnyCopyAllowed(vector)) {
        offer(vector, cosine(vector));
      }
    }
  }

  private void search(StoredIndex.Graph graph) throws IOException {
    List<ScoreDoc> leaders = nearestLeaders(graph);
    for (ScoreDoc leader : leaders) {
      offer(graph.vector(leader.doc), leader.score);
    }
    int fruitless = 0;
    for (ScoreDoc leader : leaders) {
      if (fruitless >= PATIENCE && effortLeft() <= 0) {
        return;
      }
      // No member of a group is nearer than its leader by more than the group's radius.
      double leastAngle = Vectors.angle(leader.score) - graph.radius(leader.doc) - ROUNDING;
      if (graph.group(leader.doc) != NONE
          && (leastAngle <= 0 || Math.cos(leastAngle) >= hits.minCompetitiveSimilarity())) {
        long before = collected;
        search(graph.group(leader.doc));
        fruitless = collected == before ? fruitless + 1 : 0;
      }
    }
  }

  private long effortLeft() {
    return (long) EFFORT * hits.k() - hits.visitedCount();
  }

  /** Returns nodes that lead to an allowed row, best first. */
  private List<ScoreDoc> nearestLeaders(StoredIndex.Graph graph) throws IOException {
    List<ScoreDoc> leaders = new ArrayList<>();
    if (graph.size() > Math.max((long) READ_THROUGH * hits.k(), effortLeft())) {
      KnnCollector walk = new TopKnnCollector(hits.k(), Integer.MAX_VALUE);
      HnswGraphSearcher.search(scorer(graph), walk, graph, allowed == null ? null : useful(graph));
      leaders.addAll(List.of(walk.topDocs().scoreDocs));
    }
    IntHashSet met = new IntHashSet();
    leaders.forEach(leader -> met.add(leader.doc));
    // A graph that is small, or in which the walk could not fill its beam, is read through.
    boolean all = leaders.size() < hits.k();
    for (int i = 0, count = all ? graph.size() : index.at(graph.strays()); i < count; i++) {
      int node = all ? i : index.at(graph.strays() + 1 + i);
      if (!met.contains(node) && isUseful(graph, node)) {
        leaders.add(new ScoreDoc(node, cosine(graph.vector(node))));
      }
    }
    leaders.sort(Comparator.comparingDouble(leader -> -leader.score));
    return leaders;
  }

  /** Gives the collector the allowed rows that have this vector, for as long as it takes them. */
  private void offer(int vector, float cosine) throws IOException {
    for (int copy = vector; copy != NONE; copy = index.nextEqual(copy)) {
      if (allowed == null || allowed.get(copy)) {
        if (!hits.collect(vectors.ordToDoc(copy), cosine)) {
          return;
        }
        collected++;
      }
    }
  }

  private float cosine(int vector) throws IOException {
    hits.incVisitedCount(1);
    return VectorUtil.dotProduct(query, vectors.vectorValue(vector));
  }

  private boolean isAnyCopyAllowed(int vector) throws IOException {
    int copy = vector;
    while (allowed != null && copy != NONE && !allowed.get(copy)) {
      copy = index.nextEqual(copy);
    }
    return copy != NONE;
  }

  private boolean isUseful(StoredIndex.Graph graph, int node) throws IOException {
    return isAnyCopyAllowed(graph.vector(node)) || holdsAllowed(graph.group(node));
  }

  private boolean holdsAllowed(int set) throws IOException {
    if (set == NONE) {
      return false;
    }
    StoredIndex.Graph graph = index.isGraph(set) ? index.graph(set) : null;
    for (int i = 0, count = Math.abs(index.at(set)); i < count; i++) {
      if (graph == null ? isAnyCopyAllowed(index.at(set + 1 + i)) : isUseful(graph, i)) {
        return true;
      }
    }
    return false;
  }

  private Bits useful(StoredIndex.Graph graph) {
    return new Bits() {
      @Override
      public boolean get(int node) {
        try {
          return isUseful(graph, node);
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }

      @Override
      public int length() {
        return graph.size();
      }
    };
  }

  private RandomVectorScorer scorer(StoredIndex.Graph graph) {
    return new RandomVectorScorer.AbstractRandomVectorScorer(vectors) {
      @Override
      public float score(int node) throws IOException {
        return cosine(graph.vector(node));
      }
    };
  }
}
