package imgest.testkit.doris.sql;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A parsed query.
 *
 * @param hints the variables that {@code SET_VAR} overrides for this query
 */
record Select(
    Map<String, String> hints,
    List<Item> items,
    @Nullable TableName from,
    @Nullable Expression where,
    List<SortKey> orderBy,
    @Nullable Integer limit,
    int offset) {
  boolean sortsOrCuts() {
    return !orderBy.isEmpty() || limit != null;
  }

  /** An output column, named by its alias or else by its text. */
  record Item(Expression expression, String label) {}

  /** A sort key; an alias has been replaced by the expression it stands for. */
  record SortKey(Expression expression, boolean descending) {}
}
