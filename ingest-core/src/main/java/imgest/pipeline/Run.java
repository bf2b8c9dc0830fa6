package imgest.pipeline;

import imgest.api.ImageSource;
import imgest.api.Listener;
import imgest.api.RunOptions;
import imgest.api.RunReport;
import imgest.api.RunReport.Count;

/** What the stages of one run share. */
record Run(ImageSource source, RunOptions options, RunState state, Tally tally, Listener listener) {
  /** Counts a file that failed just now, which is news unless it failed so before. */
  void failed(String path, String reason, boolean isNew) {
    if (isNew || options.retryFailed()) {
      tally.failed(new RunReport.Failure(source.describe(path), reason));
      listener.failed(path, reason);
    } else {
      failedBefore(path, reason);
    }
  }

  void failedBefore(String path, String reason) {
    tally.failedBefore(new RunReport.Failure(source.describe(path), reason));
  }

  void judgeFailures() {
    long known = tally.get(Count.KNOWN_FAILED);
    long failed = tally.get(Count.FAILED) + known;
    long scanned = tally.get(Count.SCANNED);
    long limit = options.failureLimit().of(scanned);
    if (failed > limit) {
      tally
          .knownFailures()
          .forEach(file -> listener.notice("Failed before: " + file.path() + ": " + file.reason()));
      tally.problem(
          "%s of the %s files failed%s, and max_failed allows %s. The other rows are stored. Mend or remove those files, or raise max_failed."
              .formatted(
                  failed, scanned, known > 0 ? " (" + known + " in earlier runs)" : "", limit));
    } else if (failed > 0 && failed == scanned && !options.origin().isAWorkers()) {
      tally.problem(
          "No file could be ingested."
              + (known > 0 ? " --retry-failed names each file with its reason." : ""));
    }
  }
}
