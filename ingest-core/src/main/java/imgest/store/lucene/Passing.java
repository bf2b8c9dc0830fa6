package imgest.store.lucene;

import imgest.row.Filter;
import imgest.row.KeyRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.FixedBitSet;
import org.jspecify.annotations.Nullable;

/**
 * The documents of a reader that pass a filter.
 *
 * @param bySegment empty if the filter lets every row through
 */
record Passing(IndexReader reader, Filter filter, List<FixedBitSet> bySegment) {
  static Passing of(IndexReader reader, Filter filter) throws IOException {
    return filter.equals(KeyRange.ALL)
        ? new Passing(reader, filter, List.of())
        : listing(reader, filter);
  }

  /** The same without the rows of frames and pages. */
  static Passing picturesOf(IndexReader reader, Filter filter) throws IOException {
    Passing pictures = listing(reader, filter);
    for (LeafReaderContext leaf : reader.leaves()) {
      TermsEnum items = Terms.getTerms(leaf.reader(), SegmentWriter.ITEM).iterator();
      while (items.next() != null) {
        pictures.bySegment.get(leaf.ord).andNot(items.postings(null, PostingsEnum.NONE));
      }
    }
    return pictures;
  }

  private static Passing listing(IndexReader reader, Filter filter) throws IOException {
    List<FixedBitSet> bySegment = new ArrayList<>();
    for (LeafReaderContext leaf : reader.leaves()) {
      bySegment.add(new SegmentFilter(leaf.reader()).passing(filter));
    }
    return new Passing(reader, filter, bySegment);
  }

  /** Returns null if every live document of the segment passes. */
  @Nullable FixedBitSet in(LeafReaderContext leaf) {
    return bySegment.isEmpty() ? null : bySegment.get(leaf.ord);
  }

  boolean has(int document) {
    LeafReaderContext leaf = RowDocument.leaf(reader, document);
    Bits passing = bySegment.isEmpty() ? leaf.reader().getLiveDocs() : in(leaf);
    return passing == null || passing.get(document - leaf.docBase);
  }
}
