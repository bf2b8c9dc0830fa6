package imgest.row;

import imgest.api.Cursor;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A cursor over something that can only be asked for its next item. */
public abstract class Lookahead<T> implements Cursor<T> {
  /** Returns the next item, or null at the end. */
  protected abstract @Nullable T fetch();

  @Override
  public final Iterator<T> iterator() {
    return new Iterator<>() {
      private @Nullable T next;
      private boolean ended;

      @Override
      public boolean hasNext() {
        if (next == null && !ended) {
          next = fetch();
          ended = next == null;
        }
        return !ended;
      }

      @Override
      public T next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        T item = Objects.requireNonNull(next);
        next = null;
        return item;
      }
    };
  }
}
