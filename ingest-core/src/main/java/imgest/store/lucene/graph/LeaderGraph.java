package imgest.store.lucene.graph;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.internal.hppc.IntArrayList;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.util.hnsw.HnswGraphBuilder;
import org.apache.lucene.util.hnsw.HnswGraphSearcher;
import org.apache.lucene.util.hnsw.OnHeapHnswGraph;
import org.apache.lucene.util.hnsw.RandomVectorScorer;
import org.apache.lucene.util.hnsw.RandomVectorScorerSupplier;

/** Sorts a set of vectors into leaders, which an HNSW graph joins, and their groups. */
final class LeaderGraph implements RandomVectorScorerSupplier {
  private static final int NEIGHBOURS = 16;
  private static final int BEAM = 200;

  /** The width of a walk that only looks for something very near. */
  private static final int NARROW_BEAM = 16;

  /** A node of the graph. */
  static final class Leader {
    final int vector;
    final IntArrayList group = new IntArrayList(0);
    float leastCosine = 1;

    private Leader(int vector) {
      this.vector = vector;
    }
  }

  final List<Leader> leaders = new ArrayList<>();

  /** The nodes that a walk towards their own vector misses. Every search looks at them. */
  final IntArrayList strays = new IntArrayList();

  private final SegmentVectors vectors;
  private final HnswGraphBuilder builder;

  /** A vector with at least this cosine to a leader joins a group. */
  LeaderGraph(SegmentVectors vectors, int[] set, double groupCosine) throws IOException {
    this.vectors = vectors;
    this.builder = HnswGraphBuilder.create(this, NEIGHBOURS, BEAM, set.length);
    IntArrayList followers = new IntArrayList();
    for (int vector : set) {
      ScoreDoc near = leaders.isEmpty() ? null : nearest(vectors.get(vector), NARROW_BEAM);
      if (near != null && near.score >= groupCosine) {
        followers.add(vector, near.doc);
      } else {
        leaders.add(new Leader(vector));
        builder.addGraphNode(leaders.size() - 1);
      }
    }
    for (int i = 0; i < followers.size(); i += 2) {
      follow(followers.get(i), followers.get(i + 1));
    }
    for (int node = 0; node < leaders.size(); node++) {
      float[] own = vectors.get(leaders.get(node).vector);
      if (nearest(own, NARROW_BEAM).doc != node && nearest(own, BEAM).doc != node) {
        strays.add(node);
      }
    }
  }

  /** Puts a vector into the group of its nearest leader, which may have come after the first. */
  private void follow(int vector, int firstLeader) throws IOException {
    float[] own = vectors.get(vector);
    float first = vectors.cosine(own, leaders.get(firstLeader).vector);
    ScoreDoc best = nearest(own, NARROW_BEAM);
    Leader leader = leaders.get(best.score > first ? best.doc : firstLeader);
    leader.group.add(vector);
    leader.leastCosine = Math.min(leader.leastCosine, Math.max(best.score, first));
  }

  OnHeapHnswGraph links() {
    return builder.getGraph();
  }

  private ScoreDoc nearest(float[] query, int beam) throws IOException {
    return HnswGraphSearcher.search(scorer(query), beam, links(), null, Integer.MAX_VALUE)
        .topDocs()
        .scoreDocs[0];
  }

  @Override
  public RandomVectorScorer scorer(int node) throws IOException {
    return scorer(vectors.get(leaders.get(node).vector));
  }

  private RandomVectorScorer scorer(float[] query) {
    return new RandomVectorScorer.AbstractRandomVectorScorer(vectors.values()) {
      @Override
      public float score(int node) throws IOException {
        return vectors.cosine(query, leaders.get(node).vector);
      }
    };
  }

  @Override
  public RandomVectorScorerSupplier copy() {
    throw new UnsupportedOperationException("One thread builds a graph");
  }
}
