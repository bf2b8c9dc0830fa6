package imgest.dataset;

import imgest.api.Cursor;
import imgest.api.StoredImage;
import imgest.row.Lookahead;
import imgest.source.PathMap;
import imgest.store.VectorStore;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows under some prefixes, with their paths as this machine sees them. */
public final class LocalListing extends Lookahead<StoredImage> {
  private final VectorStore store;
  private final Iterator<String> prefixes;
  private final PathMap paths;
  private @Nullable Cursor<StoredImage> cursor;
  private Iterator<StoredImage> rows = Collections.emptyIterator();

  public LocalListing(VectorStore store, List<String> prefixes, PathMap paths) {
    this.store = store;
    this.prefixes = prefixes.iterator();
    this.paths = paths;
  }

  @Override
  protected @Nullable StoredImage fetch() {
    while (!rows.hasNext()) {
      if (!prefixes.hasNext()) {
        return null;
      }
      close();
      cursor = store.list(prefixes.next());
      rows = cursor.iterator();
    }
    StoredImage row = rows.next();
    return new StoredImage(paths.toLocal(row.path()), row.metadata());
  }

  @Override
  public void close() {
    if (cursor != null) {
      cursor.close();
      cursor = null;
    }
  }
}
