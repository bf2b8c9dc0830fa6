package imgest.worker;

import imgest.api.RunReport;
import imgest.api.RunReport.Count;
import imgest.state.RunRecorder;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a worker has done since it started. Thread-safe. */
public final class WorkerHistory {
  /** The counts that mean that a run changed or found something. */
  public static final List<Count> CHANGES =
      List.of(Count.EMBEDDED, Count.REUSED, Count.FAILED, Count.DELETED);

  private final Map<Count, Long> files = new EnumMap<>(Count.class);
  private final Map<RunRecorder.State, Long> runs = new EnumMap<>(RunRecorder.State.class);
  private @Nullable RunRecorder current;
  private @Nullable RunRecorder lastIdle;
  private @Nullable String trouble;
  private @Nullable Instant lastCleanScan;

  WorkerHistory() {}

  /** Includes the run in progress. */
  public synchronized long files(Count count) {
    return files.getOrDefault(count, 0L) + (current == null ? 0 : current.report().count(count));
  }

  public synchronized long runs(RunRecorder.State state) {
    return runs.getOrDefault(state, 0L);
  }

  public synchronized Optional<String> runInProgress() {
    return Optional.ofNullable(current).map(RunRecorder::runId);
  }

  /** Returns what has gone wrong since the last scan that had no problem. */
  public synchronized Optional<String> trouble() {
    return Optional.ofNullable(trouble);
  }

  public synchronized Optional<Instant> lastCleanScan() {
    return Optional.ofNullable(lastCleanScan);
  }

  synchronized void began(RunRecorder run) {
    current = run;
  }

  /**
   * Returns whether the run is news. Of several in a row that change nothing and have the same
   * problems and warnings, only the last keeps its record, unless somebody asked for it.
   */
  synchronized boolean ended(RunRecorder run, boolean requested) {
    RunReport report = run.report();
    current = null;
    CHANGES.forEach(count -> files.merge(count, report.count(count), Long::sum));
    runs.merge(run.state(), 1L, Long::sum);
    RunRecorder before = lastIdle;
    boolean idle = !requested && CHANGES.stream().allMatch(count -> report.count(count) == 0);
    lastIdle = idle ? run : null;
    if (idle
        && before != null
        && before.report().problems().equals(report.problems())
        && before.report().warnings().equals(report.warnings())) {
      before.withdraw();
      return false;
    }
    return true;
  }

  /** Ends the record of a run that the process may not outlive. */
  synchronized void abandon() {
    Optional.ofNullable(current).ifPresent(RunRecorder::cancel);
  }

  synchronized void troubled(String message) {
    trouble = message;
  }

  synchronized void scanned(RunReport report) {
    trouble = report.problems().stream().findFirst().orElse(null);
    if (report.succeeded()) {
      lastCleanScan = Instant.now();
    }
  }
}
