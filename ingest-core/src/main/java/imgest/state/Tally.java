package imgest.state;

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
public final class Tally {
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
  private long outages;
  private boolean stopped;

  public synchronized void startClock() {
    started = System.nanoTime();
  }

  /** Notes more files that need work, and more that have been dealt with. */
  public synchronized void advance(long planned, long finished) {
    total += planned;
    done += finished;
  }

  public synchronized long done() {
    return done;
  }

  public synchronized long total() {
    return total;
  }

  public synchronized void stopped() {
    stopped("The run was stopped. What it had embedded is stored: run again to do the rest.");
  }

  public synchronized void stopped(String consequence) {
    stopped = true;
    problem(consequence);
  }

  public synchronized boolean wasStopped() {
    return stopped;
  }

  public synchronized void add(Count count, long amount) {
    counts.merge(count, amount, Long::sum);
  }

  public synchronized long get(Count count) {
    return counts.getOrDefault(count, 0L);
  }

  public synchronized void failed(Failure failure) {
    add(Count.FAILED, 1);
    if (failures.size() < RunReport.MAX_FAILURES) {
      failures.add(failure);
    }
  }

  public synchronized void failedBefore(Failure failure) {
    add(Count.KNOWN_FAILED, 1);
    if (knownFailures.size() < MAX_KNOWN_FAILURES) {
      knownFailures.add(failure);
    }
  }

  /** Notes items that failed because their web server is down. */
  public synchronized void addOutages(long items) {
    outages += items;
  }

  public synchronized long outages() {
    return outages;
  }

  public synchronized List<Failure> knownFailures() {
    return List.copyOf(knownFailures);
  }

  public synchronized void skipped(RunReport.Skipped kind, long files) {
    add(Count.SKIPPED, files);
    skipped.merge(kind, files, Long::sum);
  }

  public synchronized void deleted(long rows) {
    add(Count.DELETED, rows);
    add(Count.MISSING, -rows);
  }

  public synchronized void addTime(Stage stage, double seconds) {
    nanos.merge(stage, Math.round(seconds * 1e9), Long::sum);
  }

  public synchronized boolean hasProblems() {
    return !problems.isEmpty();
  }

  public synchronized void problem(String message) {
    problems.add(message);
  }

  public synchronized void warning(String message) {
    warnings.add(message);
  }

  public synchronized long skipped(RunReport.Skipped kind) {
    return skipped.getOrDefault(kind, 0L);
  }

  public synchronized void spent(Stage stage, long startNanos) {
    nanos.merge(stage, System.nanoTime() - startNanos, Long::sum);
  }

  public <T> T timed(Stage stage, Supplier<T> work) {
    long start = System.nanoTime();
    try {
      return work.get();
    } finally {
      spent(stage, start);
    }
  }

  public void timed(Stage stage, Runnable work) {
    long start = System.nanoTime();
    work.run();
    spent(stage, start);
  }

  public synchronized RunReport report(String runId, @Nullable Location export) {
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
