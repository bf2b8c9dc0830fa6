package imgest.store.lucene.graph;

import java.io.IOException;
import org.apache.lucene.codecs.CodecUtil;
import org.apache.lucene.codecs.KnnVectorsReader;
import org.apache.lucene.index.ByteVectorValues;
import org.apache.lucene.index.FloatVectorValues;
import org.apache.lucene.index.IndexFileNames;
import org.apache.lucene.index.SegmentReadState;
import org.apache.lucene.search.KnnCollector;
import org.apache.lucene.store.IndexInput;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.IOUtils;
import org.apache.lucene.util.hnsw.RandomAccessVectorValues;
import org.jspecify.annotations.Nullable;

/** Opens a segment's vectors and their index. */
final class GroupedHnswReader extends KnnVectorsReader {
  private final KnnVectorsReader vectors;
  private final IndexInput index;
  private final long start;

  GroupedHnswReader(SegmentReadState state) throws IOException {
    vectors = GroupedHnswFormat.VECTORS.fieldsReader(state);
    IndexInput opened = null;
    try {
      opened =
          state.directory.openInput(
              IndexFileNames.segmentFileName(
                  state.segmentInfo.name, state.segmentSuffix, GroupedHnswFormat.EXTENSION),
              state.context);
      CodecUtil.checkIndexHeader(
          opened,
          GroupedHnswFormat.NAME,
          GroupedHnswFormat.VERSION,
          GroupedHnswFormat.VERSION,
          state.segmentInfo.getId(),
          state.segmentSuffix);
      start = opened.getFilePointer();
      CodecUtil.retrieveChecksum(opened);
      index = opened;
    } catch (IOException | RuntimeException e) {
      IOUtils.closeWhileHandlingException(vectors, opened);
      throw e;
    }
  }

  /** The collector's {@code k} is the width of the walk, and may be more than the hits it keeps. */
  @Override
  public void search(String field, float[] query, KnnCollector hits, @Nullable Bits documents)
      throws IOException {
    long bytes = index.length() - CodecUtil.footerLength() - start;
    new IndexSearch(
            new StoredIndex(index.randomAccessSlice(start, bytes), (int) (bytes / Integer.BYTES)),
            (RandomAccessVectorValues.Floats) vectors.getFloatVectorValues(field),
            query,
            hits,
            documents)
        .run();
  }

  @Override
  public void search(String field, byte[] query, KnnCollector hits, Bits documents) {
    throw new UnsupportedOperationException("The store holds no vectors of bytes");
  }

  @Override
  public FloatVectorValues getFloatVectorValues(String field) throws IOException {
    return vectors.getFloatVectorValues(field);
  }

  @Override
  public ByteVectorValues getByteVectorValues(String field) throws IOException {
    return vectors.getByteVectorValues(field);
  }

  @Override
  public void checkIntegrity() throws IOException {
    vectors.checkIntegrity();
    CodecUtil.checksumEntireFile(index);
  }

  @Override
  public long ramBytesUsed() {
    return vectors.ramBytesUsed();
  }

  @Override
  public void close() throws IOException {
    IOUtils.close(vectors, index);
  }
}
