package imgest.store.doris;

import imgest.row.Column;
import imgest.row.Filter;
import imgest.row.KeyRange;
import imgest.store.doris.TableDescription.TableColumn;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;

/**
 * A filter in SQL.
 *
 * @param pieces the text before, between and after its values
 * @param values texts, numbers and booleans
 */
record Condition(List<String> pieces, List<Object> values) {
  /** Stands for a value while a condition is put together. No column's name can hold it. */
  private static final String GAP = "\0";

  static Condition of(Filter filter, Table table) {
    List<Object> values = new ArrayList<>();
    return new Condition(List.of(translate(filter, table, values).split(GAP, -1)), values);
  }

  /** Says whether it is plain tests, joined by AND, of columns that have an inverted index. */
  static boolean isIndexed(Filter filter, Table table) {
    if (filter instanceof Filter.AllOf) {
      return filter.parts().stream().allMatch(part -> isIndexed(part, table));
    }
    return !(filter instanceof Filter.AnyOf)
        && filter
            .columns()
            .allMatch(column -> table.description().isInverted(table.columnOf(column)));
  }

  private static String translate(Filter filter, Table table, List<Object> values) {
    if (filter.equals(KeyRange.ALL)) {
      return "";
    }
    if (filter.parts().isEmpty()) {
      return test(filter, table.columnOf(filter.columns().findFirst().orElseThrow()), values);
    }
    boolean all = filter instanceof Filter.AllOf;
    StringJoiner parts = all ? new StringJoiner(" AND ") : new StringJoiner(" OR ", "(", ")");
    for (Filter part : filter.parts()) {
      parts.add(translate(part, table, values));
    }
    return parts.toString();
  }

  private static String test(Filter filter, TableColumn column, List<Object> values) {
    String name = Sql.name(column.name());
    if (filter instanceof KeyRange keys) {
      values.add(keys.from());
      Optional.ofNullable(keys.before()).ifPresent(values::add);
      return name + " >= " + GAP + (keys.before() == null ? "" : " AND " + name + " < " + GAP);
    }
    if (filter instanceof Filter.Comparison test) {
      values.add(bound(test.value(), column));
      return name + " " + test.operator().symbol + " " + GAP;
    }
    if (filter instanceof Filter.Membership test) {
      test.values().forEach(value -> values.add(bound(value, column)));
      String gaps = String.join(",", Collections.nCopies(test.values().size(), GAP));
      return name + (test.among() ? " IN (" : " NOT IN (") + gaps + ")";
    }
    return name + (((Filter.Absence) filter).absent() ? " IS NULL" : " IS NOT NULL");
  }

  /** A FLOAT is compared as a DOUBLE, so the 1.1 that it shows equals only the float of 1.1. */
  private static Object bound(Object value, TableColumn column) {
    if (value instanceof Double number
        && column.type().equals("float")
        && Float.isFinite(number.floatValue())) {
      return (double) number.floatValue();
    }
    return value instanceof Temporal ? Column.format(value) : value;
  }

  /** Returns no test or one, for a WHERE clause, with each value written by the function. */
  String[] tests(Function<Object, String> spelling) {
    StringBuilder sql = new StringBuilder(pieces.get(0));
    for (int i = 0; i < values.size(); i++) {
      sql.append(spelling.apply(values.get(i))).append(pieces.get(i + 1));
    }
    return sql.isEmpty() ? new String[0] : new String[] {sql.toString()};
  }
}
