package imgest.store.lucene.graph;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.function.BooleanSupplier;
import org.apache.lucene.codecs.CodecUtil;
import org.apache.lucene.codecs.KnnFieldVectorsWriter;
import org.apache.lucene.codecs.KnnVectorsReader;
import org.apache.lucene.codecs.KnnVectorsWriter;
import org.apache.lucene.index.FieldInfo;
import org.apache.lucene.index.FieldInfos;
import org.apache.lucene.index.IndexFileNames;
import org.apache.lucene.index.MergeState;
import org.apache.lucene.index.SegmentReadState;
import org.apache.lucene.index.SegmentWriteState;
import org.apache.lucene.index.Sorter;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexOutput;
import org.apache.lucene.util.hnsw.RandomAccessVectorValues;
import org.jspecify.annotations.Nullable;

/**
 * Writes a segment's vectors, whether new or merged, and then builds their index from that file.
 */
final class GroupedHnswWriter extends KnnVectorsWriter {
  private final SegmentWriteState state;
  private final BooleanSupplier abandoned;
  private final KnnVectorsWriter vectors;
  private @Nullable FieldInfo field;

  GroupedHnswWriter(SegmentWriteState state, BooleanSupplier abandoned) throws IOException {
    this.state = state;
    this.abandoned = abandoned;
    this.vectors = GroupedHnswFormat.VECTORS.fieldsWriter(state);
  }

  @Override
  public KnnFieldVectorsWriter<?> addField(FieldInfo added) throws IOException {
    field = added;
    return vectors.addField(added);
  }

  @Override
  public void flush(int maxDoc, Sorter.DocMap sortMap) throws IOException {
    vectors.flush(maxDoc, sortMap);
  }

  @Override
  public void mergeOneField(FieldInfo merged, MergeState mergeState) throws IOException {
    field = merged;
    vectors.mergeOneField(merged, mergeState);
  }

  @Override
  public void finish() throws IOException {
    vectors.finish();
    vectors.close();
    FieldInfo only = requireNonNull(field);
    SegmentReadState written =
        new SegmentReadState(
            state.directory,
            state.segmentInfo,
            new FieldInfos(new FieldInfo[] {only}),
            IOContext.READ,
            state.segmentSuffix);
    String name =
        IndexFileNames.segmentFileName(
            state.segmentInfo.name, state.segmentSuffix, GroupedHnswFormat.EXTENSION);
    try (KnnVectorsReader reader = GroupedHnswFormat.VECTORS.fieldsReader(written);
        IndexOutput out = state.directory.createOutput(name, state.context)) {
      CodecUtil.writeIndexHeader(
          out,
          GroupedHnswFormat.NAME,
          GroupedHnswFormat.VERSION,
          state.segmentInfo.getId(),
          state.segmentSuffix);
      var values = (RandomAccessVectorValues.Floats) reader.getFloatVectorValues(only.name);
      new IndexBuilder(new SegmentVectors(values, abandoned), out).write();
      CodecUtil.writeFooter(out);
    }
  }

  @Override
  public long ramBytesUsed() {
    return vectors.ramBytesUsed();
  }

  @Override
  public void close() throws IOException {
    vectors.close();
  }
}
