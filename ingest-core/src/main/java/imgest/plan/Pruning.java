package imgest.plan;

import imgest.api.RunReport;
import imgest.store.ItemRows;
import imgest.store.RowReader;
import imgest.store.WritableStore;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Deletes the rows whose file is gone, if nothing casts doubt on that. It comes after the writes.
 *
 * @param missing how many rows the scan met no file for
 * @param gone looks for each of those once more
 */
public record Pruning(
    RunContext run, long missing, Supplier<PathSet> gone, long rowsUnderRoots, ScanDoubts doubts) {
  private static final int BATCH = 10_000;

  /**
   * Returns the rows to delete, less the {@link KeptRows}, unless a guard or a dry run holds them
   * back.
   */
  public Optional<PathSet> decide(Optional<RowReader> store) {
    if (!run.options().prune() || missing == 0) {
      return Optional.empty();
    }
    doubts.reportUnreadParts();
    if (!run.tally().hasProblems()) {
      doubts.reportVanishedRoots();
    }
    if (run.tally().hasProblems()) {
      run.tally().problem("Nothing was deleted. Mend that, and run with --prune again.");
      return Optional.empty();
    }
    PathSet all = gone.get();
    KeptRows kept = new KeptRows(run);
    PathSet rows = store.map(open -> kept.takeFrom(all, open)).orElse(all);
    long limit = run.options().deleteLimit().of(rowsUnderRoots);
    if (rows.size() > limit) {
      run.tally()
          .problem(
              "Nothing was deleted: %1$s of the %2$s rows have no file, which is over the limit of %3$s. If the files are gone for good, run again with --max-delete %1$s."
                  .formatted(rows.size(), rowsUnderRoots, limit));
      return Optional.empty();
    }
    kept.report();
    if (run.options().dryRun()) {
      rows.paths().forEach(path -> run.listener().planned(path, "delete"));
      return Optional.empty();
    }
    return Optional.of(rows);
  }

  public static void delete(RunContext run, PathSet rows, WritableStore store) {
    Iterator<String> paths = rows.paths().iterator();
    while (paths.hasNext() && !run.options().stopWhen().getAsBoolean()) {
      List<String> batch = new ArrayList<>();
      while (paths.hasNext() && batch.size() < BATCH) {
        batch.add(paths.next());
      }
      run.tally().timed(RunReport.Stage.STORE, () -> ItemRows.remove(store, batch));
      run.state().recordDeleted(batch);
      run.tally().deleted(batch.size());
    }
  }
}
