package imgest.run;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.RunOptions;
import imgest.api.RunReport;
import imgest.api.RunReport.Stage;
import imgest.embed.Cores;
import imgest.embed.Destination;
import imgest.embed.Embedder;
import imgest.model.Encoder;
import imgest.plan.Planner;
import imgest.plan.Pruning;
import imgest.plan.RunContext;
import imgest.store.RowReader;
import imgest.store.RowSink;
import imgest.store.TeeSink;
import imgest.store.WritableStore;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** One run: plans and embeds, then prunes, tidies the store and finishes the export. */
final class Pipeline implements Destination {
  private static final Duration WORKERS_COMPACTION = Duration.ofSeconds(30);

  private final RunContext run;
  private final StoreDestination target;
  private final RunExport export;

  Pipeline(RunContext run, StoreDestination target, RunExport export) {
    this.run = run;
    this.target = target;
    this.export = export;
  }

  /** Returns when every item has been dealt with. What was embedded is stored even on failure. */
  RunReport run(Cores cores) {
    try (export) {
      Planner planner = new Planner(run, target::existing);
      if (new Embedder(run, this, cores).embed(planner)) {
        run.judgeFailures();
        planner
            .pruning()
            .decide(target.existing())
            .ifPresent(gone -> Pruning.delete(run, gone, target.sink()));
        compact();
      } else {
        run.tally().stopped();
      }
      // Also after a stop: the next run will not write these rows, so they belong in this export.
      return export.finish(run.tally(), target.existing());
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
    if (!options.dryRun() && target.existing().orElse(null) instanceof WritableStore store) {
      run.tally().timed(Stage.STORE, () -> store.compact(run.listener(), stop));
    }
  }

  @Override
  public Optional<RowReader> existing() {
    return target.existing();
  }

  @Override
  public Encoder prepare() {
    return target.prepare();
  }

  @Override
  public RowSink sink() {
    WritableStore store = target.sink();
    return new TeeSink(store, row -> export.write(row, store));
  }
}
