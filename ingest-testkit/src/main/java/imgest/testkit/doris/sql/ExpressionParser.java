package imgest.testkit.doris.sql;

import imgest.testkit.doris.sql.Expression.ArrayLiteral;
import imgest.testkit.doris.sql.Expression.Binary;
import imgest.testkit.doris.sql.Expression.Call;
import imgest.testkit.doris.sql.Expression.Cast;
import imgest.testkit.doris.sql.Expression.ColumnName;
import imgest.testkit.doris.sql.Expression.InList;
import imgest.testkit.doris.sql.Expression.IsNull;
import imgest.testkit.doris.sql.Expression.Literal;
import imgest.testkit.doris.sql.Expression.Star;
import imgest.testkit.doris.sql.Expression.Variable;
import imgest.testkit.doris.storage.Casts;
import imgest.testkit.doris.storage.ColumnType;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses expressions and types by recursive descent, loosest operator first. */
final class ExpressionParser {
  static final List<String> COMPARISONS = List.of("=", "<>", "!=", "<", "<=", ">", ">=");

  private final Tokens tokens;

  ExpressionParser(Tokens tokens) {
    this.tokens = tokens;
  }

  Expression expression() {
    return chain(List.of("OR"), () -> chain(List.of("AND"), this::predicate));
  }

  private Expression chain(List<String> operators, Supplier<Expression> operand) {
    Expression left = operand.get();
    for (String operator = acceptAny(operators);
        operator != null;
        operator = acceptAny(operators)) {
      left = new Binary(operator, left, operand.get());
    }
    return left;
  }

  private @Nullable String acceptAny(List<String> operators) {
    for (String operator : operators) {
      if (tokens.accept(operator)) {
        return operator;
      }
    }
    return null;
  }

  private Expression predicate() {
    Expression left = arithmetic();
    String comparison =
        acceptAny(Stream.concat(Stream.of("LIKE", "MATCH_ANY"), COMPARISONS.stream()).toList());
    if (comparison != null) {
      return new Binary(comparison, left, arithmetic());
    }
    if (tokens.accept("IS")) {
      boolean negated = tokens.accept("NOT");
      tokens.expect("NULL");
      return new IsNull(left, negated);
    }
    boolean notIn = tokens.accept("NOT", "IN");
    return notIn || tokens.accept("IN")
        ? new InList(left, tokens.parenthesized(this::arithmetic), notIn)
        : left;
  }

  private Expression arithmetic() {
    return chain(List.of("+", "-"), () -> chain(List.of("*", "/"), this::primary));
  }

  private Expression primary() {
    if (tokens.at(Token.Kind.STRING)) {
      return new Literal(tokens.take(Token.Kind.STRING));
    }
    if (tokens.at(Token.Kind.NUMBER) || tokens.peek().is("-")) {
      String number = signedNumber();
      Object whole = Casts.cast(number, ColumnType.BIGINT);
      // A double would lose the last digits of a wide DECIMAL or a LARGEINT.
      boolean wide = number.length() > 16 && number.matches("[-.\\d]+");
      if (whole == null && wide) {
        return new Literal(new BigDecimal(number));
      }
      return new Literal(whole != null ? whole : Double.valueOf(number));
    }
    String constant = acceptAny(List.of("NULL", "TRUE", "FALSE"));
    if (constant != null) {
      return new Literal(constant.equals("NULL") ? null : Boolean.valueOf(constant));
    }
    if (tokens.accept("[")) {
      List<String> elements =
          tokens.peek().is("]")
              ? List.of()
              : tokens.commaSeparated(() -> tokens.accept("NULL") ? "null" : signedNumber());
      tokens.expect("]");
      return new ArrayLiteral("[" + String.join(",", elements) + "]");
    }
    if (tokens.accept("(")) {
      return closed(expression());
    }
    if (tokens.accept("@@")) {
      return new Variable(variableName());
    }
    if (tokens.accept("CAST", "(")) {
      Expression operand = expression();
      tokens.expect("AS");
      return closed(new Cast(operand, new TypeParser(tokens).type()));
    }
    String name =
        tokens.peek().is("DATABASE") && tokens.peek(1).is("(")
            ? tokens.take(Token.Kind.WORD)
            : tokens.name();
    return tokens.accept("(") ? closed(call(name)) : new ColumnName(name);
  }

  /** Parses what follows {@code @@}. */
  String variableName() {
    tokens.accept("SESSION", ".");
    return tokens.name();
  }

  String signedNumber() {
    return (tokens.accept("-") ? "-" : "") + tokens.take(Token.Kind.NUMBER);
  }

  private Call call(String name) {
    boolean distinct = tokens.accept("DISTINCT");
    List<Expression> arguments = List.of();
    if (!distinct && tokens.accept("*")) {
      arguments = List.of(new Star());
    } else if (!tokens.peek().is(")")) {
      arguments = tokens.commaSeparated(this::expression);
    }
    return new Call(name.toLowerCase(Locale.ROOT), arguments, distinct);
  }

  private Expression closed(Expression inner) {
    tokens.expect(")");
    return inner;
  }
}
