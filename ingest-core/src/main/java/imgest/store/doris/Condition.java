package imgest.store.doris;

import imgest.api.MetadataColumn;
import imgest.row.Column;
import imgest.row.Filter;
import imgest.row.KeyRange;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/**
 * A filter in SQL.
 *
 * @param pieces the text before, between and after its values
 */
record Condition(List<String> pieces, List<String> values) {
  /** Stands for a value while a condition is put together. No column's name can hold it. */
  private static final String GAP = "\0";

  static Condition of(Filter filter, Table table) {
    List<String> values = new ArrayList<>();
    return new Condition(List.of(translate(filter, table, values).split(GAP, -1)), values);
  }

  /** Says whether it tests only columns that have an inverted index in a table that imgest made. */
  static boolean isIndexed(Filter filter) {
    return filter instanceof Filter.Comparison test
        ? test.column().equals(Column.of(MetadataColumn.CAPTURED_AT))
        : filter.parts().stream().allMatch(Condition::isIndexed);
  }

  private static String translate(Filter filter, Table table, List<String> values) {
    if (filter instanceof KeyRange keys) {
      String key = Sql.name(table.key().name());
      if (keys.equals(KeyRange.ALL)) {
        return "";
      }
      values.add(keys.from());
      Optional.ofNullable(keys.before()).ifPresent(values::add);
      return key + " >= " + GAP + (keys.before() == null ? "" : " AND " + key + " < " + GAP);
    }
    if (filter instanceof Filter.Comparison test) {
      values.add(Column.format(test.value()));
      return Sql.name(test.column().name()) + " " + test.operator().symbol + " " + GAP;
    }
    boolean all = filter instanceof Filter.AllOf;
    StringJoiner parts = all ? new StringJoiner(" AND ") : new StringJoiner(" OR ", "(", ")");
    for (Filter part : filter.parts()) {
      parts.add(translate(part, table, values));
    }
    return parts.toString();
  }

  /** Returns no test or one, for a WHERE clause, with each value written by the function. */
  String[] tests(UnaryOperator<String> spelling) {
    StringBuilder sql = new StringBuilder(pieces.get(0));
    for (int i = 0; i < values.size(); i++) {
      sql.append(spelling.apply(values.get(i))).append(pieces.get(i + 1));
    }
    return sql.isEmpty() ? new String[0] : new String[] {sql.toString()};
  }
}
