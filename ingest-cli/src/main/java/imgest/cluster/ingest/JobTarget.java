package imgest.cluster.ingest;

import static java.util.Objects.requireNonNull;

import imgest.api.Listener;
import imgest.api.RunOptions;
import imgest.api.StoreInfo;
import imgest.row.Schema;
import imgest.run.RunTarget;
import imgest.settings.Configuration;
import imgest.source.Storage;
import imgest.space.StoreModel;
import imgest.state.RunState;
import imgest.store.RowReader;
import imgest.store.StoreLocation;
import imgest.store.StoreRecord;
import imgest.store.WritableStore;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Where a job's rows go: into a store, into an Iceberg table, or only into an export. */
final class JobTarget implements AutoCloseable {
  final RunState state;
  final @Nullable IcebergTarget iceberg;
  private final StoreModel model;
  private final Listener listener;
  private final @Nullable RunTarget store;
  private @Nullable StoreInfo exported;

  JobTarget(
      Configuration settings,
      @Nullable StoreLocation location,
      @Nullable IcebergTarget iceberg,
      Storage storage,
      RunOptions options,
      Schema carried) {
    this.iceberg = iceberg;
    this.listener = settings.listener();
    this.model = new StoreModel(settings, name(location, iceberg), storage);
    this.state = RunState.open(settings.stateOf(name(location, iceberg)), options);
    try {
      this.store =
          location == null ? null : new RunTarget(location, model, state, carried, listener);
      if (store == null) {
        info().ifPresent(table -> model.check(Optional.of(table)));
        state.load(info().isPresent());
      }
    } catch (RuntimeException e) {
      state.close();
      throw e;
    }
  }

  static String name(@Nullable StoreLocation location, @Nullable IcebergTarget iceberg) {
    if (location != null) {
      return location.name();
    }
    return iceberg != null ? iceberg.name() : "no store";
  }

  /** Describes the store or table, if there is one by now. */
  Optional<StoreInfo> info() {
    if (store != null) {
      return store.existing().map(RowReader::info);
    }
    return iceberg != null ? iceberg.info() : Optional.ofNullable(exported);
  }

  Optional<RowReader> existing() {
    return Optional.ofNullable(store).flatMap(RunTarget::existing);
  }

  WritableStore writable() {
    return requireNonNull(store).sink();
  }

  /** Checks the model, and makes the store or table if need be. Returns what the rows must fit. */
  StoreRecord prepare() {
    try (model) {
      StoreModel.Loaded loaded = store != null ? store.load() : model.loadRecorded(info());
      StoreRecord record = new StoreRecord(loaded.width(), loaded.encoder().space());
      if (store == null) {
        loaded.encoder().loadImageTower();
        loaded.announce(listener);
        exported = record.describe("");
      }
      if (iceberg != null && iceberg.info().isEmpty()) {
        iceberg.create(record);
      }
      return record;
    }
  }

  @Override
  public void close() {
    try (state;
        model) {
      Optional.ofNullable(store).ifPresent(RunTarget::close);
    }
  }
}
