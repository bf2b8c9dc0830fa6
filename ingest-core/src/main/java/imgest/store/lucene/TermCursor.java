package imgest.store.lucene;

import java.io.IOException;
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
 * Finds documents by the values of one field, on one thread. One cursor serves many values, where a
 * query would set up every segment again for each.
 */
final class TermCursor {
  static final int NONE = PostingsEnum.NO_MORE_DOCS;

  private final TermsEnum values;
  private final @Nullable Bits live;
  private @Nullable PostingsEnum reused;

  TermCursor(IndexReader reader, String field) throws IOException {
    Terms terms = MultiTerms.getTerms(reader, field);
    values = terms == null ? TermsEnum.EMPTY : terms.iterator();
    live = MultiBits.getLiveDocs(reader);
  }

  /** Returns the first live document that has this value, or {@link #NONE}. */
  int find(String value) throws IOException {
    return values.seekExact(new BytesRef(value)) ? document() : NONE;
  }

  /** Moves to the first value that is not below this one, and returns it, or null at the end. */
  @Nullable BytesRef seek(String from) throws IOException {
    return values.seekCeil(new BytesRef(from)) == TermsEnum.SeekStatus.END ? null : values.term();
  }

  /** Moves to the next value, and returns it, or null at the end. */
  @Nullable BytesRef next() throws IOException {
    return values.next();
  }

  /**
   * Returns the first live document that has the present value, or {@link #NONE}. Replaced and
   * deleted rows keep their values until a merge.
   */
  int document() throws IOException {
    PostingsEnum documents = values.postings(reused, PostingsEnum.NONE);
    reused = documents;
    int document = documents.nextDoc();
    while (document != NONE && live != null && !live.get(document)) {
      document = documents.nextDoc();
    }
    return document;
  }
}
