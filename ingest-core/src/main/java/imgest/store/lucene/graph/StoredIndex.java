package imgest.store.lucene.graph;

import java.io.IOException;
import org.apache.lucene.index.CorruptIndexException;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.store.RandomAccessInput;
import org.apache.lucene.util.hnsw.HnswGraph;

/** Reads a segment's index in place, in the layout that the package describes. */
record StoredIndex(RandomAccessInput bytes, int length) {
  static final int NONE = -1;
  static final int NODE_INTS = 4;

  int at(int position) throws IOException {
    return bytes.readInt((long) position * Integer.BYTES);
  }

  int root() throws IOException {
    return at(length - 1);
  }

  int nextEqual(int vector) throws IOException {
    int next = at(vector);
    // A chain always rises. Altered bytes could make it a loop.
    if (next != NONE && next <= vector) {
      throw new CorruptIndexException(
          "a chain of equal vectors does not rise", GroupedHnswFormat.NAME);
    }
    return next;
  }

  boolean isGraph(int set) throws IOException {
    return at(set) < 0;
  }

  Graph graph(int set) throws IOException {
    return new Graph(set);
  }

  /** A set in the form of a graph, for one walk at a time. */
  final class Graph extends HnswGraph {
    private final int start;
    private final int size;
    private final int table;
    private int nextLink;
    private int linksLeft;

    private Graph(int start) throws IOException {
      this.start = start;
      this.size = -at(start);
      this.table = strays() + 1 + at(strays());
    }

    /** Returns the position of the list of stray nodes. */
    int strays() {
      return start + 3;
    }

    int vector(int node) throws IOException {
      return at(table + NODE_INTS * node);
    }

    float radius(int node) throws IOException {
      return Float.intBitsToFloat(at(table + NODE_INTS * node + 1));
    }

    int group(int node) throws IOException {
      return at(table + NODE_INTS * node + 2);
    }

    @Override
    public void seek(int level, int node) throws IOException {
      int links = at(table + NODE_INTS * node + 3);
      for (int below = 0; below < level; below++) {
        links += 1 + at(links);
      }
      linksLeft = at(links);
      nextLink = links + 1;
    }

    @Override
    public int nextNeighbor() throws IOException {
      return linksLeft-- > 0 ? at(nextLink++) : DocIdSetIterator.NO_MORE_DOCS;
    }

    @Override
    public int size() {
      return size;
    }

    @Override
    public int entryNode() throws IOException {
      return at(start + 1);
    }

    @Override
    public int numLevels() throws IOException {
      return at(start + 2);
    }

    @Override
    public NodesIterator getNodesOnLevel(int level) {
      throw new UnsupportedOperationException("A walk does not list a level");
    }
  }
}
