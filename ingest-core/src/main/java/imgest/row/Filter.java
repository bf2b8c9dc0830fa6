package imgest.row;

import java.util.List;

/**
 * A condition on rows, as a tree that each store translates into its own terms. {@link
 * KeyRange#ALL} lets every row through.
 */
public sealed interface Filter permits KeyRange, Filter.Comparison, Filter.AllOf, Filter.AnyOf {
  /** Compares a column with a value of its type. A row that has no value there does not pass. */
  record Comparison(Column column, Operator operator, Object value) implements Filter {}

  /** Passes the rows that pass each of its two or more parts. */
  record AllOf(List<Filter> parts) implements Filter {}

  /** Passes the rows that pass any of its two or more parts. */
  record AnyOf(List<Filter> parts) implements Filter {}

  /** How a column's value must compare with the given one. */
  enum Operator {
    LESS("<"),
    EQUAL("="),
    AT_LEAST(">=");

    public final String symbol;

    Operator(String symbol) {
      this.symbol = symbol;
    }

    /** Takes the result of comparing the column's value with the given one. */
    public boolean holds(int order) {
      return switch (this) {
        case LESS -> order < 0;
        case EQUAL -> order == 0;
        case AT_LEAST -> order >= 0;
      };
    }
  }

  /** Returns the filters that this one joins. */
  default List<Filter> parts() {
    return List.of();
  }

  static Filter allOf(List<? extends Filter> filters) {
    List<Filter> parts =
        filters.stream()
            .filter(part -> !part.equals(KeyRange.ALL))
            .map(Filter.class::cast)
            .toList();
    return parts.size() > 1 ? new AllOf(parts) : parts.stream().findFirst().orElse(KeyRange.ALL);
  }

  /** Takes at least one filter. */
  static Filter anyOf(List<? extends Filter> filters) {
    if (filters.contains(KeyRange.ALL)) {
      return KeyRange.ALL;
    }
    return filters.size() == 1 ? filters.get(0) : new AnyOf(List.copyOf(filters));
  }
}
