package imgest.testkit.doris.sql;

import imgest.testkit.doris.sql.Expression.ArrayLiteral;
import imgest.testkit.doris.sql.Expression.Binary;
import imgest.testkit.doris.sql.Expression.Call;
import imgest.testkit.doris.sql.Expression.Cast;
import imgest.testkit.doris.sql.Expression.ColumnName;
import imgest.testkit.doris.sql.Expression.InList;
import imgest.testkit.doris.sql.Expression.IsNull;
import imgest.testkit.doris.sql.Expression.Literal;
import imgest.testkit.doris.storage.Casts;
import imgest.testkit.doris.storage.Column;
import imgest.testkit.doris.storage.ColumnType;
import imgest.testkit.doris.storage.DorisException;
import imgest.testkit.doris.storage.Row;
import imgest.testkit.doris.storage.Values;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Resolves an expression against a list of columns. NULL follows SQL's three-valued logic. */
final class Binder {
  private static final Row NO_ROW = Row.of();

  /** Resolves the variables, functions and pseudo-columns that only some statements have. */
  interface Scope {
    Optional<Term> resolve(Expression expression, Binder binder);
  }

  private final List<Column> columns;
  private final Scope scope;

  Binder(List<Column> columns) {
    this(columns, (expression, binder) -> Optional.empty());
  }

  Binder(List<Column> columns, Scope scope) {
    this.columns = columns;
    this.scope = scope;
  }

  static ColumnType typeOf(@Nullable Object constant) {
    if (constant instanceof Long) {
      return ColumnType.BIGINT;
    }
    if (constant instanceof Double) {
      return ColumnType.of(ColumnType.Base.DOUBLE);
    }
    if (constant instanceof BigDecimal exact) {
      return ColumnType.decimal(Math.max(exact.precision(), exact.scale()), exact.scale());
    }
    return constant instanceof Boolean ? Term.BOOLEAN : ColumnType.STRING;
  }

  static Term constant(@Nullable Object value) {
    return new Term(typeOf(value), row -> value);
  }

  /** Returns a literal's text, from which any column type can be cast, or null for NULL. */
  static @Nullable String literalText(Expression expression) {
    if (expression instanceof Literal literal) {
      return literal.value() == null ? null : literal.value().toString();
    }
    if (expression instanceof ArrayLiteral array) {
      return array.text();
    }
    throw DorisException.unsupported("anything but a literal here: " + expression);
  }

  Term condition(Expression expression) {
    Term term = bind(expression);
    if (!term.type().equals(Term.BOOLEAN)) {
      throw DorisException.unsupported("a condition of type " + term.type().sql());
    }
    return term;
  }

  Term bind(Expression expression) {
    return scope.resolve(expression, this).orElseGet(() -> bindPlain(expression));
  }

  private Term bindPlain(Expression expression) {
    if (expression instanceof Literal literal) {
      return constant(literal.value());
    }
    if (expression instanceof ArrayLiteral) {
      return cast(expression, ColumnType.array(ColumnType.of(ColumnType.Base.FLOAT)));
    }
    if (expression instanceof Cast cast) {
      return cast(cast.operand(), cast.type());
    }
    if (expression instanceof ColumnName column) {
      int position = Column.find(columns, column.name());
      if (position < 0) {
        throw DorisException.of("Unknown column '" + column.name() + "' in 'table list'");
      }
      return new Term(columns.get(position).type(), row -> row.get(position));
    }
    if (expression instanceof IsNull test) {
      Term operand = bind(test.operand());
      return new Term(Term.BOOLEAN, row -> (operand.of(row) == null) != test.negated());
    }
    if (expression instanceof InList in) {
      return inList(in);
    }
    if (expression instanceof Binary binary) {
      return binary(binary);
    }
    if (expression instanceof Call call) {
      throw DorisException.of("Can not found function '" + call.name() + "'");
    }
    throw DorisException.unsupported(expression + " here");
  }

  private static Term cast(Expression literal, ColumnType type) {
    String text = literalText(literal);
    Object value = text == null ? null : Casts.cast(text, type);
    if (text != null && value == null) {
      throw DorisException.backend("INVALID_ARGUMENT", "Cannot cast the text to " + type.sql());
    }
    return new Term(type, row -> value);
  }

  private Term inList(InList in) {
    Term operand = bind(in.operand());
    Set<Object> values = new TreeSet<>(Values::compare);
    for (Expression value : in.values()) {
      if (!(value instanceof Literal)) {
        throw DorisException.unsupported("IN with anything but literals");
      }
      values.add(comparedWith(operand, value).of(NO_ROW));
    }
    return new Term(
        Term.BOOLEAN,
        row -> {
          Object value = operand.of(row);
          boolean found = values.contains(value);
          boolean unknown = value == null || (!found && values.contains(null));
          return unknown ? null : found != in.negated();
        });
  }

  /** Binds the right side of a comparison, casting a literal to the left's type if they differ. */
  private Term comparedWith(Term left, Expression right) {
    if (left.type().isComplex() || left.type().base() == ColumnType.Base.JSON) {
      throw DorisException.unsupported("comparing values of type " + left.type().sql());
    }
    boolean numeric =
        switch (left.type().base()) {
          case TINYINT, SMALLINT, INT, BIGINT, LARGEINT, FLOAT, DOUBLE, DECIMAL -> true;
          default -> false;
        };
    if (!(right instanceof Literal literal) || (numeric && literal.value() instanceof Number)) {
      return bind(right);
    }
    boolean time = left.type().base() == ColumnType.Base.DATETIME;
    return cast(right, time ? ColumnType.of(ColumnType.Base.DATETIME, 6) : left.type());
  }

  private Term binary(Binary binary) {
    String operator = binary.operator();
    if (operator.equals("AND") || operator.equals("OR")) {
      return Operators.logical(operator, condition(binary.left()), condition(binary.right()));
    }
    Term left = bind(binary.left());
    if (operator.equals("LIKE")) {
      return Operators.like(left, String.valueOf(literalText(binary.right())));
    }
    if (ExpressionParser.COMPARISONS.contains(operator)
        && binary.left() instanceof Literal
        && binary.right() instanceof ColumnName) {
      Term column = bind(binary.right());
      return Operators.comparison(operator, comparedWith(column, binary.left()), column);
    }
    return ExpressionParser.COMPARISONS.contains(operator)
        ? Operators.comparison(operator, left, comparedWith(left, binary.right()))
        : Operators.arithmetic(operator, left, bind(binary.right()));
  }
}
