package imgest.store.doris;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.row.Filter;
import imgest.row.KeyRange;
import imgest.store.RowReader.Match;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Searches a table through its ANN index, and never returns a deleted row. Thread-safe.
 *
 * <p>Apache Doris adds a filter on the delete sign to each query of a UNIQUE KEY table, and scans
 * any segment for which a filter is left. So there the filter is turned off, and applied here.
 *
 * <p>An answer that shows a {@link CopyTrap} is dropped, and the table is searched exactly.
 */
final class TableSearch {
  /** How many rows each attempt asks for beyond those wanted, to make up for deleted ones. */
  private static final List<Integer> SPARE_ROWS = List.of(0, 100, 1000);

  private final Table table;
  private final QueryPort port;
  private final Listener listener;
  private final AtomicBoolean warnedOfCopies = new AtomicBoolean();
  private volatile boolean hintRefused;

  TableSearch(Table table, QueryPort port, Listener listener) {
    this.table = table;
    this.port = port;
    this.listener = listener;
  }

  List<Match> run(float[] query, int k, Filter filter) {
    if (!TopK.asksForIndex(table, filter)) {
      return exact(query, k, filter);
    }
    List<Match> hits = indexed(query, k + CopyTrap.RUN, filter);
    if (!CopyTrap.showsIn(hits)) {
      return hits.stream().limit(k).toList();
    }
    if (!warnedOfCopies.getAndSet(true)) {
      listener.warning(
          "A search met many copies of one picture, which can hide other rows from the ANN index,"
              + " so it read the whole table. `imgest duplicates` lists the copies.");
    }
    return exact(query, k, filter);
  }

  List<Match> exact(float[] query, int k, Filter filter) {
    return TopK.exact(table, query, k, filter).run(port, query).hits();
  }

  private List<Match> indexed(float[] query, int k, Filter filter) {
    if (!readsDeleted()) {
      return plain(query, k, filter);
    }
    Optional<List<Match>> hits;
    try {
      hits = amongDeleted(query, k, filter);
    } catch (ImgestException e) {
      if (e.code() != ErrorCode.STORE_REFUSED) {
        throw e;
      }
      // If this fails too, the hint was not the cause.
      List<Match> scanned = plain(query, k, filter);
      hintRefused = true;
      listener.warning(
          "Doris refused a search with skip_delete_sign, so each search may read the whole table. "
              + e.getMessage());
      return scanned;
    }
    return hits.orElseGet(() -> plain(query, k, filter));
  }

  /** Returns the SQL with which a search without a filter would now begin. */
  String firstSql(float[] query, int k) {
    return (readsDeleted()
            ? TopK.withDeleted(table, query, k + CopyTrap.RUN, KeyRange.ALL)
            : TopK.plain(table, query, k + CopyTrap.RUN, KeyRange.ALL))
        .printable();
  }

  private boolean readsDeleted() {
    return !hintRefused && table.deleteSignHidesIndex();
  }

  private List<Match> plain(float[] query, int k, Filter filter) {
    return TopK.plain(table, query, k, filter).run(port, query).hits();
  }

  /** Returns nothing if deleted rows crowd out the live ones in each attempt. */
  private Optional<List<Match>> amongDeleted(float[] query, int k, Filter filter) {
    for (int spare : SPARE_ROWS) {
      TopK.Answer answer = TopK.withDeleted(table, query, k + spare, filter).run(port, query);
      // A walk that is trapped among deleted copies also runs out of rows.
      if (answer.hits().isEmpty() && answer.rows() >= CopyTrap.RUN && answer.rows() < k + spare) {
        break;
      }
      if (answer.hits().size() >= k || answer.rows() < k + spare) {
        return Optional.of(answer.hits().stream().limit(k).toList());
      }
    }
    return Optional.empty();
  }
}
