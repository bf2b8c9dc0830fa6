package imgest.testkit.doris.load;

import imgest.testkit.doris.Fault;
import imgest.testkit.doris.LoadRecord;
import imgest.testkit.doris.Privilege;
import imgest.testkit.doris.fault.Countdown;
import imgest.testkit.doris.fault.Strike;
import imgest.testkit.doris.storage.Change;
import imgest.testkit.doris.storage.Cluster;
import imgest.testkit.doris.storage.Database;
import imgest.testkit.doris.storage.DorisException;
import imgest.testkit.doris.storage.Labels;
import imgest.testkit.doris.storage.RowValidator;
import imgest.testkit.doris.storage.Table;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** One load: authenticate, begin a transaction, plan, read and validate the body, commit. */
public final class StreamLoad {
  private static final String LABEL = "^[-_A-Za-z0-9:]{1,128}$";

  /** The request's body. Opening it is what tells a waiting client to send it. */
  public interface Body {
    InputStream open() throws IOException;

    long bytesRead();
  }

  private final Cluster cluster;
  private final LoadRequest request;
  private final @Nullable Strike strike;
  private final Countdown pending;
  private final Consumer<LoadRecord> log;
  private final LoadOutcome outcome = new LoadOutcome();

  public StreamLoad(
      Cluster cluster,
      LoadRequest request,
      @Nullable Strike strike,
      Countdown pending,
      Consumer<LoadRecord> log) {
    this.cluster = cluster;
    this.request = request;
    this.strike = strike;
    this.pending = pending;
    this.log = log;
  }

  /**
   * Runs the load to its end, unless its fault leaves it running. A refusal is an outcome, not an
   * exception.
   */
  public LoadOutcome run(Body body) {
    Optional<Commit> commit = prepare(body);
    outcome.bytes = body.bytesRead();
    Runnable end =
        () -> {
          commit.ifPresent(ready -> ready.run(outcome, strike, pending));
          log.accept(outcome.toRecord(request));
        };
    if (commit.isPresent() && strike != null && strike.fault() == Fault.LABEL_RUNNING) {
      pending.after(strike.delay(), end);
    } else {
      end.run();
    }
    return outcome;
  }

  private Optional<Commit> prepare(Body body) {
    try {
      chooseLabel();
      authenticate();
      BodyFormat format = new BodyFormat(request, cluster.kind());
      Database database =
          cluster
              .findDatabase(request.database())
              .orElseThrow(() -> notFound("unknown database, database=" + request.database()));
      Table table =
          database
              .findTable(request.table())
              .orElseThrow(
                  () ->
                      notFound(
                          "errCode = 7, detailMessage = unknown table, tableName="
                              + request.table()));
      Labels.Claim claim = database.labels().begin(outcome.label);
      if (claim.granted()) {
        return Optional.of(receive(database, claim.transaction(), table, format, body));
      }
      reportEarlierUse(claim.transaction());
    } catch (DorisException e) {
      outcome.fail(e);
    } catch (ZipException e) {
      outcome.fail("[INTERNAL_ERROR]Failed to decompress the body: " + e.getMessage());
    } catch (IOException e) {
      outcome.fail("[INTERNAL_ERROR]receive body don't equal with body bytes");
    }
    return Optional.empty();
  }

  private void chooseLabel() {
    outcome.label = request.header("label", UUID.randomUUID().toString());
    outcome.twoPhase = request.header("two_phase_commit", "").equals("true");
    // A two-phase load needs a transaction of its own, so it does not join a group.
    outcome.groupCommit = request.usesGroupCommit() && !outcome.twoPhase;
    if (outcome.groupCommit) {
      // With a chunked body Doris drops the label without a word.
      if (request.has("label") && request.has("content-length")) {
        throw DorisException.backend(
            "INVALID_ARGUMENT", "label and group_commit can't be set at the same time");
      }
      outcome.label = "group_commit_" + UUID.randomUUID();
    }
    if (!outcome.label.matches(LABEL)) {
      throw DorisException.of("Label format error. regex: " + LABEL + ", label: " + outcome.label);
    }
  }

  private void authenticate() {
    BasicAuth auth =
        BasicAuth.of(request.headers())
            .orElseThrow(
                () -> DorisException.backend("NOT_AUTHORIZED", "no valid Basic authorization"));
    if (strike != null && strike.fault() == Fault.WRONG_PASSWORD) {
      outcome.struck = true;
      throw DorisException.of(auth.refusal());
    }
    auth.authenticate(cluster)
        .orElseThrow(() -> DorisException.of(auth.refusal()))
        .require(Privilege.LOAD);
  }

  private Commit receive(
      Database database, Labels.Transaction transaction, Table table, BodyFormat format, Body body)
      throws IOException {
    outcome.transactionId = transaction.id();
    try {
      LoadPlan plan = LoadPlan.of(request, table.schema(), format);
      RecordReader records = format.open(body, plan.columns().sources(), table.schema());
      Commit commit =
          new Commit(database, table, transaction, validate(records, plan), plan.mode());
      if (cluster.isIndexOutOfMemory() && !table.schema().annIndexes().isEmpty()) {
        throw DorisException.backend(
            "MEM_LIMIT_EXCEEDED",
            "PreCatch error code:11, [E11] Allocator sys memory check failed: Cannot alloc:4.00"
                + " GB");
      }
      return commit;
    } catch (IOException | RuntimeException e) {
      database.labels().finish(transaction, Labels.State.ABORTED);
      throw e;
    }
  }

  private List<Change> validate(RecordReader records, LoadPlan plan) throws IOException {
    List<Change> changes = new ArrayList<>();
    for (var record = records.next(); record != null; record = records.next()) {
      outcome.totalRows++;
      if (record.problem() != null) {
        outcome.filter(record.problem(), record.source());
        continue;
      }
      try {
        changes.add(plan.toChange(record.fields()));
      } catch (RowValidator.FilteredRowException e) {
        outcome.filter(String.valueOf(e.getMessage()), record.source());
      }
    }
    if (outcome.filteredRows > plan.maxFilterRatio() * outcome.totalRows) {
      throw DorisException.backend("DATA_QUALITY_ERROR", "too many filtered rows");
    }
    return changes;
  }

  private void reportEarlierUse(Labels.Transaction earlier) {
    outcome.status = "Label Already Exists";
    outcome.existingJobStatus =
        switch (earlier.state()) {
          case PREPARE -> "RUNNING";
          case PRECOMMITTED -> "PRECOMMITTED";
          default -> "FINISHED";
        };
    outcome.message =
        "[LABEL_ALREADY_EXISTS]TStatus: errCode = 2, detailMessage = Label [%s] has already been used, relate to txn [%s], status [%s]."
            .formatted(earlier.label(), earlier.id(), earlier.state());
  }

  private static DorisException notFound(String detail) {
    return DorisException.backend("ANALYSIS_ERROR", "TStatus: " + detail);
  }
}
