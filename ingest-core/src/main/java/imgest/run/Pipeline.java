package imgest.run;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.RunOptions;
import imgest.api.RunReport;
import imgest.api.RunReport.Count;
import imgest.api.RunReport.Stage;
import imgest.embed.Content;
import imgest.embed.CopiesInFlight;
import imgest.embed.Cores;
import imgest.embed.Destination;
import imgest.embed.KnownVectors;
import imgest.embed.ModelStage;
import imgest.embed.MovedRoots;
import imgest.embed.Outcome;
import imgest.embed.ReadStage;
import imgest.embed.StageQueue;
import imgest.embed.StageThreads;
import imgest.embed.WriteStage;
import imgest.model.Encoder;
import imgest.plan.Planner;
import imgest.plan.Pruning;
import imgest.plan.RunContext;
import imgest.plan.Task;
import imgest.row.Item;
import imgest.source.Source;
import imgest.state.RunRecorder;
import imgest.state.RunState;
import imgest.state.Tally;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Runs the stages once. */
public final class Pipeline {
  /** The scan runs this far ahead, so that the time left is known early on all but huge runs. */
  private static final int WAITING_FILES = 1_000_000;

  /** Lets embedding go on while the store is busy with a flush. */
  private static final int WAITING_ROWS = 4096;

  private static final Duration WORKERS_COMPACTION = Duration.ofSeconds(30);
  private static final Duration TICK = Duration.ofMillis(200);
  private static final Duration FIRST_TICKS = Duration.ofMillis(5);

  private final RunContext run;
  private final Destination destination;
  private final Cores cores;
  private final String runId;
  private final StageQueue<Task> tasks = new StageQueue<>(WAITING_FILES);
  private final StageQueue<Content> unknown;
  private final StageQueue<Outcome> outcomes = new StageQueue<>(WAITING_ROWS);
  private final CopiesInFlight twins = new CopiesInFlight(outcomes);

  public Pipeline(
      Source source,
      Destination destination,
      RunState state,
      RunOptions options,
      Cores cores,
      Listener listener,
      RunRecorder recorder) {
    this.run = new RunContext(source, options, state, recorder.tally, listener);
    this.destination = destination;
    this.cores = cores;
    this.runId = recorder.runId();
    this.unknown = new StageQueue<>(2 * cores.count());
  }

  /** Returns when every file has been dealt with. What was embedded is stored even on failure. */
  public RunReport run() {
    Tally tally = run.tally();
    try (RunExport export = new RunExport(run.options(), runId, destination.storage());
        KnownVectors known = new KnownVectors(destination, run.state());
        StageThreads crew = new StageThreads()) {
      Planner planner = new Planner(run, this::plan);
      crew.start("scan", 1, () -> scan(planner), tasks);
      ReadStage reading = new ReadStage(run, known, twins, unknown);
      crew.start(
          "read",
          run.source().readers(cores.count()),
          () -> reading.readAll(tasks),
          unknown,
          outcomes);
      MovedRoots moves = new MovedRoots(run);
      boolean finished = write(crew, planner, new WriteStage(run, destination, export, moves));
      crew.rethrow();
      if (finished) {
        moves.report();
        run.judgeFailures();
        planner
            .pruning(destination.existing())
            .decide(destination.existing())
            .ifPresent(gone -> Pruning.delete(run, gone, destination.writable()));
        compact();
      } else {
        tally.stopped();
      }
      // Also after a stop: the next run will not write these rows, so they belong in this export.
      return export.finish(tally, destination.existing());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ImgestException(
          ErrorCode.INTERRUPTED, "The run was interrupted. Run again to do the rest.", e);
    }
  }

  /** Tidies the store. A worker leaves a long job to go on beside its next runs. */
  private void compact() {
    RunOptions options = run.options();
    long deadline = System.nanoTime() + WORKERS_COMPACTION.toNanos();
    BooleanSupplier stop =
        () ->
            options.stopWhen().getAsBoolean()
                || (options.origin().isAWorkers() && System.nanoTime() - deadline > 0);
    destination
        .existing()
        .filter(store -> !options.dryRun())
        .ifPresent(
            store -> run.tally().timed(Stage.STORE, () -> store.compact(run.listener(), stop)));
  }

  private void scan(Planner planner) throws InterruptedException {
    long start = System.nanoTime();
    destination.existing().ifPresent(planner::readRows);
    planner.scan();
    run.tally().spent(Stage.SCAN, start);
  }

  private void plan(Task task, String reason) throws InterruptedException {
    if (run.options().dryRun()) {
      run.tally().add(Count.PLANNED, 1);
      run.listener().planned(task.file().path(), reason);
    } else {
      run.tally().advance(1, 0);
      tasks.put(task);
    }
  }

  /** Starts the model at the first file that needs it. Returns whether it got through all files. */
  private boolean write(StageThreads crew, Planner planner, WriteStage writer)
      throws InterruptedException {
    boolean embedding = false;
    boolean stopping = false;
    try {
      while (!hasEnded() && !stopping) {
        stopping = crew.hasFailed() || run.options().stopWhen().getAsBoolean();
        if (!embedding && !stopping && unknown.awaitItem(Duration.ZERO)) {
          writer.flush();
          Encoder encoder = run.tally().timed(Stage.MODEL, destination::prepare);
          new ModelStage(run, encoder, twins, run.state().crashGuard(), cores)
              .start(crew, unknown, outcomes);
          embedding = true;
        }
        outcomes.awaitItem(embedding ? TICK : FIRST_TICKS);
        for (Outcome outcome : outcomes.drain(Integer.MAX_VALUE)) {
          writer.accept(outcome);
          run.tally().advance(0, 1);
        }
        writer.flushIfDue();
        tasks.jumpAhead(() -> arrivals(planner));
        if (embedding || run.tally().done() > 0) {
          run.listener().progress(run.tally().done(), run.tally().total());
        }
      }
    } catch (InterruptedException e) {
      writer.flush();
      throw e;
    }
    writer.flush();
    return hasEnded();
  }

  private List<Task> arrivals(Planner planner) {
    List<Item> files = run.source().arrivals();
    List<Task> urgent =
        files.isEmpty() ? List.of() : planner.arrivals(files, destination.existing());
    run.tally().advance(urgent.size(), 0);
    return urgent;
  }

  private boolean hasEnded() {
    return unknown.hasEnded() && outcomes.hasEnded();
  }
}
