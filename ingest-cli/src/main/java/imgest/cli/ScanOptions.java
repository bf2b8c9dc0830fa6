package imgest.cli;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.RunOptions;
import imgest.api.Shard;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which files a run takes, and which rows it may delete. */
final class ScanOptions {
  private static final Pattern SHARD = Pattern.compile("(\\d{1,9})/(\\d{1,9})");

  @Option(
      names = "--include",
      paramLabel = "GLOB",
      description = "Take only files that match. May be repeated.")
  private List<String> include = List.of();

  @Option(
      names = "--exclude",
      paramLabel = "GLOB",
      description = "Leave out what matches. May be repeated.")
  private List<String> exclude = List.of();

  @Option(
      names = "--shard",
      paramLabel = "I/N",
      description = "Take one of N parts, counted from 0.")
  private String shard = "0/1";

  @Option(names = "--skip-existing", description = "Leave every path that has a row alone.")
  private boolean skipExisting;

  @Option(names = "--prune", description = "Delete the rows under the folders whose file is gone.")
  private boolean prune;

  @Option(
      names = "--max-delete",
      paramLabel = "N|N%",
      description =
          "Prune nothing if it would be more. Default: 10%%, or 100 rows if that is more.")
  private @Nullable String maxDelete;

  @Option(names = "--all-files", description = "Look into files of unknown extensions too.")
  private boolean allFiles;

  @Option(names = "--hidden", description = "Take files and folders that start with a dot too.")
  private boolean hidden;

  @Option(
      names = "--max-megapixels",
      paramLabel = "N",
      description = "Refuse larger pictures. Default: 250.")
  private @Nullable Integer maxMegapixels;

  @Option(
      names = "--max-file-mb",
      paramLabel = "N",
      description = "Refuse files of more MiB. Default: 1024.")
  private @Nullable Integer maxFileMegabytes;

  RunOptions toRunOptions() {
    Matcher parts = SHARD.matcher(shard);
    if (!parts.matches()) {
      throw new ImgestException(
          ErrorCode.INVALID_ARGUMENT, "Cannot use --shard " + shard + ". Write I/N, such as 0/4.");
    }
    RunOptions options =
        new RunOptions()
            .shard(new Shard(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2))))
            .prune(prune)
            .allFiles(allFiles)
            .hidden(hidden)
            .skipExisting(skipExisting);
    include.forEach(options::include);
    exclude.forEach(options::exclude);
    Optional.ofNullable(maxDelete).ifPresent(options::maxDelete);
    Optional.ofNullable(maxMegapixels).ifPresent(options::maxMegapixels);
    Optional.ofNullable(maxFileMegabytes).ifPresent(options::maxFileMegabytes);
    return options;
  }
}
