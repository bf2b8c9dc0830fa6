package imgest.api;

import imgest.api.settings.MediaKinds;
import imgest.api.settings.Setting;
import imgest.api.settings.Settings;
import imgest.api.settings.Wording;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What one run takes, and what it does besides storing rows. Setters return this object. */
public final class RunOptions implements Cloneable {

  private @Nullable Location export;
  private RunOrigin origin = RunOrigin.LIBRARY;
  private @Nullable List<Location> listed;
  private BooleanSupplier stopWhen = () -> false;
  private Settings settings;

  public RunOptions() {
    this(Settings.NONE);
  }

  @Internal
  public RunOptions(Settings settings) {
    this.settings = settings;
  }

  @Internal
  public Settings settings() {
    return settings;
  }

  /** Takes only files that match one of the globs given here. */
  public RunOptions include(String glob) {
    settings = settings.adding(Setting.INCLUDE, glob);
    return this;
  }

  public List<String> include() {
    return settings.get(Setting.INCLUDE);
  }

  /** Leaves out files and folders that match. */
  public RunOptions exclude(String glob) {
    settings = settings.adding(Setting.EXCLUDE, glob);
    return this;
  }

  public List<String> exclude() {
    return settings.get(Setting.EXCLUDE);
  }

  @Internal
  public Path workingFolder() {
    return settings.get(Setting.WORKING_FOLDER).path();
  }

  public RunOptions shard(Shard value) {
    return set(Setting.SHARD, value);
  }

  public Shard shard() {
    return settings.get(Setting.SHARD);
  }

  /** Tells the listener what would be embedded, and changes nothing. */
  public RunOptions dryRun(boolean value) {
    return set(Setting.DRY_RUN, value);
  }

  public boolean dryRun() {
    return settings.get(Setting.DRY_RUN);
  }

  /** Embeds unchanged files too. */
  public RunOptions reembed(boolean value) {
    return set(Setting.REEMBED, value);
  }

  public boolean reembed() {
    return settings.get(Setting.REEMBED);
  }

  /** Tries files again that failed before and have not changed. */
  public RunOptions retryFailed(boolean value) {
    return set(Setting.RETRY_FAILED, value);
  }

  public boolean retryFailed() {
    return settings.get(Setting.RETRY_FAILED);
  }

  /** Leaves every path that has a row alone, even if its file may have changed. */
  public RunOptions skipExisting(boolean value) {
    return set(Setting.SKIP_EXISTING, value);
  }

  public boolean skipExisting() {
    return settings.get(Setting.SKIP_EXISTING);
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
    return set(Setting.OVERWRITE, value);
  }

  public boolean overwrite() {
    return settings.get(Setting.OVERWRITE);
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

  /**
   * Also takes these kinds of file from folders and lists: {@code all}, or some of {@code
   * video,documents,raw,archives}.
   */
  public RunOptions media(String kinds) {
    return set(Setting.MEDIA, kinds);
  }

  /** Says whether it takes a kind of file that is otherwise skipped. */
  @Internal
  public boolean takes(RunReport.Skipped kind) {
    return settings
        .find(Setting.MEDIA)
        .filter(words -> MediaKinds.of(Setting.MEDIA, words).contains(kind))
        .isPresent();
  }

  @Internal
  public boolean takesArchives() {
    return takes(RunReport.Skipped.ARCHIVE);
  }

  /** Takes a frame of a video about every so many seconds. Default: 2. */
  public RunOptions frameEvery(double seconds) {
    return set(Setting.FRAME_EVERY, seconds);
  }

  /** Refuses longer documents. Default: 5000. */
  public RunOptions maxPages(int value) {
    return set(Setting.MAX_PAGES, value);
  }

  /** Gives up on a document whose conversion, or any page, takes longer. Default: 2 minutes. */
  public RunOptions documentTimeout(Duration value) {
    return set(Setting.DOCUMENT_TIMEOUT, value);
  }

  /**
   * Names LibreOffice's {@code soffice}, which converts office files. Default: the installed one.
   */
  public RunOptions libreOffice(String program) {
    return set(Setting.LIBREOFFICE, program);
  }

  /** Reads the run's inputs as tables, whose paths, URLs or bytes are in this column. */
  public RunOptions imageColumn(String name) {
    return set(Setting.IMAGE_COLUMN, name);
  }

  /** Keys a table's rows by this column, and not by where their pictures are. */
  public RunOptions idColumn(String name) {
    return set(Setting.ID_COLUMN, name);
  }

  /** Stores only these columns of a table. Default: all that hold single values. */
  public RunOptions columns(String... names) {
    return set(Setting.COLUMNS, String.join(",", names));
  }

  /** The encoding of a table's text and of an archive's names. Default: UTF-8. */
  public RunOptions encoding(Charset value) {
    return set(Setting.ENCODING, value.name());
  }

  public Charset encoding() {
    return Charset.forName(settings.get(Setting.ENCODING));
  }

  /**
   * Asks each URL's server whether its picture has changed. Otherwise an unchanged URL is trusted.
   */
  public RunOptions revalidate(boolean value) {
    return set(Setting.REVALIDATE, value);
  }

  public boolean revalidate() {
    return settings.get(Setting.REVALIDATE);
  }

  /** Looks into files of unknown extensions too. */
  public RunOptions allFiles(boolean value) {
    return set(Setting.ALL_FILES, value);
  }

  public boolean allFiles() {
    return settings.get(Setting.ALL_FILES);
  }

  /** Takes files and folders whose name starts with a dot too. */
  public RunOptions hidden(boolean value) {
    return set(Setting.HIDDEN, value);
  }

  public boolean hidden() {
    return settings.get(Setting.HIDDEN);
  }

  /** Deletes the rows under the roots whose file is gone. */
  public RunOptions prune(boolean value) {
    return set(Setting.PRUNE, value);
  }

  public boolean prune() {
    return settings.get(Setting.PRUNE);
  }

  /** The most rows to prune: {@code N} or {@code N%}. Default: 10%, or 100 if that is more. */
  public RunOptions maxDelete(String value) {
    settings = Wording.forJava(() -> settings.withText(Setting.MAX_DELETE, value));
    return this;
  }

  @Internal
  public Allowance deleteLimit() {
    return settings.get(Setting.MAX_DELETE);
  }

  /** With more failed files than this, new or known, the run as a whole fails. */
  @Internal
  public Allowance failureLimit() {
    return settings.get(Setting.MAX_FAILED);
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
    return set(Setting.MAX_MEGAPIXELS, value);
  }

  @Internal
  public long maxPixels() {
    return 1_000_000L * settings.get(Setting.MAX_MEGAPIXELS);
  }

  /** Refuses files of more MiB. Default: 1024. */
  public RunOptions maxFileMegabytes(int value) {
    return set(Setting.MAX_FILE_MB, value);
  }

  @Internal
  public long maxFileBytes() {
    return (long) settings.get(Setting.MAX_FILE_MB) << 20;
  }

  /** Once the condition holds, the run stores what it has embedded and reports a problem. */
  public RunOptions stopWhen(BooleanSupplier condition) {
    stopWhen = condition;
    return this;
  }

  public BooleanSupplier stopWhen() {
    return stopWhen;
  }

  private <T> RunOptions set(Setting<T> setting, @Nullable T value) {
    settings = settings.with(setting, value);
    return this;
  }
}
