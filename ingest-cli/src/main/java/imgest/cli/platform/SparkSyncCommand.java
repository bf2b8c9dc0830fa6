package imgest.cli.platform;

import static java.util.Objects.requireNonNull;

import imgest.cli.command.BaseCommand;
import imgest.cli.command.ExitCodes;
import imgest.cli.common.Fields;
import imgest.cluster.sync.SyncSettings;
import imgest.cluster.sync.TableSync;
import imgest.io.UserFolders;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "sync",
    description =
        "Copies an Iceberg table into a Doris table of the same shape, through the Spark Doris"
            + " connector.",
    footer = {
      "  imgest spark sync --catalog lake --iceberg-namespace db --iceberg-table events \\",
      "    --store prod.demo.events"
    })
final class SparkSyncCommand extends BaseCommand {
  private static final Map<String, String> HELP =
      Map.ofEntries(
          Map.entry("catalog", "Spark's name of the Iceberg catalog."),
          Map.entry("iceberg-namespace", "The namespace to read."),
          Map.entry("iceberg-table", "The table to read."),
          Map.entry("doris-fenodes", "The FEs' HTTP addresses, such as fe1:8030,fe2:8030."),
          Map.entry("doris-user", "Needs LOAD_PRIV."),
          Map.entry(
              "doris-password", "May be empty. Other users can see an option, but not a variable."),
          Map.entry("doris-catalog", "Optional: doris.catalog.id, for Baidu's connector."),
          Map.entry("doris-db", "The database to write to."),
          Map.entry("doris-table", "The table to write to, which must exist."),
          Map.entry("columns", "Optional: only these, with commas between."),
          Map.entry("biz-date", "Optional: only this day in UTC, as yyyy-MM-dd."),
          Map.entry("date-column", "The column that --biz-date goes by."));

  @Option(
      names = "--store",
      paramLabel = "TABLE",
      description =
          "The table to write to, as CATALOG.DB.TABLE or doris://..., instead of the --doris-"
              + " options. No variable stands in for it.")
  private String store = "";

  @Option(
      names = "--doris-query-port",
      paramLabel = "PORT",
      description = "The FEs' MySQL port. Default: 9030.")
  private int queryPort = 9030;

  @Option(names = "--incremental", description = "Copy only what was appended since the last sync.")
  private boolean incremental;

  @Option(
      names = "--state-dir",
      paramLabel = "DIR",
      description = "Where run records and the last synced snapshot are kept.")
  private @Nullable Path stateDir;

  @Mixin private SparkOptions spark;

  /**
   * Adds the options of the script that this replaces, which are all texts with a variable each.
   */
  @Spec
  void addScriptOptions(CommandSpec command) {
    SyncSettings.VARIABLES.forEach(
        (name, variable) ->
            command.addOption(
                OptionSpec.builder("--" + name)
                    .paramLabel(variable)
                    .type(String.class)
                    .description(requireNonNull(HELP.get(name)))
                    .build()));
  }

  ProcessBuilder submit(List<String> arguments, Map<String, String> environment) {
    return spark.submit(arguments, Runtime.getRuntime().availableProcessors(), environment);
  }

  @Override
  public Integer call() {
    Map<String, String> given = new HashMap<>();
    SyncSettings.VARIABLES
        .keySet()
        .forEach(name -> typedValue("--" + name).ifPresent(value -> given.put(name, value)));
    typedValue("--store").ifPresent(typed -> given.put("store", store));
    SyncSettings settings = new SyncSettings(given, queryPort, invocation().environment());
    if (!(invocation().platform() instanceof SparkDriver driver)) {
      return PlatformLibraries.await(
          submit(arguments(), invocation().environment()), process -> {});
    }
    long start = System.nanoTime();
    Path state = stateDir != null ? stateDir : new UserFolders(invocation().environment()).state();
    TableSync.Report report =
        new TableSync(settings, incremental, state, spark.settings(), listener())
            .run(driver.engine(), driver.tables());
    // An id is text, since JavaScript and jq would round it.
    summarise(
        "sync",
        Fields.of(
            "source", report.source(),
            "target", report.target(),
            "rows", report.rows(),
            "snapshot", Objects.toString(report.snapshot(), null),
            "since_snapshot", Objects.toString(report.since(), null),
            "seconds", Math.round((System.nanoTime() - start) / 1e6) / 1e3),
        "Copied %s rows from %s to %s%s"
            .formatted(
                report.rows(),
                report.source(),
                report.target(),
                report.since() == null ? "" : ", appended since snapshot " + report.since()));
    return ExitCodes.DONE;
  }
}
