package imgest.cluster;

import imgest.ImgestBuilder;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.api.RunReport;
import imgest.api.settings.PortablePath;
import imgest.api.settings.Setting;
import imgest.api.settings.Settings;
import imgest.bridge.IcebergTables;
import imgest.bridge.SparkEngine;
import imgest.run.Ingestion;
import imgest.run.Wiring;
import imgest.source.Locations;
import imgest.source.Roots;
import imgest.state.RunRecorder;
import imgest.store.doris.DorisLocation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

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
    Ingestion.requireUsable(roots, options);
    List<String> table = iceberg.isEmpty() ? List.of() : Identifiers.dotted("--iceberg", iceberg);
    if (!iceberg.isEmpty() && table.size() < 3) {
      throw new ImgestException(
          ErrorCode.INVALID_ARGUMENT, "Cannot use that --iceberg. Write CATALOG.NAMESPACE.TABLE.");
    }
    Wiring own = builder.wiring();
    try {
      return Sessions.explained(
          () -> run(own, table, engine, tables), text -> text, options.stopWhen());
    } finally {
      own.close();
    }
  }

  private RunReport run(Wiring own, List<String> table, SparkEngine engine, IcebergTables tables) {
    Sessions.start(engine, settings, own.settings().listener());
    IcebergTarget target = table.isEmpty() ? null : IcebergTarget.open(engine, tables, table);
    if (target != null && options.prune() && !own.settings().doris().overwriteColumns()) {
      target.requireNoUsersColumns();
    }
    Wiring wiring =
        target != null ? own.at(target) : hasStore ? own : own.at(new Elsewhere("no store", null));
    RunRecorder recorder = wiring.recorder(roots, options);
    return recorder.record(
        () -> {
          Roots source = wiring.source(roots, options).existing();
          try (Ingestion ingestion = new Ingestion(wiring, options)) {
            Datasets datasets = new Datasets(engine, options.stopWhen());
            Driver driver =
                new Driver(
                    wiring,
                    job(wiring, source, recorder),
                    source,
                    options,
                    ingestion,
                    recorder,
                    datasets,
                    target);
            return Sessions.explained(driver::run, text -> text, options.stopWhen());
          }
        });
  }

  /** Catalogs and password files are on the driver alone, so executors get what they stand for. */
  private Job job(Wiring wiring, Roots source, RunRecorder recorder) {
    Map<String, String> variables = new HashMap<>(wiring.settings().environment());
    variables.keySet().removeIf(SHARED_VARIABLE.asMatchPredicate().negate());
    // Both are set even where they are defaults, since an executor's own would differ.
    Settings chosen = wiring.settings().values().with(options.settings());
    chosen =
        chosen
            .with(Setting.WORKING_FOLDER, chosen.get(Setting.WORKING_FOLDER))
            .with(Setting.PATH_MAP, chosen.get(Setting.PATH_MAP));
    String store = wiring.location() instanceof Elsewhere ? "" : wiring.location().name();
    if (wiring.location() instanceof DorisLocation doris) {
      store = doris.address().uri();
      variables.putAll(doris.login());
      chosen = chosen.with(Setting.CA_FILE, doris.caFile().map(PortablePath::new).orElse(null));
    }
    return new Job(
        recorder.runId(),
        chosen,
        variables,
        store,
        source.scanned().stream().map(Locations::text).toList());
  }
}
