package imgest.plan;

import imgest.api.RunReport;
import imgest.api.RunReport.Count;
import imgest.row.Item;

/** Carries out a plan's verdicts: counts what needs no work, and hands on the rest. */
record Verdicts(RunContext run, Work.Queue queue) {
  Plan newPlan() {
    return new Plan(run.options(), item -> run.state().knownDefect(item, run.options()));
  }

  void apply(Item item, Plan.Verdict verdict) throws InterruptedException {
    if (verdict instanceof Plan.Embed && new LivePhotos(run).isKnownVideo(item)) {
      run.skipped(item.key(), RunReport.Skipped.SIDECAR);
      return;
    }
    count(item, verdict);
    if (verdict instanceof Plan.Embed embed && run.options().dryRun()) {
      Task.Current current = embed.task().current();
      run.tally().add(current != null && !current.revalidate() ? Count.UPDATED : Count.PLANNED, 1);
      run.listener().planned(item.key(), embed.reason());
    } else if (verdict instanceof Plan.Embed embed) {
      queue.put(embed.task());
    }
  }

  void count(Item item, Plan.Verdict verdict) {
    run.tally().add(Count.SCANNED, 1);
    if (verdict instanceof Plan.Unchanged) {
      run.tally().add(Count.UNCHANGED, 1);
      run.state().forgetFailure(item.key());
    } else if (verdict instanceof Plan.FailedBefore known) {
      run.failedBefore(item.key(), known.failure().reason());
    }
  }
}
