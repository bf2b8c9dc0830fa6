package imgest.store.lucene.graph;

import static imgest.store.lucene.graph.StoredIndex.NONE;

import imgest.row.Vectors;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.lucene.store.DataOutput;
import org.apache.lucene.util.FixedBitSet;
import org.apache.lucene.util.VectorUtil;
import org.apache.lucene.util.hnsw.HnswGraph;
import org.apache.lucene.util.hnsw.NeighborArray;

/** Builds and writes a segment's index, in the layout that the package describes. */
final class IndexBuilder {
  /**
   * One less the cosine within which a vector joins a group. Two near copies of one picture can be
   * this far from each other.
   */
  private static final double REACH = 0.15;

  /** A group that gets a graph of its own has groups of this much less reach. */
  private static final double NARROWING = 3;

  /** Floats cannot tell vectors apart that are much closer than this. */
  private static final double LEAST_REACH = 1e-5;

  /** A set up to this size is read through in about the time of a walk. */
  private static final int LONGEST_PLAIN_LIST = 1000;

  private final SegmentVectors vectors;
  private final DataOutput out;
  private int position;

  IndexBuilder(SegmentVectors vectors, DataOutput out) {
    this.vectors = vectors;
    this.out = out;
  }

  void write() throws IOException {
    int[] distinct = writeChains();
    put(distinct.length > LONGEST_PLAIN_LIST ? writeGraph(distinct, REACH) : writeList(distinct));
  }

  /** Chains equal vectors together, and returns the first of each chain. */
  private int[] writeChains() throws IOException {
    long[] byHash = new long[vectors.count()];
    for (int vector = 0; vector < byHash.length; vector++) {
      byHash[vector] = (long) Arrays.hashCode(vectors.get(vector)) << 32 | vector;
    }
    Arrays.sort(byHash);
    int[] next = new int[byHash.length];
    Arrays.fill(next, NONE);
    FixedBitSet copies = new FixedBitSet(byHash.length);
    for (int i = 1; i < byHash.length; i++) {
      int before = (int) byHash[i - 1];
      int vector = (int) byHash[i];
      if (byHash[i - 1] >> 32 == byHash[i] >> 32
          && Arrays.equals(vectors.get(before), vectors.get(vector))) {
        next[before] = vector;
        copies.set(vector);
      }
    }
    put(next);
    return IntStream.range(0, next.length).filter(vector -> !copies.get(vector)).toArray();
  }

  private int writeList(int[] set) throws IOException {
    int start = put(set.length);
    put(set);
    return start;
  }

  private int writeGroup(int[] group, double reach) throws IOException {
    if (group.length == 0) {
      return NONE;
    }
    return group.length > LONGEST_PLAIN_LIST && reach > LEAST_REACH && hasNeighbourhoods(group)
        ? writeGraph(group, reach)
        : writeList(group);
  }

  private int writeGraph(int[] set, double reach) throws IOException {
    LeaderGraph graph = new LeaderGraph(vectors, set, 1 - reach);
    int count = graph.leaders.size();
    int[] topLevels = new int[count];
    for (int level = 1; level < graph.links().numLevels(); level++) {
      for (HnswGraph.NodesIterator nodes = graph.links().getNodesOnLevel(level);
          nodes.hasNext(); ) {
        topLevels[nodes.nextInt()] = level;
      }
    }
    int[] table = new int[StoredIndex.NODE_INTS * count];
    for (int node = 0, at = 0; node < count; node++) {
      LeaderGraph.Leader leader = graph.leaders.get(node);
      table[at++] = leader.vector;
      table[at++] = Float.floatToIntBits((float) Vectors.angle(leader.leastCosine));
      table[at++] = writeGroup(leader.group.toArray(), reach / NARROWING);
      table[at++] = position;
      for (int level = 0; level <= topLevels[node]; level++) {
        NeighborArray links = graph.links().getNeighbors(level, node);
        writeList(Arrays.copyOf(links.nodes(), links.size()));
      }
    }
    int start = put(-count, graph.links().entryNode(), graph.links().numLevels());
    writeList(graph.strays.toArray());
    put(table);
    return start;
  }

  /**
   * Says whether a group's members have near neighbours of their own, judging by a sample. Scans of
   * one form do. Copies that differ by noise lie each in its own direction from their centre, which
   * gives a walk nothing to follow, so only reading them all finds the best.
   */
  private boolean hasNeighbourhoods(int[] group) throws IOException {
    float[][] sample = new float[512][];
    float[] centre = new float[vectors.values().dimension()];
    for (int i = 0; i < sample.length; i++) {
      sample[i] = vectors.get(group[(int) ((long) i * group.length / sample.length)]);
      VectorUtil.add(centre, sample[i]);
    }
    for (int i = 0; i < sample.length; i++) {
      for (int d = 0; d < centre.length; d++) {
        sample[i][d] -= centre[d] / sample.length;
      }
      sample[i] = Vectors.normalised(sample[i]);
    }
    int withNeighbour = 0;
    for (int probe = 0; probe < sample.length; probe += 16) {
      float[] direction = sample[probe];
      if (Arrays.stream(sample)
          .anyMatch(
              other -> other != direction && VectorUtil.dotProduct(direction, other) > 0.45)) {
        withNeighbour++;
      }
    }
    return withNeighbour > sample.length / 16 / 2;
  }

  /** Appends ints, and returns the position of the first. */
  private int put(int... values) throws IOException {
    for (int value : values) {
      out.writeInt(value);
    }
    position += values.length;
    return position - values.length;
  }
}
