package imgest.testkit.doris.sql;

import imgest.testkit.doris.ServerKind;
import imgest.testkit.doris.sql.Expression.Binary;
import imgest.testkit.doris.sql.Expression.Call;
import imgest.testkit.doris.sql.Expression.ColumnName;
import imgest.testkit.doris.sql.Expression.Literal;
import imgest.testkit.doris.storage.DorisException;
import imgest.testkit.doris.storage.Index;
import imgest.testkit.doris.storage.Schema;
import imgest.testkit.doris.storage.Searches;

/**
 * The one place where the stand-in is stricter than Doris on purpose.
 *
 * <p>When a search breaks one of these rules, Doris still returns the right rows, by scanning the
 * whole table. When its search width is below its LIMIT, recall drops. No test of the results would
 * notice either, so here they are errors. A query that sorts by an exact function has asked for the
 * scan, and is let through.
 *
 * <p>One cause of a scan is counted and not refused, since a client may have no other form to send:
 * the filter on the delete sign, which Apache Doris adds to each query of a UNIQUE KEY table unless
 * {@code skip_delete_sign} is on.
 */
final class TopKRules {
  private final Select select;
  private final Schema schema;
  private final Session session;
  private final ServerKind kind;

  TopKRules(Select select, Schema schema, Session session) {
    this.select = select;
    this.schema = schema;
    this.session = session;
    this.kind = session.cluster().kind();
  }

  /** Returns whether the ANN index answers the query. */
  boolean check() {
    if (schema.annIndexes().isEmpty()
        || select.orderBy().stream().noneMatch(key -> mentionsSearch(key.expression()))) {
      return false;
    }
    if (select.orderBy().size() != 1) {
      throw fullScan("it has more than one sort key");
    }
    Select.SortKey key = select.orderBy().get(0);
    if (!(key.expression() instanceof Call call)) {
      throw fullScan("the sort key is not the bare distance function");
    }
    Index index =
        Distances.indexOn(call, schema)
            .orElseThrow(() -> fullScan("the first argument is not the indexed column"));
    if (call.arguments().get(1) instanceof ColumnName) {
      throw fullScan("the second argument is not a constant");
    }
    if (kind != ServerKind.BAIDU && !call.name().equals(index.metric() + Distances.APPROXIMATE)) {
      throw fullScan("the index's metric is " + index.metric());
    }
    if (key.descending() != index.metric().equals("inner_product")) {
      throw fullScan("it sorts the farthest rows first");
    }
    if (select.limit() == null) {
      throw fullScan("it has no LIMIT");
    }
    if (select.where() != null) {
      select.where().conjuncts().forEach(filter -> checkFilter(filter, call));
    }
    checkSearchWidth(index, (long) select.limit() + select.offset());
    if (kind == ServerKind.BAIDU) {
      return true;
    }
    boolean fullScan = schema.unique() && !session.variables().isOn("skip_delete_sign", select);
    record(fullScan);
    return !fullScan;
  }

  private void record(boolean fullScan) {
    Searches searches = session.cluster().searches();
    if (fullScan) {
      searches.countFullScan();
    }
    // The scan's counters are of the second level.
    if (session.variables().isOn("enable_profile", select)
        && (Long) session.variables().get("profile_level", select) >= 2) {
      searches.keepProfile(session.queryId(), session.user(), fullScan);
    }
  }

  private boolean mentionsSearch(Expression expression) {
    if (expression instanceof Binary binary) {
      return mentionsSearch(binary.left()) || mentionsSearch(binary.right());
    }
    return (expression instanceof Call call && Distances.isIndexed(call, kind))
        || Query.isDistanceColumn(expression, kind);
  }

  private void checkFilter(Expression filter, Call search) {
    if (filter instanceof Binary range
        && range.operator().matches("[<>]=?")
        && range.left().equals(search)
        && range.right() instanceof Literal) {
      return;
    }
    String column =
        filter
            .simplyFilteredColumn()
            .orElseThrow(() -> fullScan("a filter is not a plain test of a column"));
    if (schema.index(Index.Type.INVERTED, column).isEmpty()) {
      throw fullScan("the filtered column " + column + " has no inverted index");
    }
  }

  private void checkSearchWidth(Index index, long wanted) {
    if (index.algorithm().startsWith("ivf")) {
      return;
    }
    String variable =
        index.algorithm().equals("diskann") ? "diskann_search_l" : index.algorithm() + "_ef_search";
    long width = (Long) session.variables().get(variable, select);
    if (width < wanted) {
      throw DorisException.of(
          "The Doris stand-in refuses this search: %s is %s, below the LIMIT of %s"
              .formatted(variable, width, wanted));
    }
  }

  private static DorisException fullScan(String reason) {
    return DorisException.of(
        "The Doris stand-in refuses this search, which Doris would silently answer by a full scan: "
            + reason);
  }
}
