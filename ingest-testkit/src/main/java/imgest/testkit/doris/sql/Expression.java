package imgest.testkit.doris.sql;

import imgest.testkit.doris.storage.ColumnType;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A parsed expression. */
sealed interface Expression {
  /** A String, Long, Double, BigDecimal or Boolean, or NULL. */
  record Literal(@Nullable Object value) implements Expression {}

  /** An array of numbers, kept as text until the element type is known. */
  record ArrayLiteral(String text) implements Expression {}

  record ColumnName(String name) implements Expression {}

  record Variable(String name) implements Expression {}

  record Star() implements Expression {}

  /** A function call; the name is in lower case. */
  record Call(String name, List<Expression> arguments, boolean distinct) implements Expression {}

  record Cast(Expression operand, ColumnType type) implements Expression {}

  /** AND, OR, LIKE, a comparison, or arithmetic. */
  record Binary(String operator, Expression left, Expression right) implements Expression {}

  record InList(Expression operand, List<Expression> values, boolean negated)
      implements Expression {}

  record IsNull(Expression operand, boolean negated) implements Expression {}

  /** Returns the operands of a chain of ANDs, or this expression alone. */
  default Stream<Expression> conjuncts() {
    return this instanceof Binary and && and.operator().equals("AND")
        ? Stream.concat(and.left().conjuncts(), and.right().conjuncts())
        : Stream.of(this);
  }

  /** Returns the column that this tests against literals, if that is all it does. */
  default Optional<String> simplyFilteredColumn() {
    Expression operand = null;
    if (this instanceof Binary test
        && ExpressionParser.COMPARISONS.contains(test.operator())
        && test.right() instanceof Literal) {
      operand = test.left();
    } else if (this instanceof InList in
        && in.values().stream().allMatch(Literal.class::isInstance)) {
      operand = in.operand();
    } else if (this instanceof IsNull test) {
      operand = test.operand();
    }
    return operand instanceof ColumnName column ? Optional.of(column.name()) : Optional.empty();
  }
}
