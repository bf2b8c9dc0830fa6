package imgest.store.lucene;

import imgest.row.KeyRange;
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

/** The live documents whose key lies in a range, in the order of their keys. */
final class KeyWalk {
  static final int END = PostingsEnum.NO_MORE_DOCS;

  private final @Nullable BytesRef end;
  private final TermsEnum paths;
  private final @Nullable Bits live;
  private @Nullable BytesRef path;
  private @Nullable PostingsEnum postings;

  KeyWalk(IndexReader reader, KeyRange keys) throws IOException {
    Terms terms = MultiTerms.getTerms(reader, RowDocument.PATH);
    this.end = keys.before() == null ? null : new BytesRef(keys.before());
    this.paths = terms == null ? TermsEnum.EMPTY : terms.iterator();
    this.live = MultiBits.getLiveDocs(reader);
    this.path =
        paths.seekCeil(new BytesRef(keys.from())) == TermsEnum.SeekStatus.END ? null : paths.term();
  }

  int next() throws IOException {
    while (path != null && (end == null || path.compareTo(end) < 0)) {
      // Replaced and deleted rows keep their path until a merge.
      postings = paths.postings(postings, PostingsEnum.NONE);
      int document = postings.nextDoc();
      while (document != END && live != null && !live.get(document)) {
        document = postings.nextDoc();
      }
      path = paths.next();
      if (document != END) {
        return document;
      }
    }
    return END;
  }
}
