package imgest.embed;

import imgest.api.ErrorCode;
import imgest.api.RunReport.Count;
import imgest.api.RunReport.Stage;
import imgest.plan.RunContext;
import imgest.row.Row;
import imgest.row.Vectors;
import imgest.run.RunExport;
import imgest.state.Journal;
import imgest.store.VectorStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The last stage. A row counts, and is noted in the state folder, once the store confirms it. */
public final class WriteStage {
  private final RunContext run;
  private final Destination destination;
  private final RunExport export;
  private final MovedRoots moves;
  private final Map<String, Journal.Note> unconfirmed = new HashMap<>();
  private long unconfirmedReused;
  private long flushDue;

  public WriteStage(RunContext run, Destination destination, RunExport export, MovedRoots moves) {
    this.run = run;
    this.destination = destination;
    this.export = export;
    this.moves = moves;
  }

  public void accept(Outcome outcome) {
    if (outcome instanceof Outcome.Embedded embedded) {
      VectorStore store = destination.writable();
      Row narrow = embedded.row();
      Row row =
          new Row(
              narrow.path(),
              Vectors.padded(narrow.vector(), store.info().dimension()),
              narrow.metadata());
      store
          .refusal(row)
          .ifPresentOrElse(
              reason -> fail(new Outcome.Failed(embedded.file(), reason, ErrorCode.STORE_REFUSED)),
              () -> write(store, row, embedded));
    } else if (outcome instanceof Outcome.Failed failed) {
      fail(failed);
    }
  }

  private void write(VectorStore store, Row row, Outcome.Embedded embedded) {
    if (unconfirmed.isEmpty()) {
      flushDue = System.nanoTime() + store.flushInterval().toNanos();
      export.open(store.info());
    }
    run.tally().timed(Stage.STORE, () -> store.upsert(List.of(row)));
    unconfirmed.put(row.path(), Journal.Note.stored(embedded.file().stamp(), embedded.row()));
    if (embedded.reusedFrom() != null) {
      unconfirmedReused++;
      moves.reused(row.path(), embedded.reusedFrom());
    }
    run.tally().timed(Stage.EXPORT, () -> export.write(row));
    run.options().written().accept(row);
  }

  private void fail(Outcome.Failed failed) {
    run.failed(
        failed.file().path(), failed.reason(), run.state().recordFailure(failed, run.options()));
  }

  public void flushIfDue() {
    if (System.nanoTime() - flushDue >= 0) {
      flush();
    }
  }

  public void flush() {
    if (!unconfirmed.isEmpty()) {
      VectorStore store = destination.writable();
      run.tally().timed(Stage.STORE, store::flush);
      run.tally().add(Count.EMBEDDED, unconfirmed.size() - unconfirmedReused);
      run.tally().add(Count.REUSED, unconfirmedReused);
      run.state().recordStored(store.info(), unconfirmed);
      unconfirmed.clear();
      unconfirmedReused = 0;
    }
  }
}
