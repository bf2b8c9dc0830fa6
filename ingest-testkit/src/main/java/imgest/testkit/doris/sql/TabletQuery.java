package imgest.testkit.doris.sql;

import imgest.testkit.doris.Privilege;
import imgest.testkit.doris.storage.Column;
import imgest.testkit.doris.storage.DorisException;
import imgest.testkit.doris.storage.Row;
import imgest.testkit.doris.storage.Schema;
import imgest.testkit.doris.storage.Table;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The query of a connector's scan, which may only filter and project one table. */
public final class TabletQuery {
  private static final int AUTO_BUCKETS = 10;

  private TabletQuery() {}

  /**
   * Returns what each of the table's tablets yields.
   *
   * @throws DorisException if the query does more, or reads another table
   */
  public static List<Result> run(Session session, String database, String table, String sql) {
    Select select = parse(sql);
    TableName from = select.from();
    if (from == null) {
      throw DorisException.of("Select statement must have only one table");
    }
    if (!session.databaseOr(from.database()).equals(database) || !from.table().equals(table)) {
      throw DorisException.of(
          "requested database and table must consistent with sql: request [ %s.%s]and sql [%s.%s]"
              .formatted(database, table, from.database(), from.table()));
    }
    if (select.sortsOrCuts()
        || select.items().stream().anyMatch(item -> Query.isCount(item.expression()))) {
      throw DorisException.of(
          "only support single table filter-prune-scan, but found [ " + sql + "]");
    }
    Table stored = session.plannedTable(from, Privilege.SELECT);
    Schema schema = stored.schema();
    int buckets =
        schema.buckets().equals("AUTO") ? AUTO_BUCKETS : Integer.parseInt(schema.buckets());
    Map<Integer, List<Row>> tablets =
        stored.scan().stream()
            .collect(Collectors.groupingBy(row -> Math.floorMod(hash(row, schema), buckets)));
    return IntStream.range(0, buckets)
        .mapToObj(i -> new Result(schema.columns(), tablets.getOrDefault(i, List.of()), 0))
        .map(new Query(session, select)::runOn)
        .toList();
  }

  private static Select parse(String sql) {
    Tokens tokens = new Tokens(sql);
    if (!tokens.accept("SELECT")) {
      throw DorisException.of("Select statement needed, but found [" + sql + " ]");
    }
    Select select = new SelectParser(tokens).select();
    tokens.expectEnd();
    return select;
  }

  /** Not Doris's hash: a client sees only that equal keys share a tablet. */
  private static int hash(Row row, Schema schema) {
    int hash = 0;
    for (String column : schema.hashColumns()) {
      hash = 31 * hash + Objects.hashCode(row.get(Column.find(schema.columns(), column)));
    }
    return hash;
  }
}
