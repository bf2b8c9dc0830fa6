package imgest.testkit.doris.sql;

import imgest.testkit.doris.Privilege;
import imgest.testkit.doris.ServerKind;
import imgest.testkit.doris.sql.Expression.Call;
import imgest.testkit.doris.sql.Expression.ColumnName;
import imgest.testkit.doris.sql.Expression.Star;
import imgest.testkit.doris.sql.Expression.Variable;
import imgest.testkit.doris.storage.Column;
import imgest.testkit.doris.storage.ColumnType;
import imgest.testkit.doris.storage.DorisException;
import imgest.testkit.doris.storage.Row;
import imgest.testkit.doris.storage.Schema;
import imgest.testkit.doris.storage.Table;
import imgest.testkit.doris.storage.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs one SELECT: filter, sort or count, cut, then project. */
final class Query {
  /**
   * In Faiss's lowest layer at 32 for max_degree. More copies than this link only to each other.
   */
  private static final int LINKS_OF_A_ROW = 64;

  private final Session session;
  private final Select select;
  private final ServerKind kind;
  private @Nullable Schema schema;
  private @Nullable WordMatches words;
  private final Set<Row> tombstones = new HashSet<>();

  private record Sortable(Row row, Row keys) {}

  Query(Session session, Select select) {
    this.session = session;
    this.select = select;
    this.kind = session.cluster().kind();
  }

  static boolean isDistanceColumn(Expression expression, ServerKind kind) {
    return kind == ServerKind.BAIDU
        && expression instanceof ColumnName column
        && column.name().equalsIgnoreCase("__DISTANCE");
  }

  Result run() {
    select.hints().forEach(session.variables()::convert);
    return runOn(source());
  }

  /** Runs on these rows in place of those that FROM names. */
  Result runOn(Result source) {
    Binder binder = new Binder(source.columns(), this::resolve);
    List<Term> sortKeys =
        select.orderBy().stream().map(key -> binder.bind(key.expression())).toList();
    boolean indexed = schema != null && new TopKRules(select, schema, session).check();
    List<Row> rows = source.rows();
    if (select.where() != null) {
      rows = rows.stream().filter(binder.condition(select.where())::holds).toList();
    }
    if (indexed && session.cluster().searches().copiesTrap()) {
      rows = reachedByATrappedWalk(rows, sortKeys.get(0));
    }
    List<Select.Item> items = expandStars(source.columns());
    boolean counting = items.stream().anyMatch(item -> isCount(item.expression()));
    List<Term> terms = new ArrayList<>();
    List<Column> columns = new ArrayList<>();
    for (Select.Item item : items) {
      Term term =
          counting ? Binder.constant(count(item, binder, rows)) : binder.bind(item.expression());
      terms.add(term);
      columns.add(Column.of(item.label(), term.type()));
    }
    long limit =
        select.limit() != null
            ? select.limit().longValue()
            : (Long) session.variables().get("sql_select_limit");
    Stream<Row> ordered = counting ? Stream.of(Row.of()) : sort(rows, sortKeys);
    return new Result(
        columns,
        ordered.skip(select.offset()).limit(limit).map(row -> evaluate(terms, row)).toList(),
        0);
  }

  /** Returns the largest group of rows at one distance if it can trap a walk, else all rows. */
  private static List<Row> reachedByATrappedWalk(List<Row> rows, Term distance) {
    return rows.stream()
        .collect(Collectors.groupingBy(row -> Optional.ofNullable(distance.of(row))))
        .values()
        .stream()
        .filter(copies -> copies.size() > LINKS_OF_A_ROW)
        .max(Comparator.comparingInt(List::size))
        .orElse(rows);
  }

  private Result source() {
    TableName from = select.from();
    if (from == null) {
      return new Result(List.of(), List.of(Row.of()), 0);
    }
    if (InformationSchema.isNamed(session.databaseOr(from.database()))) {
      return new InformationSchema(session).table(from.table());
    }
    Table table = session.plannedTable(from, Privilege.SELECT);
    schema = table.schema();
    List<Row> rows = new ArrayList<>(session.cluster().scan(table));
    if (session.variables().isOn("skip_delete_sign", select)) {
      List<Row> deleted = table.tombstones();
      tombstones.addAll(deleted);
      rows.addAll(0, deleted);
    }
    words = kind == ServerKind.BAIDU ? null : new WordMatches(select, schema, rows);
    return new Result(schema.columns(), rows, 0);
  }

  private Optional<Term> resolve(Expression expression, Binder binder) {
    if (expression instanceof Variable variable) {
      return Optional.of(Binder.constant(session.variables().get(variable.name())));
    }
    if (expression instanceof ColumnName column
        && column.name().equalsIgnoreCase(Schema.DELETE_SIGN)
        && schema != null
        && schema.unique()) {
      return Optional.of(
          new Term(
              ColumnType.of(ColumnType.Base.TINYINT), row -> tombstones.contains(row) ? 1 : 0));
    }
    if (words != null && WordMatches.isMatch(expression)) {
      return Optional.of(words.match((Expression.Binary) expression));
    }
    if (words != null && WordMatches.isScore(expression)) {
      return Optional.of(words.score());
    }
    if (isDistanceColumn(expression, kind)) {
      return select.orderBy().stream()
          .map(Select.SortKey::expression)
          .filter(key -> key instanceof Call call && Distances.isIndexed(call, kind))
          .findFirst()
          .map(binder::bind);
    }
    if (!(expression instanceof Call call)) {
      return Optional.empty();
    }
    return switch (call.arguments().isEmpty() ? call.name() : "") {
      case "version" -> Optional.of(Binder.constant(session.variables().get("version")));
      case "last_query_id" -> Optional.of(Binder.constant(session.lastQueryId()));
      case "database" -> Optional.of(Binder.constant(session.currentDatabase()));
      default -> Distances.bind(call, binder, kind, schema);
    };
  }

  private List<Select.Item> expandStars(List<Column> columns) {
    List<Select.Item> items = new ArrayList<>();
    for (Select.Item item : select.items()) {
      if (item.expression() instanceof Star && !columns.isEmpty()) {
        columns.forEach(
            column -> items.add(new Select.Item(new ColumnName(column.name()), column.name())));
      } else {
        items.add(item);
      }
    }
    return items;
  }

  static boolean isCount(Expression expression) {
    return expression instanceof Call call
        && call.name().equals("count")
        && call.arguments().size() == 1;
  }

  private static long count(Select.Item item, Binder binder, List<Row> rows) {
    if (!isCount(item.expression())) {
      throw DorisException.of(item.label() + " not in aggregate's output");
    }
    Call call = (Call) item.expression();
    if (call.arguments().get(0) instanceof Star) {
      return rows.size();
    }
    Stream<Object> values =
        rows.stream().map(binder.bind(call.arguments().get(0))::of).filter(Objects::nonNull);
    return call.distinct()
        ? values.collect(Collectors.toCollection(() -> new TreeSet<>(Values::compare))).size()
        : values.count();
  }

  /** Evaluates each key once for each row; inside the comparator a distance would be redone. */
  private Stream<Row> sort(List<Row> rows, List<Term> keys) {
    return rows.stream()
        .map(row -> new Sortable(row, evaluate(keys, row)))
        .sorted((a, b) -> compare(a.keys(), b.keys()))
        .map(Sortable::row);
  }

  private int compare(Row left, Row right) {
    for (int i = 0; i < left.size(); i++) {
      int order = Values.compare(left.get(i), right.get(i));
      if (order != 0) {
        return select.orderBy().get(i).descending() ? -order : order;
      }
    }
    return 0;
  }

  private static Row evaluate(List<Term> terms, Row row) {
    List<@Nullable Object> values = new ArrayList<>();
    for (Term term : terms) {
      values.add(term.of(row));
    }
    return new Row(values);
  }
}
