package imgest.testkit.doris.load;

import imgest.testkit.doris.Fault;
import imgest.testkit.doris.fault.Countdown;
import imgest.testkit.doris.fault.Strike;
import imgest.testkit.doris.storage.Change;
import imgest.testkit.doris.storage.Database;
import imgest.testkit.doris.storage.DorisException;
import imgest.testkit.doris.storage.Labels;
import imgest.testkit.doris.storage.Table;
import imgest.testkit.doris.storage.WriteMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The last step of a load whose rows are all valid, and the faults that strike there. */
record Commit(
    Database database,
    Table table,
    Labels.Transaction transaction,
    List<Change> changes,
    WriteMode mode) {
  private static final String TOO_MANY_VERSIONS =
      "tablet error: [E-235]failed to init rowset builder. version count: 2001, exceed limit: 2000,"
          + " tablet: 10042. Please reduce the frequency of loading data or adjust the"
          + " max_tablet_version_num or time_series_max_tablet_version_num in be.conf to a larger"
          + " value.";
  private static final String TOO_MANY_SEGMENTS =
      "tablet error: [E-238]too many segments in rowset. tablet_id:10042,"
          + " rowset_id:0200000000000001, max:1000, _num_segment:1001, _segcompacted_point:0,"
          + " _num_segcompacted:0";

  /** Commits, precommits or aborts the transaction, and says which in the outcome. */
  void run(LoadOutcome outcome, @Nullable Strike strike, Countdown pending) {
    Labels labels = database.labels();
    Runnable onVisible = () -> labels.finish(transaction, Labels.State.VISIBLE);
    outcome.struck = strike != null;
    try {
      if (strike != null) {
        failIfDoomed(strike);
      }
      checkTable();
      labels.checkRunning(transaction);
      if (outcome.twoPhase) {
        table.check(changes, mode);
        labels.precommit(transaction, () -> writePrecommitted(onVisible));
        outcome.struck = strike != null && strike.fault() != Fault.PUBLISH_TIMEOUT;
      } else if (strike != null && strike.fault() == Fault.PUBLISH_TIMEOUT) {
        Runnable publish = table.writeUnpublished(changes, mode, onVisible);
        reportUnpublished(outcome);
        pending.after(strike.delay(), publish);
      } else if (!table.write(changes, mode, onVisible)) {
        reportUnpublished(outcome);
      }
      outcome.loadedRows = changes.size();
    } catch (DorisException e) {
      labels.finish(transaction, Labels.State.ABORTED);
      outcome.fail(e);
      outcome.struck = strike != null && refusal(strike) != null;
    }
  }

  private void writePrecommitted(Runnable onVisible) {
    try {
      checkTable();
      table.write(changes, mode, onVisible);
    } catch (DorisException e) {
      database.labels().finish(transaction, Labels.State.ABORTED);
      throw e;
    }
  }

  private void checkTable() {
    if (database.findTable(table.schema().name()).filter(table::equals).isEmpty()) {
      throw DorisException.backend("ANALYSIS_ERROR", "TStatus: the table has been dropped");
    }
  }

  private void reportUnpublished(LoadOutcome outcome) {
    database.labels().markCommitted(transaction);
    outcome.status = "Publish Timeout";
    outcome.message =
        "[PUBLISH_TIMEOUT]transaction commit successfully, BUT data will be visible later";
  }

  private static void failIfDoomed(Strike strike) {
    DorisException refusal = refusal(strike);
    if (refusal != null) {
      throw refusal;
    }
  }

  private static @Nullable DorisException refusal(Strike strike) {
    return switch (strike.fault()) {
      case TOO_MANY_VERSIONS -> DorisException.backend("INTERNAL_ERROR", TOO_MANY_VERSIONS);
      case TOO_MANY_SEGMENTS -> DorisException.backend("INTERNAL_ERROR", TOO_MANY_SEGMENTS);
      case RESET_BEFORE_COMMIT -> senderGone();
      case STALL, LABEL_RUNNING -> strike.commits() ? null : senderGone();
      case RESET_AFTER_COMMIT,
          LOST_REPLY,
          PUBLISH_TIMEOUT,
          UNREACHABLE_BACKEND,
          FRONTEND_RESTART,
          WRONG_PASSWORD ->
          null;
    };
  }

  private static DorisException senderGone() {
    return DorisException.backend("CANCELLED", "sender is gone");
  }
}
