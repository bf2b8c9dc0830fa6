package imgest.store.doris;

import imgest.row.Filter;
import imgest.row.KeyRange;
import imgest.row.Row;
import imgest.row.Vectors;
import imgest.store.RowReader;
import imgest.store.RowReader.Match;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A similarity query. With an index it has the one form that uses it: a single sort key, which is
 * the bare function of the index's metric, in that metric's direction, and a LIMIT. Any other form
 * gives the same rows by a silent full scan.
 */
record TopK(
    Table table,
    String head,
    Condition condition,
    String tail,
    boolean exact,
    boolean readsDeleted,
    boolean serverGivesCosine) {
  /** The default of 32 misses too many neighbours. */
  private static final int MIN_BREADTH = 128;

  /** The hits, best first, and how many rows Doris sent, deleted ones included. */
  record Answer(List<Match> hits, int rows) {}

  /** Returns the query in which Doris itself leaves out the deleted rows. */
  static TopK plain(Table table, float[] query, int k, Filter filter) {
    return of(table, indexFor(table, filter), query, k, filter, false);
  }

  /** Returns the query that compares each row, whatever index the table has. */
  static TopK exact(Table table, float[] query, int k, Filter filter) {
    return of(table, null, query, k, filter, false);
  }

  /** Returns the query that turns off Doris's filter on the delete sign, and reads the sign. */
  static TopK withDeleted(Table table, float[] query, int limit, Filter filter) {
    return of(table, indexFor(table, filter), query, limit, filter, true);
  }

  /**
   * A filter needs inverted indexes, and only imgest's own tables are sure to have built theirs.
   */
  static boolean asksForIndex(Table table, Filter filter) {
    return table.index() != null
        && (filter.equals(KeyRange.ALL)
            || (table.record() != null && Condition.isIndexed(filter, table)));
  }

  private static @Nullable VectorIndex indexFor(Table table, Filter filter) {
    return asksForIndex(table, filter) ? table.index() : null;
  }

  private static TopK of(
      Table table,
      @Nullable VectorIndex index,
      float[] query,
      int k,
      Filter filter,
      boolean readsDeleted) {
    String column = Sql.name(table.vector().name());
    String literal = "'" + Sql.vector(query) + "'";
    String arguments = "(" + column + ", CAST(" + literal + " AS ARRAY<FLOAT>))";
    // Only a table that imgest made is sure to hold unit vectors. From others the vectors are read.
    boolean cosine =
        table.record() != null && index != null && index.metric().equals("inner_product");
    String selected =
        table.selection(cosine ? RowReader.Detail.COLUMNS : RowReader.Detail.VECTOR).sql()
            + (readsDeleted ? ", " + Sql.name(Table.DELETE_SIGN) : "");
    String order;
    if (index == null) {
      order = "cosine_distance" + arguments + " ASC";
    } else if (index.baidu()) {
      order = "ann_distance(" + column + ", " + literal + ")";
    } else {
      selected += ", " + index.metric() + "_approximate" + arguments + " AS `imgest_score`";
      order = "`imgest_score` " + (index.metric().equals("inner_product") ? "DESC" : "ASC");
    }
    // A hint, since a SET would be lost whenever the pool replaces a connection.
    String hint =
        index == null
            ? ""
            : "/*+ SET_VAR(%s=%s%s) */ "
                .formatted(
                    index.breadthVariable(),
                    Math.max(MIN_BREADTH, k),
                    readsDeleted ? ", skip_delete_sign=true" : "");
    return new TopK(
        table,
        "SELECT " + hint + selected,
        Condition.of(filter, table),
        " ORDER BY " + order + " LIMIT " + k,
        index == null,
        readsDeleted,
        cosine);
  }

  /** A folder is a range of keys: LIKE would read % and _ as wildcards. */
  String printable() {
    return sql(Sql::literal);
  }

  private String sql(Function<Object, String> value) {
    String[] tests = condition.tests(value);
    // One NULL vector fails the exact function. An index holds none, and a filter would lose it.
    return head + (exact ? table.fromEmbedded(tests) : table.from(tests)) + tail;
  }

  /** Returns each path once: after a crash, a DUPLICATE KEY table may hold one twice. */
  Answer run(QueryPort port, float[] query) {
    Selection selection =
        table.selection(serverGivesCosine ? RowReader.Detail.COLUMNS : RowReader.Detail.VECTOR);
    List<Optional<Match>> rows =
        port.query(
            "search " + table.address().name(),
            sql(value -> "?"),
            condition.values(),
            row ->
                readsDeleted && row.getInt(Table.DELETE_SIGN) != 0
                    ? Optional.empty()
                    : Optional.of(hit(selection, row, query)));
    Set<String> seen = new HashSet<>();
    List<Match> hits =
        rows.stream()
            .flatMap(Optional::stream)
            .filter(hit -> Double.isFinite(hit.score()))
            .sorted(
                Comparator.comparingDouble(Match::score)
                    .reversed()
                    .thenComparing(hit -> hit.row().key()))
            .filter(hit -> seen.add(hit.row().key()))
            .toList();
    return new Answer(hits, rows.size());
  }

  private Match hit(Selection selection, ResultSet result, float[] query) throws SQLException {
    Row row = selection.row(result);
    double score =
        serverGivesCosine
            ? result.getDouble("imgest_score")
            : Vectors.cosine(query, Arrays.copyOf(row.vector(), query.length));
    return new Match(Row.withoutVector(row.key(), row.columns()), Math.min(1, score));
  }
}
