package imgest.run;

import imgest.api.Listener;
import imgest.api.RunOptions;
import imgest.api.RunReport;
import imgest.embed.Cores;
import imgest.plan.RunContext;
import imgest.source.Source;
import imgest.state.RunRecorder;
import imgest.state.RunState;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The right to write to one shard of a store, for one run or for a worker's many, in turn. */
public final class ShardWriter implements AutoCloseable {
  private final Supplier<RunTarget> opener;
  private final RunState state;
  private final BiFunction<RunOptions, String, RunExport> exports;
  private final Cores cores;
  private final Listener listener;
  private @Nullable RunTarget target;

  ShardWriter(
      Supplier<RunTarget> opener,
      RunState state,
      BiFunction<RunOptions, String, RunExport> exports,
      Cores cores,
      Listener listener) {
    this.opener = opener;
    this.state = state;
    this.exports = exports;
    this.cores = cores;
    this.listener = listener;
  }

  /**
   * Says whether the store was dropped or made anew since the last run, and lets go of it if so.
   */
  public boolean lostItsStore() {
    boolean lost = target != null && !withTarget(RunTarget::isCurrent);
    if (lost) {
      closeTarget();
    }
    return lost;
  }

  public RunState state() {
    return state;
  }

  public RunReport run(Source source, RunOptions options, RunRecorder recorder) {
    RunContext run = new RunContext(source, options, state, recorder.tally, listener);
    return withTarget(
        open -> new Pipeline(run, open, exports.apply(options, recorder.runId())).run(cores));
  }

  /**
   * Works on the store. After a failure it is opened anew, without the rows that it had buffered.
   */
  public <T> T withTarget(Function<RunTarget, T> work) {
    try {
      if (target == null) {
        target = opener.get();
      }
      return work.apply(target);
    } catch (RuntimeException | Error e) {
      closeTarget();
      throw e;
    }
  }

  private void closeTarget() {
    if (target != null) {
      target.close();
      target = null;
    }
  }

  @Override
  public void close() {
    try (state) {
      closeTarget();
    }
  }
}
