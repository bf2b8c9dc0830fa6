package imgest.store.lucene;

import imgest.store.RowReader;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.FieldType;
import org.apache.lucene.index.IndexOptions;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.LeafReaderContext;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.DocIdSetIterator;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.ScoreMode;
import org.apache.lucene.search.Scorer;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.search.Weight;
import org.apache.lucene.util.hnsw.NeighborQueue;
import org.jspecify.annotations.Nullable;

/** The field that holds a row's words, and its search by BM25. */
final class WordIndex {
  private static final String FIELD = "words";

  private WordIndex() {}

  /** Returns the field for a text. No search asks for phrases, so it keeps no positions. */
  static Field field(String text) {
    FieldType type = new FieldType();
    type.setIndexOptions(IndexOptions.DOCS_AND_FREQS);
    return new Field(FIELD, text, type) {
      @Override
      public TokenStream tokenStream(@Nullable Analyzer ofTheWriter, TokenStream reuse) {
        return super.tokenStream(Words.ANALYZER, reuse);
      }
    };
  }

  static boolean isIn(IndexReader reader) throws IOException {
    return reader.getDocCount(FIELD) > 0;
  }

  /** Returns the best documents first. */
  static List<ScoreDoc> search(IndexSearcher searcher, RowReader.WordQuery query, Passing passing)
      throws IOException {
    BooleanQuery.Builder any = new BooleanQuery.Builder();
    Words.ofQuery(query.words()).stream()
        .limit(IndexSearcher.getMaxClauseCount())
        .forEach(term -> any.add(new TermQuery(new Term(FIELD, term)), BooleanClause.Occur.SHOULD));
    Weight weight = searcher.createWeight(searcher.rewrite(any.build()), ScoreMode.COMPLETE, 1);
    NeighborQueue best = new NeighborQueue(query.k(), false);
    for (LeafReaderContext leaf : searcher.getIndexReader().leaves()) {
      Scorer scorer = weight.scorer(leaf);
      if (scorer != null) {

        DocIdSetIterator matches = scorer.iterator();
        for (int document = matches.nextDoc();
            document != KeyWalk.END;
            document = matches.nextDoc()) {
          if (passing.has(leaf.docBase + document)) {
            best.insertWithOverflow(leaf.docBase + document, scorer.score());
          }
        }
      }
    }
    Deque<ScoreDoc> hits = new ArrayDeque<>();
    while (best.size() > 0) {
      float score = best.topScore();
      hits.addFirst(new ScoreDoc(best.pop(), score));
    }
    return List.copyOf(hits);
  }
}
