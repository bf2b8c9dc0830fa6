package imgest.store.lucene.graph;

import java.io.IOException;
import java.util.function.BooleanSupplier;
import org.apache.lucene.codecs.Codec;
import org.apache.lucene.codecs.KnnVectorsFormat;
import org.apache.lucene.codecs.KnnVectorsReader;
import org.apache.lucene.codecs.KnnVectorsWriter;
import org.apache.lucene.codecs.hnsw.DefaultFlatVectorScorer;
import org.apache.lucene.codecs.hnsw.FlatVectorsFormat;
import org.apache.lucene.codecs.lucene912.Lucene912Codec;
import org.apache.lucene.codecs.lucene99.Lucene99FlatVectorsFormat;
import org.apache.lucene.codecs.perfield.PerFieldKnnVectorsFormat;
import org.apache.lucene.index.FieldInfo;
import org.apache.lucene.index.SegmentReadState;
import org.apache.lucene.index.SegmentWriteState;

/**
 * Lucene's plain files of vectors, with this package's index beside them. It holds one field of
 * unit vectors, of any width, and its scores are cosines.
 */
public final class GroupedHnswFormat extends KnnVectorsFormat {
  static final String NAME = "ImgestGroupedHnsw";
  static final String EXTENSION = "groups";
  static final int VERSION = 1;
  static final FlatVectorsFormat VECTORS =
      new Lucene99FlatVectorsFormat(DefaultFlatVectorScorer.INSTANCE);

  private final BooleanSupplier abandoned;

  /** Lucene calls this when it meets the format's name in a segment. */
  public GroupedHnswFormat() {
    this(() -> false);
  }

  private GroupedHnswFormat(BooleanSupplier abandoned) {
    super(NAME);
    this.abandoned = abandoned;
  }

  /**
   * Returns the codec that writes this format.
   *
   * @param abandoned ends a build in progress, for which closing the writer would otherwise wait
   */
  public static Codec codec(BooleanSupplier abandoned) {
    KnnVectorsFormat format = new GroupedHnswFormat(abandoned);
    return new Lucene912Codec() {
      @Override
      public KnnVectorsFormat getKnnVectorsFormatForField(String field) {
        return format;
      }
    };
  }

  /** Says whether this format wrote a segment's field. */
  public static boolean wrote(FieldInfo field) {
    return NAME.equals(field.getAttribute(PerFieldKnnVectorsFormat.PER_FIELD_FORMAT_KEY));
  }

  @Override
  public KnnVectorsWriter fieldsWriter(SegmentWriteState state) throws IOException {
    return new GroupedHnswWriter(state, abandoned);
  }

  @Override
  public KnnVectorsReader fieldsReader(SegmentReadState state) throws IOException {
    return new GroupedHnswReader(state);
  }

  @Override
  public int getMaxDimensions(String field) {
    return Integer.MAX_VALUE;
  }
}
