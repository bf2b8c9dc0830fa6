package imgest.run;

import static java.util.Objects.requireNonNull;

import imgest.api.Listener;
import imgest.model.Encoder;
import imgest.row.Schema;
import imgest.source.StoredColumns;
import imgest.space.StoreModel;
import imgest.state.RunState;
import imgest.store.RowReader;
import imgest.store.StoreLocation;
import imgest.store.WritableStore;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The store that runs write to, and its model. Neither is made or loaded until it is needed. */
public final class RunTarget implements StoreDestination, AutoCloseable {
  private final StoreLocation location;
  private final StoreModel model;
  private final RunState state;
  private final Schema carried;
  private final Listener listener;
  private volatile @Nullable RowReader store;
  private boolean reachable;
  private StoreModel.@Nullable Loaded prepared;

  /** Refuses a wrong width or model, even if the run turns out to have nothing to embed. */
  public RunTarget(
      StoreLocation location, StoreModel model, RunState state, Schema carried, Listener listener) {
    this.location = location;
    this.model = model;
    this.state = state;
    this.carried = carried;
    this.listener = listener;
    this.store =
        state.isLocked()
            ? location.openForWriting(carried).orElse(null)
            : location.openForReading().orElse(null);
    try {
      model.checkChoice(existing());
      state.load(store != null);
      existing()
          .ifPresent(
              open ->
                  StoredColumns.reportNoText(
                      carried, open.schema(), location.takesNewColumns(), listener));
    } catch (RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  /** Says whether the store is still the one that was opened, and not dropped or made anew. */
  boolean isCurrent() {
    try (RowReader now = location.openForReading().orElse(null)) {
      RowReader open = store;
      if (open == null || now == null) {
        return open == null && now == null;
      }
      // An empty table without an index has no width until it is written to.
      return now.info().dimension() == 0 || open.isSameStore(now);
    }
  }

  @Override
  public Optional<RowReader> existing() {
    return Optional.ofNullable(store);
  }

  /** Returns the store, which must exist, once it is known that writes can reach it. */
  @Override
  public WritableStore sink() {
    requireReachable();
    return (WritableStore) requireNonNull(store);
  }

  private void requireReachable() {
    if (!reachable) {
      location.requireReachable();
      reachable = true;
    }
  }

  @Override
  public Encoder prepare() {
    return load().encoder();
  }

  /** As {@link #prepare}, with all that is known of the model. */
  public StoreModel.Loaded load() {
    if (prepared == null) {
      requireReachable();
      if (store == null) {
        // Loaded first, so that a model that cannot run leaves no store bound to it.
        StoreModel.Loaded first = model.load(Optional.empty());
        first.encoder().loadImageTower();
        store = location.create(first.encoder().space(), first.width(), carried);
      }
      StoreModel.Loaded loaded = model.load(existing());
      loaded.encoder().loadImageTower();
      state.claim(loaded.encoder().space(), sink().info());
      model.remember(sink().info(), loaded.model());
      loaded.announce(listener);
      prepared = loaded;
    }
    return prepared;
  }

  @Override
  public void close() {
    existing().ifPresent(RowReader::close);
  }
}
