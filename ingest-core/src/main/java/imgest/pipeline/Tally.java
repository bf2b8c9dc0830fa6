package imgest.pipeline;

import imgest.api.Location;
import imgest.api.RunReport;
import imgest.api.RunReport.Count;
import imgest.api.RunReport.Failure;
import imgest.api.RunReport.Stage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The counts, times and problems of a run in progress. Thread-safe. */
final class Tally {
  /** Every later record repeats them. */
  private static final int MAX_KNOWN_FAILURES = 100;

  private final Map<Count, Long> counts = new EnumMap<>(Count.class);
  private final Map<Stage, Long> nanos = new EnumMap<>(Stage.class);
  private final Map<RunReport.Skipped, Long> skipped = new EnumMap<>(RunReport.Skipped.class);
  private final List<Failure> failures = new ArrayList<>();
  private final List<Failure> knownFailures = new ArrayList<>();
  private final List<String> problems = new ArrayList<>();

  private final List<String> warnings = new ArrayList<>();
  private long started = System.nanoTime();
  private long done;
  private long total;
  private boolean stopped;

  synchronized void startClock() {
    started = System.nanoTime();
  }

  /** Notes more files that need work, and more that have been dealt with. */
  synchronized void advance(long planned, long finished) {
    total += planned;
    done += finished;
  }

  synchronized long done() {
    return done;
  }

  synchronized long total() {
    return total;
  }

  synchronized void stopped() {
    stopped = true;
    problem("The run was stopped. What it had embedded is stored: run again to do the rest.");
  }

  synchronized boolean wasStopped() {
    return stopped;
  }

  synchronized void add(Count count, long amount) {
    counts.merge(count, amount, Long::sum);
  }

  synchronized long get(Count count) {
    return counts.getOrDefault(count, 0L);
  }

  synchronized void failed(Failure failure) {
    add(Count.FAILED, 1);
    if (failures.size() < RunReport.MAX_FAILURES) {
      failures.add(failure);
    }
  }

  synchronized void failedBefore(Failure failure) {
    add(Count.KNOWN_FAILED, 1);
    if (knownFailures.size() < MAX_KNOWN_FAILURES) {
      knownFailures.add(failure);
    }
  }

  synchronized List<Failure> knownFailures() {
    return List.copyOf(knownFailures);
  }

  synchronized void skipped(RunReport.Skipped kind, long files) {
    add(Count.SKIPPED, files);
    skipped.merge(kind, files, Long::sum);
  }

  synchronized void deleted(long rows) {
    add(Count.DELETED, rows);
    add(Count.MISSING, -rows);
  }

  synchronized void addTime(Stage stage, double seconds) {
    nanos.merge(stage, Math.round(seconds * 1e9), Long::sum);
  }

  synchronized boolean hasProblems() {
    return !problems.isEmpty();
  }

  synchronized void problem(String message) {
    problems.add(message);
  }

  synchronized void warning(String message) {
    warnings.add(message);
  }

  synchronized long skipped(RunReport.Skipped kind) {
    return skipped.getOrDefault(kind, 0L);
  }

  synchronized void spent(Stage stage, long startNanos) {
    nanos.merge(stage, System.nanoTime() - startNanos, Long::sum);
  }

  <T> T timed(Stage stage, Supplier<T> work) {
    long start = System.nanoTime();
    try {
      return work.get();
    } finally {
      spent(stage, start);
    }
  }

  void timed(Stage stage, Runnable work) {
    long start = System.nanoTime();
    work.run();
    spent(stage, start);
  }

  synchronized RunReport report(String runId, @Nullable Location export) {
    Map<Stage, Double> stages = new EnumMap<>(Stage.class);
    for (Stage stage : Stage.values()) {
      stages.put(stage, seconds(nanos.getOrDefault(stage, 0L)));
    }
    return new RunReport(
        runId,
        Map.copyOf(counts),
        Map.copyOf(skipped),
        seconds(System.nanoTime() - started),
        Collections.unmodifiableMap(stages),
        List.copyOf(failures),
        List.copyOf(problems),
        List.copyOf(warnings),
        export);
  }

  private static double seconds(long nanoseconds) {
    return Math.round(nanoseconds / 1e6) / 1e3;
  }
}
