package imgest.row;

import imgest.api.Cursor;
import java.util.Iterator;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A cursor over something that can only be asked for its next item. */
public abstract class Lookahead<T> implements Cursor<T> {
  /** Returns the next item, or null at the end. */
  protected abstract @Nullable T fetch();

  @Override
  public final Iterator<T> iterator() {
    return Stream.<@Nullable T>generate(this::fetch)
        .takeWhile(Objects::nonNull)
        .map(Objects::requireNonNull)
        .iterator();
  }
}
