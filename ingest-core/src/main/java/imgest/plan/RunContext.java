package imgest.plan;

import imgest.api.Listener;
import imgest.api.RunOptions;
import imgest.api.RunReport;
import imgest.api.RunReport.Count;
import imgest.media.document.LibreOffice;
import imgest.source.FileKinds;
import imgest.source.Source;
import imgest.state.RunState;
import imgest.state.Tally;
import java.util.Collection;

/** What the stages of one run share. */
public record RunContext(
    Source source, RunOptions options, RunState state, Tally tally, Listener listener) {
  /** Counts a file that failed just now, which is news unless it failed so before. */
  public void failed(String path, String reason, boolean isNew) {
    if (isNew || options.retryFailed()) {
      tally.failed(new RunReport.Failure(source.describe(path), reason));
      listener.failed(path, reason);
    } else {
      failedBefore(path, reason);
    }
  }

  /** Counts a file that the run does not take. A dry run names it too. */
  public void skipped(String path, RunReport.Skipped kind) {
    tally.skipped(kind, 1);
    if (options.dryRun()) {
      listener.skipped(path, kind);
    }
  }

  public void failedBefore(String path, String reason) {
    tally.failedBefore(new RunReport.Failure(source.describe(path), reason));
  }

  /** Adds a warning to the report. A worker says it only if the run is news. */
  void warn(String message) {
    tally.warning(message);
    if (!options.origin().isAWorkers()) {
      listener.warning(message);
    }
  }

  /** Fails the run if too many files failed, or if none of its inputs could be used. */
  public void judgeFailures() {
    long known = tally.get(Count.KNOWN_FAILED);
    long failed = tally.get(Count.FAILED) + known;
    long scanned = tally.get(Count.SCANNED);
    long limit = options.failureLimit().of(scanned);
    long office = tally.skipped(RunReport.Skipped.OFFICE);
    if (office > 0
        && LibreOffice.find(options).isEmpty()
        && (options.takes(RunReport.Skipped.OFFICE) || scanned == 0)) {
      warn("%s office files were skipped. To take them, %s.".formatted(office, LibreOffice.REMEDY));
    }
    if (tally.outages() > 0) {
      nameKnownFailures();
      tally.problem(
          "%s of the URLs could not be fetched, since their hosts do not answer. The other rows are stored. Check the network and any proxy, and run again."
              .formatted(tally.outages()));
    } else if (failed > limit) {
      nameKnownFailures();
      tally.problem(
          "%s of the %s files failed%s, and max_failed allows %s. The other rows are stored. Mend or remove those files, or raise max_failed."
              .formatted(
                  failed, scanned, known > 0 ? " (" + known + " in earlier runs)" : "", limit));
    } else if (failed > 0 && failed == scanned) {
      tally.problem(
          "No file could be ingested."
              + (known > 0 ? " --retry-failed names each file with its reason." : ""));
    } else if (scanned == 0) {
      explainNoImages();
    }
  }

  private void nameKnownFailures() {
    tally
        .knownFailures()
        .forEach(file -> listener.notice("Failed before: " + file.path() + ": " + file.reason()));
  }

  /** {@link ScanDoubts} names the folders that hold none. */
  private void explainNoImages() {
    Collection<String> named = source.namedItems();
    if (tally.skipped(RunReport.Skipped.FILTERED) > 0) {
      // With few files a shard may well get none, and a worker's files may still be settling.
      if (options.shard().count() == 1 && !options.origin().isAWorkers()) {
        warn("Every image was left out. Check --include and --exclude.");
      }
    } else if (source.roots().isEmpty() && named.isEmpty() && options.listed().isPresent()) {
      warn("The list is empty, so nothing was ingested.");
    } else if (source.roots().isEmpty() && !named.isEmpty()) {
      String first = source.describe(named.iterator().next());
      tally.problem(
          "Nothing was ingested: %s. Name images or their folder. Read a table with --image-column. Give a list of paths, one a line, with --from, and add --all-files for images without an image's extension."
              .formatted(
                  named.size() == 1
                      ? first
                          + " is not an image file"
                          + (FileKinds.isArchive(first) ? ", and holds none" : "")
                      : "none of the %s named files, such as %s, is an image file"
                          .formatted(named.size(), first)));
    }
  }
}
