package imgest.embed;

import imgest.api.RunReport.Stage;
import imgest.model.Encoder;
import imgest.plan.RunContext;
import imgest.plan.Task;
import imgest.plan.Work;
import java.time.Duration;
import java.util.List;

/**
 * Gives items their rows, and writes those to a sink. Its stages overlap, joined by bounded queues,
 * so that a slow sink slows the rest:
 *
 * <pre>
 * find the work -> read and look for known vectors -> decode -> embed -> write (the caller's thread)
 * </pre>
 */
public final class Embedder {
  /**
   * Finding work runs this far ahead, so that the time left is known early on all but huge runs.
   */
  private static final int WAITING_ITEMS = 1_000_000;

  /** A task that holds columns or content counts as one more for each so many bytes of them. */
  private static final int BYTES_AN_ITEM = 32;

  /** Lets embedding go on while the sink is busy with a flush. */
  private static final int WAITING_OUTCOMES = 4096;

  private static final Duration TICK = Duration.ofMillis(200);
  private static final Duration FIRST_TICKS = Duration.ofMillis(5);

  private final RunContext run;
  private final Destination destination;
  private final Cores cores;
  private final StageQueue<Task> tasks =
      new StageQueue<>(WAITING_ITEMS, task -> 1 + task.extraBytes() / BYTES_AN_ITEM);
  private final StageQueue<Content> unknown;
  private final StageQueue<Outcome> outcomes = new StageQueue<>(WAITING_OUTCOMES);
  private final CopiesInFlight copies = new CopiesInFlight(outcomes);

  /** An instance does one piece of work. */
  public Embedder(RunContext run, Destination destination, Cores cores) {
    this.run = run;
    this.destination = destination;
    this.cores = cores;
    this.unknown = new StageQueue<>(2 * cores.count());
  }

  /**
   * Returns true when every item has been dealt with, and false if the run was told to stop. What
   * was embedded is written also then, and on failure.
   */
  public boolean embed(Work work) throws InterruptedException {
    try (KnownVectors known = new KnownVectors(destination, run.state());
        CrashGuard guard =
            run.options().dryRun() ? CrashGuard.NONE : new CrashGuard(run.state().folder());
        StageThreads threads = new StageThreads()) {
      threads.start("scan", 1, () -> work.feed(this::enqueue), tasks);
      ReadStage reading = new ReadStage(run, known, copies, unknown, outcomes);
      int readers = run.source().readers(cores.count());
      threads.start("read", readers, () -> reading.readAll(tasks, readers), unknown, outcomes);
      MovedRoots moves = new MovedRoots(run);
      write(threads, guard, work, new WriteStage(run, destination, moves));
      threads.rethrow();
      if (hasEnded()) {
        moves.report();
      }
      return hasEnded();
    }
  }

  private void enqueue(Task task) throws InterruptedException {
    run.tally().advance(1, 0);
    tasks.put(task);
  }

  /** Writes outcomes as they come, and starts the model at the first item that needs it. */
  private void write(StageThreads threads, CrashGuard guard, Work work, WriteStage writer)
      throws InterruptedException {
    boolean embedding = false;
    boolean stopping = false;
    try {
      while (!hasEnded() && !stopping) {
        stopping = threads.hasFailed() || run.options().stopWhen().getAsBoolean();
        if (!embedding && !stopping && unknown.awaitItem(Duration.ZERO)) {
          writer.flush();
          Encoder encoder = run.tally().timed(Stage.MODEL, destination::prepare);
          new ModelStage(
                  run.tally(), new ContentEmbedder(encoder, guard, run.options()), copies, cores)
              .start(threads, unknown, outcomes);
          embedding = true;
        }
        outcomes.awaitItem(embedding ? TICK : FIRST_TICKS);
        for (Outcome outcome : outcomes.drain(Integer.MAX_VALUE)) {
          writer.accept(outcome);
          run.tally().advance(0, 1);
        }
        writer.flushIfDue();
        tasks.jumpAhead(() -> urgent(work));
        if (embedding || run.tally().done() > 0) {
          run.listener().progress(run.tally().done(), run.tally().total());
        }
      }
    } catch (InterruptedException e) {
      writer.flush();
      throw e;
    }
    writer.flush();
  }

  private List<Task> urgent(Work work) {
    List<Task> found = work.urgent();
    run.tally().advance(found.size(), 0);
    return found;
  }

  private boolean hasEnded() {
    return unknown.hasEnded() && outcomes.hasEnded();
  }
}
