package imgest.store.doris;

import imgest.api.Hit;
import imgest.api.MetadataColumn;
import imgest.api.StoredImage;
import imgest.row.RowFilter;
import imgest.row.Vectors;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A similarity query. With an index it has the one form that uses it: a single sort key, which is
 * the bare function of the index's metric, in that metric's direction, and a LIMIT. Any other form
 * gives the same rows by a silent full scan.
 */
record TopK(
    Table table,
    String head,
    List<Condition> conditions,
    String tail,
    boolean exact,
    boolean readsDeleted,
    boolean serverGivesCosine) {
  /** The default of 32 misses too many neighbours. */
  private static final int MIN_BREADTH = 128;

  /** A column and an operator, and the value to compare with. */
  record Condition(String test, String value) {}

  /** The hits, best first, and how many rows Doris sent, deleted ones included. */
  record Answer(List<Hit> hits, int rows) {}

  /** Returns the query in which Doris itself leaves out the deleted rows. */
  static TopK plain(Table table, float[] query, int k, RowFilter filter) {
    return of(table, indexFor(table, filter), query, k, filter, false);
  }

  /** Returns the query that compares each row, whatever index the table has. */
  static TopK exact(Table table, float[] query, int k, RowFilter filter) {
    return of(table, null, query, k, filter, false);
  }

  /** Returns the query that turns off Doris's filter on the delete sign, and reads the sign. */
  static TopK withDeleted(Table table, float[] query, int limit, RowFilter filter) {
    return of(table, indexFor(table, filter), query, limit, filter, true);
  }

  /** Only imgest's own tables are sure to have the inverted indexes that a filter needs. */
  static boolean asksForIndex(Table table, RowFilter filter) {
    return table.index() != null && (filter.equals(RowFilter.ALL) || table.record() != null);
  }

  private static @Nullable VectorIndex indexFor(Table table, RowFilter filter) {
    return asksForIndex(table, filter) ? table.index() : null;
  }

  private static TopK of(
      Table table,
      @Nullable VectorIndex index,
      float[] query,
      int k,
      RowFilter filter,
      boolean readsDeleted) {
    String column = Sql.name(table.vector().name());
    String literal = "'" + Sql.vector(query) + "'";
    String arguments = "(" + column + ", CAST(" + literal + " AS ARRAY<FLOAT>))";
    // Only a table that imgest made is sure to hold unit vectors. From others the vectors are read.
    boolean cosine =
        table.record() != null && index != null && index.metric().equals("inner_product");
    String selected =
        table.imageColumns()
            + (cosine ? "" : ", " + column)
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
        conditions(table, filter),
        " ORDER BY " + order + " LIMIT " + k,
        index == null,
        readsDeleted,
        cosine);
  }

  /** A folder is a range of keys: LIKE would read % and _ as wildcards. */
  private static List<Condition> conditions(Table table, RowFilter filter) {
    List<Condition> all = new ArrayList<>();
    String end = Sql.above(filter.prefix());
    if (end != null) {
      all.add(new Condition(Sql.name(table.key().name()) + " >= ", filter.prefix()));
      all.add(new Condition(Sql.name(table.key().name()) + " < ", end));
    }
    MetadataColumn captured = MetadataColumn.CAPTURED_AT;
    if (filter.from() != null) {
      all.add(
          new Condition(Sql.name(captured.columnName()) + " >= ", captured.format(filter.from())));
    }
    if (filter.before() != null) {
      all.add(
          new Condition(Sql.name(captured.columnName()) + " < ", captured.format(filter.before())));
    }
    return all;
  }

  String printable() {
    return sql(Sql::literal);
  }

  private String sql(UnaryOperator<String> value) {
    String[] tests =
        conditions.stream()
            .map(condition -> condition.test() + value.apply(condition.value()))
            .toArray(String[]::new);
    // One NULL vector fails the exact function. An index holds none, and a filter would lose it.
    return head + (exact ? table.fromEmbedded(tests) : table.from(tests)) + tail;
  }

  /** Returns each path once: after a crash, a DUPLICATE KEY table may hold one twice. */
  Answer run(QueryPort port, float[] query) {
    List<Optional<Hit>> rows =
        port.query(
            "search " + table.address().name(),
            sql(value -> "?"),
            conditions.stream().map(Condition::value).toList(),
            row ->
                readsDeleted && row.getInt(Table.DELETE_SIGN) != 0
                    ? Optional.empty()
                    : Optional.of(hit(row, query)));
    Set<String> seen = new HashSet<>();
    List<Hit> hits =
        rows.stream()
            .flatMap(Optional::stream)
            .filter(hit -> Double.isFinite(hit.score()))
            .sorted(Comparator.comparingDouble(Hit::score).reversed().thenComparing(Hit::path))
            .filter(hit -> seen.add(hit.path()))
            .toList();
    return new Answer(hits, rows.size());
  }

  private Hit hit(ResultSet row, float[] query) throws SQLException {
    StoredImage image = table.image(row);
    double score =
        serverGivesCosine
            ? row.getDouble("imgest_score")
            : Vectors.cosine(
                query,
                Arrays.copyOf(Sql.parseVector(row.getString(table.vector().name())), query.length));
    return new Hit(image.path(), Math.min(1, score), image.metadata());
  }
}
