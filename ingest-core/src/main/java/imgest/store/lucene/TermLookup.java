package imgest.store.lucene;

import java.io.IOException;
import java.util.OptionalInt;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.index.MultiBits;
import org.apache.lucene.index.MultiTerms;
import org.apache.lucene.index.PostingsEnum;
import org.apache.lucene.index.Terms;
import org.apache.lucene.index.TermsEnum;
import org.apache.lucene.util.Bits;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/**
 * Finds documents by the values of one field, on one thread. It keeps one cursor for all values,
 * where a query would set up every segment again for each.
 */
final class TermLookup {
  private final TermsEnum cursor;
  private final @Nullable Bits live;
  private @Nullable PostingsEnum reused;

  TermLookup(IndexReader reader, String field) throws IOException {
    Terms terms = MultiTerms.getTerms(reader, field);
    cursor = terms == null ? TermsEnum.EMPTY : terms.iterator();
    live = MultiBits.getLiveDocs(reader);
  }

  /** Returns the first document that has this value and is not deleted. */
  OptionalInt first(String value) throws IOException {
    if (cursor.seekExact(new BytesRef(value))) {
      PostingsEnum documents = cursor.postings(reused, PostingsEnum.NONE);
      reused = documents;
      while (documents.nextDoc() != PostingsEnum.NO_MORE_DOCS) {
        if (live == null || live.get(documents.docID())) {
          return OptionalInt.of(documents.docID());
        }
      }
    }
    return OptionalInt.empty();
  }
}
