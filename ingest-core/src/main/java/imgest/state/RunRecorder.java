package imgest.state;

import static imgest.io.Jackson.JSON;

import com.fasterxml.jackson.databind.node.ObjectNode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.RunOrigin;
import imgest.api.RunReport;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run's id and counts, and its record, which is kept current from its making to its end. */
public final class RunRecorder {
  private static final DateTimeFormatter STARTED =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'", Locale.ROOT).withZone(ZoneOffset.UTC);

  public final Tally tally = new Tally();

  private final Instant started = Instant.now().truncatedTo(ChronoUnit.MILLIS);
  private final String runId =
      "run-" + STARTED.format(started) + "-" + UUID.randomUUID().toString().substring(0, 6);
  private final @Nullable RunLog log;
  private final RunOrigin origin;
  private final Listener listener;
  private final ScheduledExecutorService heartbeat =
      Executors.newSingleThreadScheduledExecutor(RunRecorder::newThread);
  private State state = State.QUEUED;
  private @Nullable RunReport last;

  /** Where a run stands. A reader also calls one interrupted, whose process has died. */
  public enum State {
    QUEUED,
    RUNNING,
    SUCCEEDED,
    FAILED,
    STOPPED
  }

  private RunRecorder(@Nullable RunLog log, RunOrigin origin, Listener listener) {
    this.log = log;
    this.origin = origin;
    this.listener = listener;
  }

  /** For a dry run, which changes nothing. */
  public static RunRecorder unrecorded() {
    return new RunRecorder(null, RunOrigin.LIBRARY, Listener.SILENT);
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  public static RunRecorder queued(RunLog log, RunOrigin origin, Listener listener) {
    RunRecorder recorder = new RunRecorder(log, origin, listener);
    recorder.write();
    recorder.heartbeat.scheduleWithFixedDelay(recorder::write, 1, 1, TimeUnit.SECONDS);
    return recorder;
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "imgest-record");
    thread.setDaemon(true);
    return thread;
  }

  public String runId() {
    return runId;
  }

  public synchronized State state() {
    return state;
  }

  /** Returns the counts so far, or the final ones. */
  public synchronized RunReport report() {
    return last != null ? last : tally.report(runId, null);
  }

  /** Does the run, and records how it ended, also if that was by an exception. */
  public RunReport record(Supplier<RunReport> run) {
    synchronized (this) {
      state = State.RUNNING;
      tally.startClock();
    }
    RunReport report;
    try {
      report = run.get();
    } catch (RuntimeException | Error e) {
      fail(e);
      throw e;
    }
    State outcome = report.succeeded() ? State.SUCCEEDED : State.FAILED;
    end(tally.wasStopped() ? State.STOPPED : outcome, report)
        .ifPresent(reason -> listener.warning("Cannot keep this run's record: " + reason));
    return report;
  }

  /** Does a job that has no report of its own, and records its tally and how it ended. */
  public <T> T during(Supplier<T> job) {
    List<T> result = new ArrayList<>();
    record(
        () -> {
          result.add(job.get());
          return report();
        });
    return result.get(0);
  }

  /** Ends the record. Only imgest's own messages are known to hold no secret. */
  public void fail(Throwable error) {
    tally.problem(
        error instanceof ImgestException known
            ? known.getMessage()
            : "The run ended on " + error.getClass().getSimpleName() + ".");
    end(State.FAILED, report());
  }

  /** Ends the record of a run that never started, or will not get to end it. */
  public void cancel() {
    end(State.STOPPED, report());
  }

  /** Deletes an ended record, when a later one says the same. */
  public void withdraw() {
    change(records -> records.delete(origin.name(), runId));
  }

  private synchronized Optional<String> end(State outcome, RunReport report) {
    heartbeat.shutdown();
    state = outcome;
    last = report;
    return write().or(() -> change(records -> records.dropOldest(origin.name())));
  }

  private synchronized Optional<String> write() {
    return change(records -> records.write(origin.name(), runId, fields(records.store())));
  }

  private ObjectNode fields(String store) {
    String now = Instant.now().truncatedTo(ChronoUnit.MILLIS).toString();
    ObjectNode fields =
        JSON.createObjectNode()
            .put("format", RunLog.FORMAT)
            .put("run_id", runId)
            .put("origin", origin.name())
            .put("state", state.name().toLowerCase(Locale.ROOT))
            .put("store", store)
            .put("started_at", started.toString())
            .put("updated_at", now)
            .put("ended_at", last == null ? null : now)
            .put("done", tally.done())
            .put("total", tally.total());
    fields.set("parameters", JSON.valueToTree(origin.parameters()));
    RunReport report = report();
    fields.setAll(JSON.<ObjectNode>valueToTree(report.summary()));
    fields.set("known_failures", JSON.valueToTree(tally.knownFailures()));
    fields.set("failures", JSON.valueToTree(report.failures()));
    return fields;
  }

  private interface Change {
    void apply(RunLog records) throws IOException;
  }

  /** Returns why it failed. Rows matter more than their record, so the run goes on. */
  private Optional<String> change(Change change) {
    try {
      if (log != null) {
        change.apply(log);
      }
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(ImgestException.reason(e));
    }
  }
}
