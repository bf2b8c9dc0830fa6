package imgest.store.lucene;

import imgest.row.KeyRange;
import java.io.IOException;
import org.apache.lucene.index.IndexReader;
import org.apache.lucene.util.BytesRef;
import org.jspecify.annotations.Nullable;

/** The live documents whose key lies in a range, in the order of their keys. */
final class KeyWalk {
  static final int END = TermCursor.NONE;

  private final @Nullable BytesRef end;
  private final TermCursor paths;
  private @Nullable BytesRef path;

  KeyWalk(IndexReader reader, KeyRange keys) throws IOException {
    this.end = keys.before() == null ? null : new BytesRef(keys.before());
    this.paths = new TermCursor(reader, RowDocument.PATH);
    this.path = paths.seek(keys.from());
  }

  int next() throws IOException {
    while (path != null && (end == null || path.compareTo(end) < 0)) {
      int document = paths.document();
      path = paths.next();
      if (document != END) {
        return document;
      }
    }
    return END;
  }
}
