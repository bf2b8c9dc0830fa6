package imgest.run;

import imgest.api.Location;
import imgest.api.RunReport;
import imgest.api.RunReport.Count;
import imgest.plan.OtherNames;
import imgest.plan.PathSet;
import imgest.plan.Pruning;
import imgest.plan.RunContext;
import imgest.plan.ScanDoubts;
import imgest.state.KnownFailure;
import imgest.store.RowReader;
import imgest.store.WritableStore;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The counts and guards of a run whose files other machines list, compare and embed. */
public final class Coordination {
  private final RunContext run;
  private final String runId;
  private final ScanDoubts doubts;

  public Coordination(RunContext run, String runId) {
    this.run = run;
    this.runId = runId;
    this.doubts = new ScanDoubts(run);
  }

  /** Adds what one task counted. */
  public void add(
      Map<Count, Long> counts,
      Map<RunReport.Skipped, Long> skipped,
      Map<RunReport.Stage, Double> seconds) {
    counts.forEach(run.tally()::add);
    skipped.forEach(run.tally()::skipped);
    seconds.forEach(run.tally()::addTime);
  }

  public void advance(long planned, long done) {
    run.tally().advance(planned, done);
    run.listener().progress(run.tally().done(), run.tally().total());
  }

  public void addOutages(long items) {
    run.tally().addOutages(items);
  }

  public void unreadable(String path, String reason) {
    doubts.unreadable(path, reason);
  }

  public void otherName(String prefix, String scannedPrefix) {
    doubts.otherName(prefix, scannedPrefix);
  }

  public OtherNames otherNames() {
    return doubts.otherNames();
  }

  /** Judges the scan, once it has been compared with the store. */
  public void scanned(
      Collection<String> rootsWithRows,
      Collection<String> someImages,
      Collection<String> emptyFolders,
      Collection<String> danglingLinks,
      PathSet missing) {
    rootsWithRows.forEach(doubts::hasRows);
    someImages.forEach(doubts::found);
    emptyFolders.forEach(doubts::emptyFolder);
    danglingLinks.forEach(doubts::danglingLink);
    doubts.judge(missing);
  }

  public void failed(KnownFailure failure) {
    run.failed(failure.path(), failure.reason(), run.state().remember(failure));
  }

  public void failedBefore(KnownFailure failure) {
    run.failedBefore(failure.path(), failure.reason());
  }

  /** Judges the failures, and returns the rows to delete, if any may be. */
  public Optional<PathSet> conclude(
      long missing, Supplier<PathSet> gone, long rowsUnderRoots, Optional<RowReader> store) {
    run.judgeFailures();
    return new Pruning(run, missing, gone, rowsUnderRoots, doubts).decide(store);
  }

  public void delete(PathSet rows, WritableStore store) {
    Pruning.delete(run, rows, store);
  }

  public void deleted(long rows) {
    run.tally().deleted(rows);
  }

  public void stopped() {
    run.tally().stopped();
  }

  public RunReport report(@Nullable Location export) {
    return run.tally().report(runId, export);
  }

  /** Returns the report as an export holds it. */
  public String reportJson() {
    return RunExport.json(report(null));
  }
}
