package imgest.store.lucene;

import imgest.api.MetadataColumn;
import imgest.row.Column;
import imgest.row.Filter;
import imgest.row.KeyRange;
import imgest.row.Row;
import java.io.IOException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.document.LongPoint;
import org.apache.lucene.index.LeafReader;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.util.FixedBitSet;
import org.apache.lucene.util.IOFunction;

/** Finds the live documents of one segment that pass a filter. */
record SegmentFilter(LeafReader segment) {
  private static final Column CAPTURED_AT = Column.of(MetadataColumn.CAPTURED_AT);

  /** Narrows by the tests that an index serves, and then reads the rows that are left, once. */
  FixedBitSet passing(Filter filter) throws IOException {
    if (filter instanceof KeyRange keys) {
      return inRange(keys);
    }
    FixedBitSet documents = inRange(KeyRange.ALL);
    List<Filter> toRead = new ArrayList<>();
    narrow(documents, filter, toRead);
    if (!toRead.isEmpty()) {
      byReading(documents, Filter.allOf(toRead));
    }
    return documents;
  }

  private void narrow(FixedBitSet documents, Filter filter, List<Filter> toRead)
      throws IOException {
    if (filter instanceof KeyRange keys) {
      documents.and(inRange(keys));
    } else if (filter instanceof Filter.AllOf) {
      for (Filter part : filter.parts()) {
        narrow(documents, part, toRead);
      }
    } else if (filter instanceof Filter.Comparison test
        && test.column().equals(CAPTURED_AT)
        && test.operator() != Filter.Operator.NOT_EQUAL) {
      documents.and(byCaptureTime(test));
    } else {
      toRead.add(filter);
    }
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
    long lastAtMost = RowDocument.seconds(time);
    long from =
        switch (test.operator()) {
          case LESS, AT_MOST, NOT_EQUAL -> Long.MIN_VALUE;
          case EQUAL, AT_LEAST -> lastBefore + 1;
          case GREATER -> lastAtMost + 1;
        };
    long to =
        switch (test.operator()) {
          case LESS -> lastBefore;
          case EQUAL, AT_MOST -> lastAtMost;
          case AT_LEAST, GREATER, NOT_EQUAL -> Long.MAX_VALUE;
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

    return documents;
  }

  private void byReading(FixedBitSet documents, Filter filter) throws IOException {
    IOFunction<Integer, Row> rows = RowDocument.reader(segment, filter.columns().toList());
    for (int document = 0; document < segment.maxDoc(); document++) {
      if (documents.get(document) && !filter.passes(rows.apply(document))) {
        documents.clear(document);
      }
    }
  }
}
