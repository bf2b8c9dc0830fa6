package imgest.store.lucene;

import imgest.api.MetadataColumn;
import imgest.row.Column;
import imgest.row.Filter;
import imgest.row.KeyRange;
import java.io.IOException;
import java.time.LocalDateTime;
import java.util.Comparator;
import java.util.List;
import org.apache.lucene.document.LongPoint;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.util.FixedBitSet;

/** Finds the live documents of one segment that pass a filter. */
record SegmentFilter(LeafReader segment) {
  FixedBitSet passing(Filter filter) throws IOException {
    if (filter instanceof KeyRange keys) {
      return inRange(keys);
    }
    if (filter instanceof Filter.Comparison test) {
      return test.column().equals(Column.of(MetadataColumn.CAPTURED_AT))
          ? byCaptureTime(test)
          : byReading(test);
    }
    boolean all = filter instanceof Filter.AllOf;
    List<Filter> parts = filter.parts();
    FixedBitSet documents = passing(parts.get(0));
    for (Filter part : parts.subList(1, parts.size())) {
      if (all) {
        documents.and(passing(part));
      } else {
        documents.or(passing(part));
      }
    }
    return documents;
  }

  /** Walks the keys, since Lucene's own queries refuse a bound of over 1000 bytes. */
  private FixedBitSet inRange(KeyRange keys) throws IOException {
    FixedBitSet documents = new FixedBitSet(segment.maxDoc());
    if (keys.equals(KeyRange.ALL)) {
      documents.set(0, segment.maxDoc());
      return segment.getLiveDocs() == null ? documents : FixedBitSet.copyOf(segment.getLiveDocs());
    }
    KeyWalk walk = new KeyWalk(segment, keys);
    for (int document = walk.next(); document != KeyWalk.END; document = walk.next()) {
      documents.set(document);
    }
    return documents;
  }

  /** Capture times have an index of their own, in whole seconds. */
  private FixedBitSet byCaptureTime(Filter.Comparison test) throws IOException {
    LocalDateTime time = (LocalDateTime) test.value();
    long lastBefore = RowDocument.seconds(time.minusNanos(1));
    long from = test.operator() == Filter.Operator.LESS ? Long.MIN_VALUE : lastBefore + 1;
    long to =
        switch (test.operator()) {
          case LESS -> lastBefore;
          case EQUAL -> RowDocument.seconds(time);
          case AT_LEAST -> Long.MAX_VALUE;
        };
    IndexSearcher searcher = new IndexSearcher(segment);
    searcher.setQueryCache(null);
    Scorer dated =
        searcher
            .createWeight(
                LongPoint.newRangeQuery(RowDocument.CAPTURED, from, to),
                ScoreMode.COMPLETE_NO_SCORES,
                1)
            .scorer(segment.getContext());
    FixedBitSet documents = new FixedBitSet(segment.maxDoc());
    documents.or(dated == null ? DocIdSetIterator.empty() : dated.iterator());
    documents.and(inRange(KeyRange.ALL));
    return documents;
  }

  @SuppressWarnings("unchecked") // The values of each type of column compare with each other.
  private FixedBitSet byReading(Filter.Comparison test) throws IOException {
    FixedBitSet documents = inRange(KeyRange.ALL);
    Comparator<Object> order =
        (one, other) ->
            one instanceof String text
                ? KeyRange.ORDER.compare(text, (String) other)
                : ((Comparable<Object>) one).compareTo(other);
    for (int document = 0; document < segment.maxDoc(); document++) {
      Object value =
          documents.get(document)
              ? RowDocument.withoutVector(segment, document).columns().get(test.column())
              : null;
      if (value == null || !test.operator().holds(order.compare(value, test.value()))) {
        documents.clear(document);
      }
    }
    return documents;
  }
}
