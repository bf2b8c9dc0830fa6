package imgest.api;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one run takes, and what it does besides storing rows. Setters return this object. */
public final class RunOptions implements Cloneable {
  @Internal public static final long DEFAULT_MAX_FILE_BYTES = 1L << 30;

  private List<String> include = List.of();
  private List<String> exclude = List.of();
  private Path workingFolder = Path.of("").toAbsolutePath();
  private Shard shard = Shard.WHOLE;
  private boolean dryRun;
  private boolean reembed;
  private boolean retryFailed;
  private boolean skipExisting;
  private @Nullable Location export;
  private boolean overwrite;
  private boolean allFiles;
  private boolean hidden;
  private boolean prune;
  private Allowance deleteLimit = new Allowance(100, 10);
  private Allowance failureLimit = new Allowance(Long.MAX_VALUE, 0);
  private RunOrigin origin = RunOrigin.LIBRARY;
  private long maxPixels = 250_000_000;
  private long maxFileBytes = DEFAULT_MAX_FILE_BYTES;
  private @Nullable List<Location> listed;
  private Consumer<Object> written = row -> {};
  private BooleanSupplier stopWhen = () -> false;

  /** Takes only files that match one of the globs given here. */
  public RunOptions include(String glob) {
    include = Stream.concat(include.stream(), Stream.of(glob)).toList();
    return this;
  }

  public List<String> include() {
    return include;
  }

  /** Leaves out files and folders that match. */
  public RunOptions exclude(String glob) {
    exclude = Stream.concat(exclude.stream(), Stream.of(glob)).toList();
    return this;
  }

  public List<String> exclude() {
    return exclude;
  }

  /** Where patterns were typed, if that was on another machine. */
  @Internal
  public RunOptions workingFolder(Path value) {
    workingFolder = value;
    return this;
  }

  @Internal
  public Path workingFolder() {
    return workingFolder;
  }

  public RunOptions shard(Shard value) {
    shard = value;
    return this;
  }

  public Shard shard() {
    return shard;
  }

  /** Tells the listener what would be embedded, and changes nothing. */
  public RunOptions dryRun(boolean value) {
    dryRun = value;
    return this;
  }

  public boolean dryRun() {
    return dryRun;
  }

  /** Embeds unchanged files too. */
  public RunOptions reembed(boolean value) {
    reembed = value;
    return this;
  }

  public boolean reembed() {
    return reembed;
  }

  /** Tries files again that failed before and have not changed. */
  public RunOptions retryFailed(boolean value) {
    retryFailed = value;
    return this;
  }

  public boolean retryFailed() {
    return retryFailed;
  }

  /** Leaves every path that has a row alone, even if its file may have changed. */
  public RunOptions skipExisting(boolean value) {
    skipExisting = value;
    return this;
  }

  public boolean skipExisting() {
    return skipExisting;
  }

  /** Also writes the run's rows and report here. The suffix picks the format. */
  public RunOptions export(Path value) {
    return export(Location.of(value));
  }

  public RunOptions export(@Nullable Location value) {
    export = value;
    return this;
  }

  public @Nullable Location export() {
    return export;
  }

  /** Lets the export replace a file. */
  public RunOptions overwrite(boolean value) {
    overwrite = value;
    return this;
  }

  public boolean overwrite() {
    return overwrite;
  }

  /** Also takes these paths. One that does not exist is a file that fails. Excludes pruning. */
  public RunOptions from(List<Path> paths) {
    return listed(paths.stream().map(Location::of).toList());
  }

  /** The same, for objects in buckets too. */
  public RunOptions listed(List<Location> files) {
    listed = List.copyOf(files);
    return this;
  }

  public Optional<List<Location>> listed() {
    return Optional.ofNullable(listed);
  }

  /** Hears of each row that the store is given, before it has confirmed it. */
  @Internal
  public RunOptions written(Consumer<Object> value) {
    written = value;
    return this;
  }

  @Internal
  public Consumer<Object> written() {
    return written;
  }

  /** Looks into files of unknown extensions too. */
  public RunOptions allFiles(boolean value) {
    allFiles = value;
    return this;
  }

  public boolean allFiles() {
    return allFiles;
  }

  /** Takes files and folders whose name starts with a dot too. */
  public RunOptions hidden(boolean value) {
    hidden = value;
    return this;
  }

  public boolean hidden() {
    return hidden;
  }

  /** Deletes the rows under the roots whose file is gone. */
  public RunOptions prune(boolean value) {
    prune = value;
    return this;
  }

  public boolean prune() {
    return prune;
  }

  /** The most rows to prune: {@code N} or {@code N%}. Default: 10%, or 100 if that is more. */
  public RunOptions maxDelete(String value) {
    deleteLimit = Allowance.parse(value, "--max-delete", "rows");
    return this;
  }

  @Internal
  public Allowance deleteLimit() {
    return deleteLimit;
  }

  /** With more failed files than this, new or known, the run as a whole fails. */
  @Internal
  public RunOptions failureLimit(Allowance value) {
    failureLimit = value;
    return this;
  }

  @Internal
  public Allowance failureLimit() {
    return failureLimit;
  }

  @Internal
  public RunOptions origin(RunOrigin value) {
    origin = value;
    return this;
  }

  @Internal
  public RunOrigin origin() {
    return origin;
  }

  @Internal
  public RunOptions copy() {
    try {
      return (RunOptions) clone();
    } catch (CloneNotSupportedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Refuses larger pictures. Default: 250. */
  public RunOptions maxMegapixels(int value) {
    maxPixels = 1_000_000L * within("--max-megapixels", value, 100_000);
    return this;
  }

  @Internal
  public long maxPixels() {
    return maxPixels;
  }

  /** Refuses files of more MiB. Default: 1024. */
  public RunOptions maxFileMegabytes(int value) {
    maxFileBytes = (long) within("--max-file-mb", value, 2047) << 20;
    return this;
  }

  @Internal
  public long maxFileBytes() {
    return maxFileBytes;
  }

  private static int within(String option, int value, int max) {
    if (value < 1 || value > max) {
      throw new ImgestException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot use %s %s. Give a number from 1 to %s.".formatted(option, value, max));
    }
    return value;
  }

  /** Once the condition holds, the run stores what it has embedded and reports a problem. */
  public RunOptions stopWhen(BooleanSupplier condition) {
    stopWhen = condition;
    return this;
  }

  public BooleanSupplier stopWhen() {
    return stopWhen;
  }
}
