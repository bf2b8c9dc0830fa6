package imgest.store.lucene;

import static org.apache.lucene.search.DocIdSetIterator.NO_MORE_DOCS;

import imgest.store.lucene.graph.GroupedHnswFormat;
import java.io.IOException;
import org.apache.lucene.index.FieldInfo;
import org.apache.lucene.index.FloatVectorValues;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.search.AbstractKnnCollector;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.TopDocs;
import org.apache.lucene.search.TotalHits;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.FixedBitSet;
import org.apache.lucene.util.VectorUtil;
import org.apache.lucene.util.hnsw.NeighborQueue;
import org.jspecify.annotations.Nullable;

/** Collects the documents nearest to a query from all segments. Scores are cosines. */
final class NearestRows extends AbstractKnnCollector {
  /** The beam of a search that compares every row. */
  static final int EVERY_ROW = Integer.MAX_VALUE;

  /** Rows that a filter lets through are read one by one if they are this few, or a twentieth. */
  private static final int FEW_ROWS = 5000;

  private final float[] query;
  private final int wanted;
  private final NeighborQueue best;
  private final float floor;
  private int firstDocument;

  /**
   * Prepares one search.
   *
   * @param beam how many candidates a walk of the index keeps
   * @param floor the least cosine of a hit
   */
  NearestRows(float[] query, int wanted, int beam, double floor) {
    super(beam, Integer.MAX_VALUE);
    this.query = query;
    this.wanted = wanted;
    this.best = new NeighborQueue(wanted, false);
    this.floor = (float) floor;
  }

  /** Returns the hits, best first. */
  ScoreDoc[] in(Passing rows) throws IOException {
    for (LeafReaderContext leaf : rows.reader().leaves()) {
      LeafReader segment = leaf.reader();
      firstDocument = leaf.docBase;
      FixedBitSet passing = rows.in(leaf);
      Bits allowed = passing == null ? segment.getLiveDocs() : passing;
      if (k() == EVERY_ROW
          || !isIndexed(segment)
          || (passing != null && passing.cardinality() <= FEW_ROWS + segment.maxDoc() / 20)) {
        scan(segment, allowed);
      } else {
        segment.searchNearestVectors(RowDocument.VECTOR, query, this, allowed);
      }
    }
    return topDocs().scoreDocs;
  }

  /**
   * Says whether a segment has an index to trust. Copies can hide rows in the graph of format 1.
   */
  static boolean isIndexed(LeafReader segment) {
    FieldInfo field = segment.getFieldInfos().fieldInfo(RowDocument.VECTOR);
    return field != null && GroupedHnswFormat.wrote(field);
  }

  private void scan(LeafReader segment, @Nullable Bits allowed) throws IOException {
    FloatVectorValues vectors = segment.getFloatVectorValues(RowDocument.VECTOR);
    while (vectors != null && vectors.nextDoc() != NO_MORE_DOCS) {
      if (allowed == null || allowed.get(vectors.docID())) {
        collect(vectors.docID(), VectorUtil.dotProduct(query, vectors.vectorValue()));
      }
    }
  }

  @Override
  public boolean collect(int document, float cosine) {
    return cosine >= floor && best.insertWithOverflow(firstDocument + document, cosine);
  }

  @Override
  public float minCompetitiveSimilarity() {
    return best.size() < wanted ? floor : best.topScore();
  }

  @Override
  public int numCollected() {
    return best.size();
  }

  @Override
  public TopDocs topDocs() {
    ScoreDoc[] hits = new ScoreDoc[best.size()];
    for (int i = hits.length - 1; i >= 0; i--) {
      float cosine = Math.min(1, best.topScore());
      hits[i] = new ScoreDoc(best.pop(), cosine);
    }
    return new TopDocs(new TotalHits(hits.length, TotalHits.Relation.EQUAL_TO), hits);
  }
}
