package imgest.cluster.ingest;

import imgest.ImgestBuilder;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.api.RunReport;
import imgest.api.settings.PortablePath;
import imgest.api.settings.Setting;
import imgest.api.settings.Settings;
import imgest.bridge.IcebergTables;
import imgest.bridge.SparkEngine;
import imgest.cluster.Identifiers;
import imgest.cluster.SparkSessions;
import imgest.plan.RunContext;
import imgest.run.Ingester;
import imgest.run.Inputs;
import imgest.run.LocalPathListener;
import imgest.run.RunRecords;
import imgest.run.StoreLocations;
import imgest.settings.Configuration;
import imgest.source.Locations;
import imgest.source.Roots;
import imgest.source.Source;
import imgest.source.Storage;
import imgest.state.RunRecorder;
import imgest.store.StoreLocation;
import imgest.store.doris.DorisLocation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * {@code imgest spark ingest}, as far as it goes before a task runs.
 *
 * @param iceberg the table to write to, or empty
 * @param hasStore false if the rows are only exported
 * @param settings for Spark, where the platform has not set them
 */
public record SparkIngest(
    List<Location> roots,
    RunOptions options,
    String iceberg,
    boolean hasStore,
    Map<String, String> settings) {
  /** Paths such as HF_HOME are each machine's own. */
  private static final Pattern SHARED_VARIABLE =
      Pattern.compile("IMGEST_.*|AWS_(?!.*(FILE|CONTAINER)).*|HF_(ENDPOINT|TOKEN|HUB_OFFLINE)");

  public RunReport run(ImgestBuilder builder, SparkEngine engine, IcebergTables tables) {
    Ingester.requireUsable(roots, options);
    List<String> table = iceberg.isEmpty() ? List.of() : Identifiers.dotted("--iceberg", iceberg);
    if (!iceberg.isEmpty() && table.size() < 3) {
      throw new ImgestException(
          ErrorCode.INVALID_ARGUMENT, "Cannot use that --iceberg. Write CATALOG.NAMESPACE.TABLE.");
    }
    Configuration chosen = builder.configuration();
    try (StoreLocation location = StoreLocations.parse(chosen);
        Storage storage = chosen.openStorage()) {
      return SparkSessions.explained(
          () -> {
            SparkSessions.start(engine, settings, chosen.listener());
            IcebergTarget target =
                table.isEmpty() ? null : IcebergTarget.open(engine, tables, table);
            if (target != null && options.prune() && !chosen.doris().overwriteColumns()) {
              target.requireNoUsersColumns();
            }
            return run(
                chosen, target == null && hasStore ? location : null, target, storage, engine);
          },
          text -> text,
          options.stopWhen());
    }
  }

  private RunReport run(
      Configuration chosen,
      @Nullable StoreLocation store,
      @Nullable IcebergTarget table,
      Storage storage,
      SparkEngine engine) {
    RunRecorder recorder = RunRecords.start(chosen, JobTarget.name(store, table), roots, options);
    return recorder.record(
        () -> {
          Source source =
              new Inputs(chosen, store, storage)
                  .source(roots, options, chosen.stateOf(JobTarget.name(store, table)));
          if (table != null && !source.carried().columns().isEmpty()) {
            throw ImgestException.invalid(
                "Cannot write tables, archives, URLs, videos or documents to --iceberg, whose table"
                    + " has fixed columns. Use %s or --export.",
                Setting.STORE);
          }
          try (JobTarget target =
              new JobTarget(chosen, store, table, storage, options, source.carried())) {

            Listener listener = new LocalPathListener(chosen.listener(), chosen.pathMap());
            IngestDriver driver =
                new IngestDriver(
                    job(chosen, store, source, recorder),
                    new RunContext(source, options, target.state, recorder.tally, listener),
                    target,
                    new JobExport(options, recorder.runId(), storage, source.carried()),
                    new Datasets(engine, options.stopWhen()));
            return SparkSessions.explained(driver::run, text -> text, options.stopWhen());
          }
        });
  }

  /** Catalogs and password files are on the driver alone, so executors get what they stand for. */
  private Job job(
      Configuration own, @Nullable StoreLocation location, Source source, RunRecorder recorder) {
    Map<String, String> variables = new HashMap<>(own.environment());
    variables.keySet().removeIf(SHARED_VARIABLE.asMatchPredicate().negate());
    // Both are set even where they are defaults, since an executor's own would differ.
    Settings chosen = own.values().with(options.settings());
    chosen =
        chosen
            .with(Setting.WORKING_FOLDER, chosen.get(Setting.WORKING_FOLDER))
            .with(Setting.PATH_MAP, chosen.get(Setting.PATH_MAP));
    String store = location == null ? "" : location.name();
    if (location instanceof DorisLocation doris) {
      store = doris.address().uri();
      variables.putAll(doris.login());
      chosen = chosen.with(Setting.CA_FILE, doris.caFile().map(PortablePath::new).orElse(null));
    }
    return new Job(
        recorder.runId(),
        chosen,
        variables,
        store,
        source instanceof Roots files
            ? files.scanned().stream().map(Locations::text).toList()
            : List.of());
  }
}
