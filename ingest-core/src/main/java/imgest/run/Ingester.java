package imgest.run;

import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.api.RunReport;
import imgest.api.SuppliedItem;
import imgest.api.settings.Setting;
import imgest.embed.Cores;
import imgest.row.Schema;
import imgest.settings.Configuration;
import imgest.source.Source;
import imgest.source.Storage;
import imgest.source.SuppliedItems;
import imgest.space.StoreModel;
import imgest.state.RunRecorder;
import imgest.state.RunState;
import imgest.store.ItemRows;
import imgest.store.RowReader;
import imgest.store.RowReader.Detail;
import imgest.store.StoreLocation;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Starts runs on one store. */
public final class Ingester {
  private final Configuration settings;
  private final StoreLocation location;
  private final StoreModel model;
  private final Storage storage;
  private final Cores cores;

  public Ingester(
      Configuration settings,
      StoreLocation location,
      StoreModel model,
      Storage storage,
      Cores cores) {
    this.settings = settings;
    this.location = location;
    this.model = model;
    this.storage = storage;
    this.cores = cores;
  }

  /** Does one run over folders, files, URLs or tables. */
  public RunReport run(List<Location> roots, RunOptions options) {
    requireUsable(roots, options);
    return run(
        roots,
        () ->
            new Inputs(settings, location, storage)
                .source(roots, options, settings.stateOf(location.name())),
        options);
  }

  /** Does one run over a caller's own items. */
  public RunReport runItems(Iterable<SuppliedItem> supplied, RunOptions options) {
    requireConsistent(options);
    SuppliedItems items;
    try (RowReader store = location.openForReading().orElse(null)) {
      items =
          new SuppliedItems(
              supplied,
              options,
              settings.pathMap(),
              store == null ? Schema.NONE : store.schema(),
              keys -> store == null ? Map.of() : ItemRows.find(store, keys, Detail.COLUMNS));
    }
    return run(List.of(), () -> items, options);
  }

  private RunReport run(List<Location> roots, Supplier<Source> source, RunOptions options) {
    RunRecorder recorder = recorder(roots, options);
    return recorder.record(
        () -> {
          Source items = source.get();
          try (ShardWriter writer = begin(options, items.carried())) {

            return writer.run(items, options, recorder);
          }
        });
  }

  /** Takes the shard's lock, for runs whose items have these columns of their own. */
  public ShardWriter begin(RunOptions options, Schema carried) {
    RunState state = RunState.open(settings.stateOf(location.name()), options);
    return new ShardWriter(
        () -> new RunTarget(location, model, state, carried, settings.listener()),
        state,
        (ofRun, runId) -> new RunExport(ofRun, runId, storage, carried),
        cores,
        new LocalPathListener(settings.listener(), settings.pathMap()));
  }

  /** Starts the record of a run over these roots. */
  public RunRecorder recorder(List<Location> roots, RunOptions options) {
    return RunRecords.start(settings, location.name(), roots, options);
  }

  private static void requireConsistent(RunOptions options) {
    if (options.reembed() && options.skipExisting()) {
      throw ImgestException.invalid(
          "Cannot use %s with %s: they contradict each other. Drop one.",
          Setting.REEMBED, Setting.SKIP_EXISTING);
    }
  }

  public static void requireUsable(List<Location> roots, RunOptions options) {
    requireConsistent(options);
    Inputs.requireConsistent(roots, options);
    if (roots.isEmpty() && options.listed().isEmpty()) {
      throw ImgestException.invalid(
          "Cannot run on nothing. Name a folder or file, or a list with --from.");
    }
    if (options.prune() && options.listed().isPresent()) {
      throw ImgestException.invalid(
          "Cannot use %s with --from: a list does not show what is gone. Prune in a run over the"
              + " folder.",
          Setting.PRUNE);
    }
    if (roots.stream()
        .anyMatch(
            root ->
                root instanceof Location.Local local
                    && StoreLocations.looksLikeAnAddress(root.toString())
                    && Files.notExists(local.path()))) {
      throw ImgestException.invalid(
          "Cannot scan an address as if it were a folder. Put %s before it.", Setting.STORE);
    }
  }
}
