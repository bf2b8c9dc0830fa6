package imgest.dataset;

import imgest.store.StoreLocation;
import imgest.store.StoreLocation.Access;
import imgest.store.VectorStore;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The store as readers see it, opened at first use. Thread-safe. */
public final class OpenStore implements AutoCloseable {
  private final StoreLocation location;
  private @Nullable VectorStore store;
  private @Nullable VectorStore retired;
  private volatile boolean closed;

  public OpenStore(StoreLocation location) {
    this.location = location;
  }

  synchronized Optional<VectorStore> find() {
    requireOpen();
    if (store == null) {
      store = location.open(Access.READ).orElse(null);
    }
    return Optional.ofNullable(store);
  }

  public VectorStore get() {
    return find().orElseThrow(location::notFound);
  }

  /** Says whether the store has been dropped or made anew, perhaps with another model. */
  boolean refresh() {
    Optional<VectorStore> old = find();
    Optional<VectorStore> now = location.open(Access.READ);
    if (old.isPresent() && now.isPresent() && isSame(old.get(), now.get())) {
      now.get().close();
      return false;
    }
    synchronized (this) {
      if (store != null) {
        // A search may have just been handed the one that is replaced.
        Optional.ofNullable(retired).ifPresent(VectorStore::close);
        retired = store;
      }
      store = now.orElse(null);
    }
    return old.isPresent();
  }

  public static boolean isSame(VectorStore old, VectorStore now) {
    return old.info().equals(now.info()) && old.identity().equals(now.identity());
  }

  public void requireOpen() {
    if (closed) {
      throw new IllegalStateException("This Imgest is closed");
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    Stream.of(store, retired).filter(Objects::nonNull).forEach(VectorStore::close);
    store = null;
    retired = null;
  }
}
