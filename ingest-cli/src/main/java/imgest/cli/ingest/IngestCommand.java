package imgest.cli.ingest;

import imgest.ImgestBuilder;
import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.api.RunOrigin;
import imgest.api.RunReport;
import imgest.cli.command.BaseCommand;
import imgest.cli.command.DorisLoadOptions;
import imgest.cli.command.ExitCodes;
import imgest.cli.command.ModelOptions;
import imgest.cli.command.ScanOptions;
import imgest.cli.command.SingleRunOptions;
import imgest.cli.command.StoreOptions;
import imgest.io.UserFolders;
import imgest.source.FileCalls;
import imgest.source.Locations;
import imgest.source.PathList;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options and the report that `run` and `spark ingest` share. */
public abstract class IngestCommand extends BaseCommand {
  private static final String STANDARD_INPUT = "-";

  @Parameters(
      paramLabel = "DIR",
      description =
          "Folders to scan with all below them, files, tables, URLs, or" + " s3://BUCKET/PREFIX.")
  private List<String> folders = List.of();

  @Option(
      names = "--from",
      paramLabel = "FILE",
      description = "Take the paths or URLs in this list, one a line; - is standard input.")
  private @Nullable Path list;

  public @Mixin StoreOptions store;
  @Mixin private ModelOptions model;

  @Option(
      names = "--export",
      paramLabel = "PATH",
      description =
          "Also write this run's rows and report: .parquet, .jsonl, .csv, .npy, or a folder.")
  private @Nullable Location export;

  @Mixin private SingleRunOptions run;
  @Mixin private ScanOptions scan;
  @Mixin private DorisLoadOptions load;

  protected List<Location> roots() {
    // An unset shell variable would otherwise stand for the working folder.
    if (folders.contains("")) {
      throw wrongUsage("A folder's name is empty. Write . for the working folder.");
    }
    return folders.stream()
        .filter(folder -> !folder.equals(STANDARD_INPUT))
        .map(Locations::typed)
        .toList();
  }

  protected ImgestBuilder configured(ImgestBuilder builder) {
    return load.applyTo(model.applyTo(store.applyTo(builder)));
  }

  protected int report(RunReport report) {
    console().endProgress();
    report.problems().forEach(console()::note);
    summarise(
        "summary",
        report.summary(),
        RunSummary.lines(report, new RunOptions(scan.settings().with(run.settings()))));
    if (!report.succeeded()) {
      return ExitCodes.FAILED;
    }
    return report.count(RunReport.Count.FAILED) > 0 ? ExitCodes.FILES_FAILED : ExitCodes.DONE;
  }

  protected RunOptions options(String origin) {
    RunOptions options =
        new RunOptions(scan.settings().with(run.settings()))
            .export(export)
            .origin(new RunOrigin(origin, Map.of()))
            .stopWhen(invocation().stop()::isRaised);
    if (folders.contains(STANDARD_INPUT) && list != null && !list.equals(Path.of("-"))) {
      throw wrongUsage("Give one list: either - or --from FILE.");
    }
    Optional.ofNullable(folders.contains(STANDARD_INPUT) ? Path.of("-") : list)
        .map(this::read)
        .ifPresent(options::listed);
    return options;
  }

  private List<Location> read(Path file) {
    Path home = new UserFolders(invocation().environment()).home();
    FileCalls calls = new FileCalls(invocation().environment());
    return file.equals(Path.of("-"))
        ? new PathList("on standard input", null, home, calls).read(console().input())
        : new PathList(file.toString(), file.toAbsolutePath().getParent(), home, calls).read(file);
  }
}
