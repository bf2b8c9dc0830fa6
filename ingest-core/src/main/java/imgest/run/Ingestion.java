package imgest.run;

import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.api.RunReport;
import imgest.api.settings.Setting;
import imgest.model.Encoder;
import imgest.source.Source;
import imgest.state.RunRecorder;
import imgest.state.RunState;
import imgest.store.StoreLocation.Access;
import imgest.store.VectorStore;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The right to write to one shard of a store, for one run or for a worker's many, in turn. */
public final class Ingestion implements AutoCloseable {
  private final Wiring wiring;
  private final Access access;
  private final RunState state;
  private @Nullable RunTarget target;

  public Ingestion(Wiring wiring, RunOptions options) {
    this.wiring = wiring;
    this.access = options.dryRun() ? Access.READ : Access.WRITE;
    this.state =
        options.dryRun()
            ? RunState.readOnly(wiring.state(), options.shard())
            : RunState.locked(wiring.state(), options.shard());
  }

  public static RunReport once(Wiring wiring, List<Location> roots, RunOptions options) {
    requireUsable(roots, options);
    RunRecorder recorder = wiring.recorder(roots, options);
    return recorder.record(
        () -> {
          Source source = wiring.source(roots, options).existing();
          try (Ingestion ingestion = new Ingestion(wiring, options)) {
            return ingestion.run(source, options, recorder);
          }
        });
  }

  public static void requireUsable(List<Location> roots, RunOptions options) {
    if (options.reembed() && options.skipExisting()) {
      throw ImgestException.invalid(
          "Cannot use %s with %s: they contradict each other. Drop one.",
          Setting.REEMBED, Setting.SKIP_EXISTING);
    }
    if (roots.isEmpty() && options.listed().isEmpty()) {
      throw ImgestException.invalid(
          "Cannot run on nothing. Name a folder or file, or a list with --from.");
    }
    if (options.prune() && options.listed().isPresent()) {
      throw ImgestException.invalid(
          "Cannot use --prune with --from: a list does not show what is gone. Prune in a run over"
              + " the folder.");
    }
    if (roots.stream()
        .anyMatch(
            root ->
                root instanceof Location.Local local
                    && StoreLocations.looksLikeAnAddress(root.toString())
                    && Files.notExists(local.path()))) {
      throw ImgestException.invalid(
          "Cannot scan an address as if it were a folder. Put --store before it.");
    }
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

  /** Loads the model and makes the store now, which a run leaves until a file needs them. */
  public Encoder prepare() {
    return withTarget(RunTarget::prepare);
  }

  public Optional<VectorStore> existing() {
    return withTarget(RunTarget::existing);
  }

  /** Returns the store, which must exist. */
  public VectorStore writable() {
    return withTarget(RunTarget::writable);
  }

  public RunState state() {
    return state;
  }

  public RunReport run(Source source, RunOptions options, RunRecorder recorder) {
    return withTarget(
        open ->
            new Pipeline(source, open, state, options, wiring.cores(), wiring.listener(), recorder)
                .run());
  }

  /** After a failure the store is opened anew, without the rows that it had buffered. */
  private <T> T withTarget(Function<RunTarget, T> work) {
    try {
      if (target == null) {
        target = new RunTarget(wiring, access, state);
        target.checkWithoutLoading();
        state.load(target.existing());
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
