package imgest.row;

import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * A condition on rows, as a tree that each store translates into its own terms. {@link
 * KeyRange#ALL} lets every row through.
 *
 * <p>The tree has no NOT: each test has an opposite instead. So SQL's rule for NULL is only this,
 * that a row without a value passes no test of that column but {@link Absence}.
 */
public sealed interface Filter
    permits KeyRange,
        Filter.Comparison,
        Filter.Membership,
        Filter.Absence,
        Filter.AllOf,
        Filter.AnyOf {
  boolean passes(Row row);

  /** Returns the columns that it tests. */
  default Stream<Column> columns() {
    return parts().stream().flatMap(Filter::columns);
  }

  /** Returns the filters that this one joins. */
  default List<Filter> parts() {
    return List.of();
  }

  /** Compares a column with a value that {@link Column#compare} takes beside the column's own. */
  record Comparison(Column column, Operator operator, Object value) implements Filter {
    @Override
    public boolean passes(Row row) {
      Object own = row.get(column);
      return own != null && operator.holds(Column.compare(own, value));
    }

    @Override
    public Stream<Column> columns() {
      return Stream.of(column);
    }
  }

  /** Passes the rows whose value is among these or, if not {@code among}, is none of them. */
  record Membership(Column column, List<Object> values, boolean among) implements Filter {
    public Membership {
      values = values.stream().sorted(Column::compare).toList();
    }

    @Override
    public boolean passes(Row row) {
      Object own = row.get(column);
      return own != null && among == (Collections.binarySearch(values, own, Column::compare) >= 0);
    }

    @Override
    public Stream<Column> columns() {
      return Stream.of(column);
    }
  }

  /** Passes the rows that have no value in a column or, if not {@code absent}, that have one. */
  record Absence(Column column, boolean absent) implements Filter {
    @Override
    public boolean passes(Row row) {
      return absent == (row.get(column) == null);
    }

    @Override
    public Stream<Column> columns() {
      return Stream.of(column);
    }
  }

  /** Passes the rows that pass each of its two or more parts. */
  record AllOf(List<Filter> parts) implements Filter {
    @Override
    public boolean passes(Row row) {
      return parts.stream().allMatch(part -> part.passes(row));
    }
  }

  /** Passes the rows that pass any of its two or more parts. */
  record AnyOf(List<Filter> parts) implements Filter {
    @Override
    public boolean passes(Row row) {
      return parts.stream().anyMatch(part -> part.passes(row));
    }
  }

  /** How a column's value must compare with the given one. */
  enum Operator {
    LESS("<"),
    AT_MOST("<="),
    EQUAL("="),
    NOT_EQUAL("<>"),
    AT_LEAST(">="),
    GREATER(">");

    public final String symbol;

    Operator(String symbol) {
      this.symbol = symbol;
    }

    /** Takes the result of comparing the column's value with the given one. */
    boolean holds(int order) {
      return switch (this) {
        case LESS -> order < 0;
        case AT_MOST -> order <= 0;
        case EQUAL -> order == 0;
        case NOT_EQUAL -> order != 0;
        case AT_LEAST -> order >= 0;
        case GREATER -> order > 0;
      };
    }

    /** Returns the operator that holds exactly where this one does not. */
    public Operator opposite() {
      return switch (this) {
        case LESS -> AT_LEAST;
        case AT_MOST -> GREATER;
        case EQUAL -> NOT_EQUAL;
        case NOT_EQUAL -> EQUAL;
        case AT_LEAST -> LESS;
        case GREATER -> AT_MOST;
      };
    }

    /** Returns the operator that says the same with its two sides swapped. */
    public Operator mirrored() {
      return switch (this) {
        case LESS -> GREATER;
        case AT_MOST -> AT_LEAST;
        case EQUAL, NOT_EQUAL -> this;
        case AT_LEAST -> AT_MOST;
        case GREATER -> LESS;
      };
    }
  }

  static Filter allOf(List<? extends Filter> filters) {
    List<Filter> parts =
        filters.stream()
            .<Filter>flatMap(
                part -> part instanceof AllOf ? part.parts().stream() : Stream.of(part))
            .filter(part -> !part.equals(KeyRange.ALL))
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
