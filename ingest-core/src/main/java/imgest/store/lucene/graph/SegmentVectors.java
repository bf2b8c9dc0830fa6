package imgest.store.lucene.graph;

import java.io.IOException;
import java.util.function.BooleanSupplier;
import org.apache.lucene.index.MergePolicy.MergeAbortedException;
import org.apache.lucene.util.VectorUtil;
import org.apache.lucene.util.hnsw.RandomAccessVectorValues;

/** The vectors of a segment whose index is being built, by their number in the segment. */
record SegmentVectors(RandomAccessVectorValues.Floats values, BooleanSupplier abandoned) {
  int count() {
    return values.size();
  }

  /** Returns a copy. Every step of a build calls this, so it is also where a build is ended. */
  float[] get(int vector) throws IOException {
    if (abandoned.getAsBoolean()) {
      throw new MergeAbortedException();
    }
    return values.vectorValue(vector).clone();
  }

  float cosine(float[] query, int vector) throws IOException {
    return VectorUtil.dotProduct(query, values.vectorValue(vector));
  }
}
