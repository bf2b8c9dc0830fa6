package imgest.store.doris;

import imgest.row.Column;
import imgest.store.RowReader;
import imgest.store.RowReader.Match;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ArrayUtils;

/**
 * A search by words, in the one form for which Doris 4 gives BM25: {@code score()} is selected and
 * is the only sort key, there is a LIMIT, and the condition has a MATCH on an index of words.
 */
record WordSearch(Table table, RowReader.WordQuery query) {
  static List<Column> columns(Table table) {
    return table.schema().texts().stream()
        .filter(column -> table.description().hasWordIndex(column.name()))
        .toList();
  }

  String printable() {
    return sql(Sql::literal);
  }

  private String sql(Function<Object, String> value) {
    String any =
        columns(table).stream()
            .map(
                column ->
                    Sql.name(table.columnOf(column).name())
                        + " MATCH_ANY "
                        + value.apply(query.words()))
            .collect(Collectors.joining(" OR ", "(", ")"));
    return "SELECT "
        + table.selection(RowReader.Detail.COLUMNS).sql()
        + ", score() AS `imgest_score`"
        + table.fromEmbedded(
            ArrayUtils.addFirst(Condition.of(query.filter(), table).tests(value), any))
        + " ORDER BY `imgest_score` DESC LIMIT "
        + query.k();
  }

  /** Returns each key once: after a crash, a DUPLICATE KEY table may hold one twice. */
  List<Match> run(QueryPort port) {
    List<Object> values =
        new ArrayList<>(Collections.nCopies(columns(table).size(), query.words()));
    values.addAll(Condition.of(query.filter(), table).values());
    Selection selection = table.selection(RowReader.Detail.COLUMNS);
    Set<String> seen = new HashSet<>();
    return port
        .query(
            "search the words of " + table.address().name(),
            sql(value -> "?"),
            values,
            row -> new Match(selection.row(row), row.getDouble("imgest_score")))
        .stream()
        .filter(hit -> seen.add(hit.row().key()))
        .toList();
  }
}
