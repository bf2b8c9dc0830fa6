package imgest.row;

import imgest.api.Cursor;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes cursors from lists and from other cursors. */
public final class Cursors {
  private Cursors() {}

  public static <T> Cursor<T> of(List<T> items) {
    return new Cursor<>() {
      @Override
      public Iterator<T> iterator() {
        return items.iterator();
      }

      @Override
      public void close() {}
    };
  }

  /**
   * Reads a cursor for each of these in turn, with one open at a time, and converts what they give.
   */
  public static <S, A, B> Cursor<B> chain(
      List<S> sources, Function<S, Cursor<A>> open, Function<A, B> convert) {
    Iterator<S> left = sources.iterator();
    return new Lookahead<>() {
      private Cursor<A> current = of(List.of());
      private Iterator<A> items = current.iterator();

      @Override
      protected @Nullable B fetch() {
        while (!items.hasNext() && left.hasNext()) {
          close();
          current = open.apply(left.next());
          items = current.iterator();
        }
        return items.hasNext() ? convert.apply(items.next()) : null;
      }

      @Override
      public void close() {
        current.close();
        current = of(List.of());
      }
    };
  }
}
