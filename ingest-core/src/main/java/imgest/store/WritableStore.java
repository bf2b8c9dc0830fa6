package imgest.store;

import imgest.api.Listener;
import java.util.Collection;
import java.util.function.BooleanSupplier;

/** A store that is open for writing. Closing it may drop what has not been flushed. */
public interface WritableStore extends RowReader, RowSink {
  @Override
  default int width() {
    return info().dimension();
  }

  /**
   * Buffers the removal of items that have one row each. It is {@link #replace} without the search
   * for parts, which would take a server a query for each item.
   */
  void delete(Collection<String> keys);

  /**
   * Gives back the space of deleted rows, and brings old rows up to today's format. A writer calls
   * it when its work is done. It returns soon after it is told to stop, and a later call goes on.
   */
  default void compact(Listener listener, BooleanSupplier stop) {}

  /** Says whether two writers at once can leave a key with several rows. */
  default boolean keepsDuplicates() {
    return false;
  }
}
