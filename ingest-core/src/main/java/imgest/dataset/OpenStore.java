package imgest.dataset;

import imgest.store.RowReader;
import imgest.store.StoreLocation;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The store as readers see it, opened at first use. Thread-safe. */
public final class OpenStore implements AutoCloseable {
  private final StoreLocation location;
  private @Nullable RowReader store;
  private @Nullable RowReader retired;
  private volatile boolean closed;

  public OpenStore(StoreLocation location) {
    this.location = location;
  }

  synchronized Optional<RowReader> find() {
    requireOpen();
    if (store == null) {
      store = location.openForReading().orElse(null);
    }
    return Optional.ofNullable(store);
  }

  public RowReader get() {
    return find().orElseThrow(location::notFound);
  }

  /** Says whether the store has been dropped or made anew, perhaps with another model. */
  boolean refresh() {
    Optional<RowReader> old = find();
    Optional<RowReader> now = location.openForReading();
    if (old.isPresent() && now.isPresent() && old.get().isSameStore(now.get())) {
      now.get().close();
      return false;
    }
    synchronized (this) {
      if (store != null) {
        // A search may have just been handed the one that is replaced.
        Optional.ofNullable(retired).ifPresent(RowReader::close);
        retired = store;
      }
      store = now.orElse(null);
    }
    return old.isPresent();
  }

  public void requireOpen() {
    if (closed) {
      throw new IllegalStateException("This Imgest is closed");
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    Stream.of(store, retired).filter(Objects::nonNull).forEach(RowReader::close);
    store = null;
    retired = null;
  }
}
