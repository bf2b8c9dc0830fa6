package imgest.cli.web;

import imgest.Imgest;
import imgest.ImgestBuilder;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.api.RunReport;
import imgest.cli.command.BaseCommand;
import imgest.cli.command.DorisLoadOptions;
import imgest.cli.command.ExitCodes;
import imgest.cli.command.ModelOptions;
import imgest.cli.command.ScanOptions;
import imgest.cli.command.StoreOptions;
import imgest.cli.common.Fields;
import imgest.cli.console.ConsoleListener;
import imgest.cli.ingest.RunSummary;
import imgest.io.TextInput;
import imgest.worker.Worker;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description =
        "Serves a web page and an HTTP API over a store. With --watch, it also keeps the store in"
            + " step with a folder.",
    footer = {
      "  imgest serve --watch photos --store index",
      "  imgest serve --store doris://reader@fe:9030/demo/images",
      "  IMGEST_TOKEN=... imgest serve --watch /image_data --host 0.0.0.0 --shard 0/2 --prune"
    })
public final class ServeCommand extends BaseCommand {
  private static final Duration ROUND = Duration.ofMillis(100);

  /** New rows should be found within seconds, also in the middle of a long run. */
  private static final Duration LOAD_AGE = Duration.ofSeconds(5);

  /** A request should not wait for minutes, and the worker has its own way to try again. */
  private static final int RETRIES = 2;

  @Option(
      names = "--watch",
      paramLabel = "DIR",
      description = "Ingest this folder, and what appears in it. May be repeated.")
  private List<Location> roots = List.of();

  @Option(names = "--port", paramLabel = "P", description = "Default: 8080. 0 takes a free one.")
  private int port = 8080;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "Where to listen. Default: 127.0.0.1. Any but loopback needs a token.")
  private String host = "127.0.0.1";

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description =
          "A file with the token that requests must bring. Default: the variable IMGEST_TOKEN.")
  private @Nullable Path tokenFile;

  @Option(
      names = "--allow-host",
      paramLabel = "NAME",
      split = ",",
      description = "A further name that browsers reach it by, as through a proxy.")
  private List<String> names = List.of();

  @Option(
      names = "--scan-every",
      paramLabel = "SECONDS",
      description = "Between scans, which find what sends no events, as on a NAS. Default: 300.")
  private double scanEvery = 300;

  @Option(
      names = "--settle",
      paramLabel = "SECONDS",
      description = "How long a file must stay unchanged before it is read. Default: 2.")
  private double settle = 2;

  @Option(
      names = "--export",
      paramLabel = "DIR",
      description = "Also write each run's rows and report into a subfolder here.")
  private @Nullable Location export;

  @Mixin private StoreOptions store;
  @Mixin private ModelOptions model;
  @Mixin private ScanOptions scan;
  @Mixin private DorisLoadOptions load;

  @Override
  public Integer call() throws InterruptedException {
    Worker.Assignment plan = plan();
    Gate gate = new Gate(host, token(), names);
    Listener listener = new ConsoleListener(console(), json, invocation().stop(), false);
    ImgestBuilder builder =
        builder().listener(listener).doris(doris -> doris.retries(RETRIES).loadAge(LOAD_AGE));
    invocation().stop().awaitAsTheNormalEnd();
    try (Imgest imgest = load.applyTo(model.applyTo(store.applyTo(builder))).open();
        Worker worker = roots.isEmpty() ? null : imgest.worker(plan);
        WebServer server = new WebServer(imgest, worker, gate, plan.options(), listener)) {
      URI page = server.start(port);
      console().notice("Serving " + imgest.runLog().store() + " at " + page);
      print("serving", Fields.of("url", page.toString(), "port", page.getPort()));
      console().flush();
      if (worker != null) {
        worker.start();
      }
      while (!invocation().stop().isRaised()) {
        Optional.ofNullable(worker).ifPresent(Worker::requireAlive);
        Thread.sleep(ROUND.toMillis());
      }
      // First, so that no request delays its rows.
      Optional.ofNullable(worker).ifPresent(Worker::close);
    }
    return ExitCodes.DONE;
  }

  private Worker.Assignment plan() {
    RunOptions options = new RunOptions(scan.settings()).export(export);
    if (roots.contains(Location.parse(""))) {
      throw wrongUsage("The folder of --watch is empty. Write . for the working folder.");
    }
    if (roots.isEmpty() && (options.prune() || export != null || options.shard().count() > 1)) {
      throw wrongUsage(
          "--prune, --shard and --export need --watch DIR: without it, serve only reads.");
    }
    if (port < 0 || port > 65_535) {
      throw wrongUsage("Cannot use --port " + port + ". Give a number from 0 to 65535.");
    }
    return new Worker.Assignment(
        roots,
        options,
        seconds("--scan-every", scanEvery, 30 * 86_400),
        seconds("--settle", settle, 3600),
        this::report);
  }

  private Duration seconds(String option, double value, int most) {
    if (!(value >= 0.1 && value <= most)) {
      throw wrongUsage(
          "Cannot use %s %s. Give from 0.1 to %s seconds.".formatted(option, value, most));
    }
    return Duration.ofMillis(Math.round(value * 1000));
  }

  private String token() {
    if (tokenFile == null) {
      return invocation().environment().getOrDefault("IMGEST_TOKEN", "").strip();
    }
    try (InputStream in = Files.newInputStream(tokenFile)) {
      String token = TextInput.firstLine(in).strip();
      if (token.isEmpty()) {
        throw new IOException("it is empty");
      }
      return token;
    } catch (IOException e) {
      throw wrongUsage(
          "Cannot read the token file %s: %s. Name a UTF-8 file with the token on one line."
              .formatted(tokenFile, ImgestException.reason(e)));
    }
  }

  private void report(RunReport report) {
    report.problems().forEach(console()::note);
    summarise(
        "summary", report.summary(), RunSummary.lines(report, new RunOptions(scan.settings()))[0]);
    console().flush();
  }
}
