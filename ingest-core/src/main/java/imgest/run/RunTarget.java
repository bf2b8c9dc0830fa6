package imgest.run;

import static java.util.Objects.requireNonNull;

import imgest.api.StoreInfo;
import imgest.api.VectorSpace;
import imgest.dataset.OpenStore;
import imgest.embed.Destination;
import imgest.model.Encoder;
import imgest.model.Model;
import imgest.settings.Configuration;
import imgest.source.Storage;
import imgest.space.ModelSelector;
import imgest.space.SpaceGuard;
import imgest.state.RunState;
import imgest.store.StoreLocation;
import imgest.store.VectorStore;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The store that runs write to, and its model. */
final class RunTarget implements Destination, AutoCloseable {
  private final Configuration settings;
  private final StoreLocation location;
  private final ModelSelector models;
  private final SpaceGuard guard;
  private final RunState runState;
  private final Storage storage;
  private volatile @Nullable VectorStore store;
  private boolean reachable;
  private @Nullable Encoder prepared;

  RunTarget(Wiring wiring, StoreLocation.Access access, RunState runState) {
    this.runState = runState;
    this.storage = wiring.storage();
    this.settings = wiring.settings();
    this.location = wiring.location();
    this.models = wiring.models();
    this.guard = wiring.guard();
    this.store = location.open(access).orElse(null);
  }

  /** Refuses a wrong --dim or --model even when the run turns out to have nothing to embed. */
  void checkWithoutLoading() {
    if (store == null) {
      models.resolve(Optional.empty());
      return;
    }
    StoreInfo info = store.info();
    guard.checkDimensionOption(info);
    boolean instructed =
        !settings.asked().instruction().isEmpty() || settings.asked().maxImageTokens() > 0;
    if (settings.model() != null || instructed) {
      Model named = models.resolve(Optional.of(info));
      if (info.space() != null && (instructed || !info.space().model().equals(named.name()))) {
        guard.checkRecord(info, models.choose(Optional.of(info)));
      } else if (info.space() == null && (instructed || guard.differsFromLastModel(named))) {
        prepareExisting(store);
      }
    }
  }

  /** Says whether the store is still the one that was opened, and not dropped or made anew. */
  boolean isCurrent() {
    try (VectorStore now = location.open(StoreLocation.Access.READ).orElse(null)) {
      VectorStore open = store;
      if (open == null || now == null) {
        return open == null && now == null;
      }
      // An empty table without an index has no width until it is written to.
      return now.info().dimension() == 0 || OpenStore.isSame(open, now);
    }
  }

  @Override
  public Optional<VectorStore> existing() {
    return Optional.ofNullable(store);
  }

  @Override
  public Storage storage() {
    return storage;
  }

  @Override
  public VectorStore writable() {
    requireReachable();
    return requireNonNull(store);
  }

  private void requireReachable() {
    if (!reachable) {
      location.requireReachable();
      reachable = true;
    }
  }

  @Override
  public Encoder prepare() {
    if (prepared == null) {
      prepared = load();
    }
    return prepared;
  }

  private Encoder load() {
    requireReachable();
    if (store == null) {
      Model model = models.choose(Optional.empty());
      int width = guard.newWidth(model);
      // Loaded first, so that a model that cannot run leaves no store bound to it.
      Encoder loaded = models.load(model);
      loaded.loadImageTower();
      store = location.create(loaded.space(), width);
    }
    Encoder encoder = prepareExisting(store);
    encoder.loadImageTower();
    StoreInfo info = store.info();
    runState.claim(encoder.space(), info);
    models.remember(info, models.choose(Optional.of(info)));
    VectorSpace space = encoder.space();
    settings.listener().notice("Embedding with " + space.model() + " on " + encoder.device());
    if (space.dimension() < info.dimension()) {
      settings
          .listener()
          .notice(
              "The model's %s dimensions are padded with zeros to the store's %s, which changes no cosine"
                  .formatted(space.dimension(), info.dimension()));
    }
    return encoder;
  }

  private Encoder prepareExisting(VectorStore open) {
    Model model = models.choose(Optional.of(open.info()));
    guard.checkRecord(open.info(), model);
    Encoder encoder = models.load(model);
    guard.checkRows(open, encoder);
    return encoder;
  }

  @Override
  public void close() {
    if (store != null) {
      store.close();
    }
  }
}
