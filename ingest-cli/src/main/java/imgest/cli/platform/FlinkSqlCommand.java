package imgest.cli.platform;

import static java.util.Objects.requireNonNullElse;

import imgest.ImgestBuilder;
import imgest.api.ImgestException;
import imgest.bridge.FlinkEngine;
import imgest.cli.command.BaseCommand;
import imgest.cli.command.ExitCodes;
import imgest.cli.command.LimitOptions;
import imgest.cli.command.ModelOptions;
import imgest.cli.command.StoreOptions;
import imgest.cli.common.Fields;
import imgest.streaming.JobParameters;
import imgest.streaming.SqlRunner;
import imgest.streaming.Statement;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "sql",
    description =
        "Runs statements in order, each until its job ends. It has every saved catalog, and the"
            + " functions EMBED_IMAGE, EMBED_TEXT and IMAGE_INFO.",
    footer = {
      "  imgest flink sql -e 'SELECT * FROM prod.demo.users'",
      "  imgest flink sql -f sql/flink/4-streaming-ingest.sql --cluster jobmanager:8081"
    })
final class FlinkSqlCommand extends BaseCommand {
  private static final Pattern ADDRESS =
      Pattern.compile("(?:http://)?([\\w.-]+|\\[[\\p{XDigit}:]+])(?::(\\d{1,5}))?/?");

  @Option(
      names = {"-e", "--execute"},
      paramLabel = "SQL",
      description = "Statements to run, after those of any file. May be repeated.")
  private List<String> scripts = List.of();

  @Option(
      names = {"-f", "--sql-file"},
      paramLabel = "FILE",
      description = "A file of statements. May be repeated. Default: standard input.")
  private List<Path> files = List.of();

  @Option(
      names = "--cluster",
      paramLabel = "HOST:PORT",
      description = "A session cluster's REST address. Default: run in this process.")
  private String cluster = "";

  @Option(
      names = "--conf",
      paramLabel = "KEY=VALUE",
      description = "A setting for Flink, as SET makes one. May be repeated.")
  private List<String> settings = List.of();

  @Mixin private StoreOptions store;
  @Mixin private ModelOptions model;
  @Mixin private LimitOptions limits;

  @Override
  public Integer call() throws IOException {
    String address = address();
    Map<String, String> own = SparkOptions.pairs(settings);
    if (!(invocation().platform() instanceof FlinkEngine engine)) {
      ProcessBuilder flink =
          PlatformLibraries.find("flink", invocation().environment())
              .java(List.of("jars", "connectors", "thin"), "imgest.flink.Main", arguments());
      return PlatformLibraries.await(flink, process -> {});
    }
    PlatformLibraries flink = PlatformLibraries.running();
    List<Statement> statements = statements();
    invocation().stop().arm();
    SqlRunner.Setup setup =
        new SqlRunner.Setup(
            address,
            flink.jars("connectors").stream().map(Path::toUri).toList(),
            flink.folder().resolve("imgest-flink.jar").toUri(),
            own,
            ResultPrinter::new,
            json || !address.isEmpty() ? this::printed : null,
            invocation().stop()::isRaised);
    new SqlRunner(engine, this::configured, setup).run(statements);
    return ExitCodes.DONE;
  }

  private ImgestBuilder configured() {
    return model.applyTo(store.applyTo(limits.applyTo(builder().with(JobParameters.DEFAULTS))));
  }

  private String address() {
    Matcher parts = ADDRESS.matcher(cluster.strip());
    if (!cluster.isEmpty() && !parts.matches()) {
      throw wrongUsage(
          "Cannot use that --cluster. Write the JobManager's HOST:PORT, such as jobmanager:8081.");
    }
    return cluster.isEmpty()
        ? ""
        : parts.group(1) + ":" + requireNonNullElse(parts.group(2), "8081");
  }

  private List<Statement> statements() throws IOException {
    List<Statement> all = new ArrayList<>();
    for (Path file : files.isEmpty() && scripts.isEmpty() ? List.of(Path.of("-")) : files) {
      if (file.equals(Path.of("-"))) {
        all.addAll(Statement.read("standard input", console().input()));
        continue;
      }
      try (InputStream in = Files.newInputStream(file)) {
        all.addAll(Statement.read(file.toString(), in));
      } catch (IOException e) {
        throw wrongUsage(
            "Cannot read %s: %s. Check the path.".formatted(file, ImgestException.reason(e)));
      }
    }
    scripts.forEach(script -> all.addAll(Statement.split("-e", script)));
    if (all.isEmpty()) {
      throw wrongUsage("There is no statement to run. Give some with -e, -f or on standard input.");
    }
    return all;
  }

  private void printed(String line) {
    print("print", Fields.of("line", line), line);
    console().flush();
  }

  /** Prints one statement's rows, with tabs between values and their names above. */
  private final class ResultPrinter implements BiConsumer<String, Map<String, @Nullable Object>> {
    private boolean headed;

    @Override
    public void accept(String change, Map<String, @Nullable Object> values) {
      List<String> cells =
          values.values().stream().map(value -> Objects.toString(value, "NULL")).toList();
      List<String> lines = new ArrayList<>();
      if (!headed && values.size() > 1) {
        lines.add(String.join("\t", values.keySet()));
      }
      headed = true;
      // EXPLAIN and SHOW CREATE give one value of many lines.
      lines.addAll(
          cells.size() == 1 && change.equals("+I")
              ? List.of(cells.get(0).split("\n", -1))
              : List.of((change.equals("+I") ? "" : change + " ") + String.join("\t", cells)));
      print("result", Fields.of("change", change, "values", values), lines.toArray(String[]::new));
      console().flush();
    }
  }
}
