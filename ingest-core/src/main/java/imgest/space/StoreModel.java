package imgest.space;

import imgest.api.Cursor;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.ModelInfo;
import imgest.api.StoreInfo;
import imgest.api.VectorSpace;
import imgest.api.settings.Setting;
import imgest.model.Encoder;
import imgest.model.Model;
import imgest.model.Models;
import imgest.row.Row;
import imgest.row.Version;
import imgest.settings.Configuration;
import imgest.source.Storage;
import imgest.state.StateFolder;
import imgest.store.RowReader;
import imgest.store.StoreRecord;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The model that goes with one store. It chooses the model, checks that the store holds vectors of
 * the same space, and loads it. What it has loaded stays until it is closed. Thread-safe.
 */
public final class StoreModel implements AutoCloseable {
  private final Configuration settings;
  private final StateFolder state;
  private final ModelSelector models;
  private final SpaceGuard guard;

  /**
   * A model that is ready for use.
   *
   * @param width what its vectors are padded to
   * @param proven false if the store's rows could not be checked, and the user vouched for them
   */
  public record Loaded(Model model, Encoder encoder, int width, boolean proven) {
    /** Tells the user what a run embeds with. */
    public void announce(Listener listener) {
      VectorSpace space = encoder.space();
      listener.notice("Embedding with " + space.model() + " on " + encoder.device());
      if (space.dimension() < width) {
        listener.notice(
            "The model's %s dimensions are padded with zeros to the store's %s, which changes no cosine"
                .formatted(space.dimension(), width));
      }
    }
  }

  public StoreModel(Configuration settings, String store, Storage storage) {
    this.settings = settings;
    this.state = settings.stateOf(store);
    this.models = new ModelSelector(settings, state);
    this.guard = new SpaceGuard(settings, state, storage);
  }

  /** Loads the model for a store, or the one that a new store would get. */
  public Loaded load(Optional<? extends RowReader> store) {
    Loaded loaded = loadRecorded(store.map(RowReader::info));
    boolean proven = store.map(rows -> guard.checkRows(rows, loaded.encoder())).orElse(true);
    return new Loaded(loaded.model(), loaded.encoder(), loaded.width(), proven);
  }

  /** The same for a table that cannot be read from here, and is known by its record alone. */
  public Loaded loadRecorded(Optional<StoreInfo> table) {
    Model model = check(table);
    return new Loaded(model, models.load(model), width(table, model), true);
  }

  /** Chooses the model and compares it with the store's record, without loading it. */
  public Model check(Optional<StoreInfo> store) {
    Model model = models.choose(store);
    store.ifPresentOrElse(info -> guard.checkRecord(info, model), () -> guard.newWidth(model));
    return model;
  }

  /** Chooses the model, and checks only that its vectors fit the store's width. */
  public Model checkWidth(Optional<StoreInfo> store) {
    Model model = models.choose(store);
    store.ifPresent(info -> guard.checkWidth(info, model));
    return model;
  }

  /**
   * Returns the store's width. A new store has none yet, and nor has an empty table without an
   * index.
   */
  public int width(Optional<StoreInfo> store, Model model) {
    return store
        .map(StoreInfo::dimension)
        .filter(known -> known > 0)
        .orElseGet(() -> guard.newWidth(model));
  }

  /** Checks what the user has asked for against the store, at as little cost as it can. */
  public void checkChoice(Optional<RowReader> store) {
    Optional<StoreInfo> info = store.map(RowReader::info);
    if (info.isEmpty()) {
      models.resolve(info);
      return;
    }
    guard.checkDimensionOption(info.get());
    boolean instructed =
        !settings.asked().instruction().isEmpty() || settings.asked().maxImageTokens() > 0;
    if (settings.model() != null || instructed) {
      Model named = models.resolve(info);
      VectorSpace recorded = info.get().space();
      if (recorded != null && (instructed || !recorded.model().equals(named.name()))) {
        check(info);
      } else if (recorded == null
          && (instructed
              || state.lastModel().filter(last -> !last.equals(named.name())).isPresent())) {
        load(store);
      }
    }
  }

  /** Returns the space of a store's rows. Only one that records none needs the model for that. */
  public VectorSpace spaceOf(RowReader store) {
    VectorSpace recorded = store.info().space();
    if (recorded == null) {
      return load(Optional.of(store)).encoder().space();
    }
    checkChoice(Optional.of(store));
    return recorded;
  }

  /** Returns a model's space, once it has checked rows that record none as it would a table's. */
  public VectorSpace spaceOf(String name, Supplier<Cursor<Row>> rows, Model model) {
    Encoder encoder = models.load(model);
    guard.checkRows(name, rows, row -> Version.of(row.columns()), false, encoder);
    return encoder.space();
  }

  /**
   * Checks that a store can take these rows of this space, and returns the width for a new one. The
   * model is loaded only for a filled table that records none and shares no row with them.
   */
  public int admit(VectorSpace space, Supplier<Cursor<Row>> rows, Optional<RowReader> store) {
    int width = guard.checkIncoming(space, store.map(RowReader::info));
    RowReader table = store.filter(open -> open.info().space() == null).orElse(null);
    if (table != null && table.count() > 0 && !SpaceGuard.sharesRows(table, rows)) {
      Model model = check(Optional.of(new StoreRecord(width, space).describe(state.store())));
      guard.checkRows(table, models.load(model));
    }
    return width;
  }

  /** A table that records no model would otherwise need --model in every later command. */
  public void remember(StoreInfo store, Model model) {
    if (store.space() == null) {
      state.rememberModel(model.name());
    }
  }

  /** Loads a second copy of the model, in fp32 on the CPU, for the caller to close. */
  public Encoder loadReference() {
    Model named = models.resolve(Optional.empty());
    if (Models.isAddress(named.name())) {
      throw ImgestException.invalid(
          "Cannot compare a model behind HTTP: it does not run here. Name a local one with %s.",
          Setting.MODEL);
    }
    // A model is placed on its devices once, so the reference is resolved anew.
    return new ModelSelector(settings, state)
        .choose(Optional.empty())
        .load(named.reference(settings.encoder().threads()));
  }

  /** Describes the named models. */
  public List<ModelInfo> named() {
    return models.named();
  }

  @Override
  public void close() {
    models.close();
  }
}
