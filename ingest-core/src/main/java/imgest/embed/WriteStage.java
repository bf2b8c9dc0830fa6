package imgest.embed;

import imgest.api.ErrorCode;
import imgest.api.RunReport.Count;
import imgest.api.RunReport.Stage;
import imgest.plan.RunContext;
import imgest.row.Column;
import imgest.row.Keys;
import imgest.row.Row;
import imgest.state.Journal.Note;
import imgest.store.RowSink;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The last stage. An item counts, and is noted in the state folder, once the sink confirms it. */
final class WriteStage {
  private final RunContext run;
  private final Destination destination;
  private final MovedRoots moves;
  private final Map<String, Note> unconfirmed = new HashMap<>();
  private final Map<Count, Long> counts = new EnumMap<>(Count.class);
  private long flushDue;

  WriteStage(RunContext run, Destination destination, MovedRoots moves) {
    this.run = run;
    this.destination = destination;
    this.moves = moves;
  }

  void accept(Outcome outcome) {
    if (outcome instanceof Outcome.Embedded embedded) {
      RowSink sink = destination.sink();
      List<Row> rows = embedded.rows().stream().map(row -> row.paddedTo(sink.width())).toList();
      Optional<String> refusal =
          Keys.isPart(embedded.item().key())
              ? Optional.of("its name has the form of a part's key, such as #page=3; rename it")
              : sink.firstRefusal(rows);
      refusal.ifPresentOrElse(
          reason -> fail(new Outcome.Failed(embedded.item(), reason, ErrorCode.STORE_REFUSED)),
          () -> write(sink, rows, embedded));
    } else if (outcome instanceof Outcome.Failed failed) {
      fail(failed);
    }
  }

  private void write(RowSink sink, List<Row> rows, Outcome.Embedded embedded) {
    if (unconfirmed.isEmpty()) {
      flushDue = System.nanoTime() + sink.flushInterval().toNanos();
    }
    String key = embedded.item().key();
    run.tally().timed(Stage.STORE, () -> sink.replace(key, rows));
    if (unconfirmed.put(key, Note.stored(embedded.item().version(), embedded.hash(), rows))
        == null) {
      counts.merge(embedded.count(), 1L, Long::sum);
      counts.merge(Count.ROWS, (long) rows.size(), Long::sum);
      counts.merge(
          Count.PAGES_WITHOUT_TEXT,
          rows.stream().filter(WriteStage::isPageWithoutText).count(),
          Long::sum);
    }
    if (embedded.reusedFrom() != null) {
      moves.reused(key, embedded.reusedFrom());
    }
  }

  private static boolean isPageWithoutText(Row row) {
    return row.get(Column.ITEM_PAGES) != null
        && row.get(Column.PAGE_TEXT) == null
        && Keys.isPart(row.key());
  }

  private void fail(Outcome.Failed failed) {
    boolean isNew =
        run.state().recordFailure(failed.item(), failed.reason(), failed.code(), run.options());
    run.failed(failed.item().key(), failed.reason(), isNew);
    run.tally().addOutages(failed.code() == ErrorCode.HOST_UNAVAILABLE ? 1 : 0);
  }

  void flushIfDue() {
    if (System.nanoTime() - flushDue >= 0) {
      flush();
    }
  }

  void flush() {
    if (!unconfirmed.isEmpty()) {
      RowSink sink = destination.sink();
      run.tally().timed(Stage.STORE, sink::flush);
      counts.forEach(run.tally()::add);
      run.state().recordStored(sink.schema(), unconfirmed);
      unconfirmed.clear();
      counts.clear();
    }
  }
}
