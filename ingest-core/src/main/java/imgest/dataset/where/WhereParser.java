package imgest.dataset.where;

import imgest.dataset.where.Tokens.Kind;
import imgest.dataset.where.Tokens.Token;
import imgest.row.Column;
import imgest.row.Filter;
import imgest.row.Filter.Operator;
import imgest.row.KeyRange;
import imgest.source.PathMap;
import imgest.store.RowReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Parses a condition by recursive descent. Each method is told whether the rows that are wanted are
 * those for which its part is true, or those for which it is false. That moves every NOT into the
 * tests.
 */
public final class WhereParser {
  private static final int MAX_CHARACTERS = 1 << 20;
  private static final int MAX_DEPTH = 50;

  /** Doris's {@code expr_children_limit} is 10,000, and counts the column too. */
  private static final int MAX_VALUES = 9999;

  private static final int MAX_TESTS = 500;
  private static final Pattern WILDCARD = Pattern.compile("(?<!\\\\)%");

  private final Tokens tokens;
  private final RowReader store;
  private final PathMap paths;
  private int depth;
  private int tests;

  private WhereParser(String condition, RowReader store, PathMap paths) {
    this.tokens = new Tokens(condition);
    this.store = store;
    this.paths = paths;
  }

  /** Returns the filter that a condition stands for in this store. Null stands for every row. */
  public static Filter parse(@Nullable String condition, RowReader store, PathMap paths) {
    if (condition == null) {
      return KeyRange.ALL;
    }
    if (condition.length() > MAX_CHARACTERS) {
      throw Tokens.refusal("it has over %s characters. Shorten it".formatted(MAX_CHARACTERS));
    }
    WhereParser parser = new WhereParser(condition, store, paths);
    Filter filter = parser.disjunction(true);
    if (parser.tokens.peek().kind() != Kind.END) {
      throw parser.tokens.unexpected(parser.tokens.peek(), "AND or OR");
    }
    return filter;
  }

  private Filter disjunction(boolean wanted) {
    return joined(separated("OR", () -> conjunction(wanted)), !wanted);
  }

  private Filter conjunction(boolean wanted) {
    return joined(separated("AND", () -> negation(wanted)), wanted);
  }

  private static Filter joined(List<Filter> parts, boolean all) {
    return all ? Filter.allOf(parts) : Filter.anyOf(parts);
  }

  private <T> List<T> separated(String separator, Supplier<T> part) {
    List<T> parts = new ArrayList<>();
    do {
      parts.add(part.get());
    } while (tokens.accept(separator));
    return parts;
  }

  private Filter negation(boolean outside) {
    boolean wanted = outside;
    while (tokens.accept("NOT")) {
      wanted = !wanted;
    }
    if (!tokens.accept("(")) {
      return test(wanted);
    }
    if (++depth > MAX_DEPTH) {
      throw Tokens.refusal("its brackets are over %s deep. Simplify it".formatted(MAX_DEPTH));
    }
    Filter inner = disjunction(wanted);
    tokens.expect(")");
    depth--;
    return inner;
  }

  private Filter test(boolean wanted) {
    if (++tests > MAX_TESTS) {
      throw Tokens.refusal("it has over %s tests. List values with IN".formatted(MAX_TESTS));
    }
    if (tokens.peek().kind() == Kind.NUMBER || tokens.peek().kind() == Kind.TEXT) {
      Token value = tokens.take();
      Operator operator = operator().orElseThrow(() -> tokens.unexpected(value, "a column"));
      return comparison(operand(), operator.mirrored(), value, wanted);
    }
    Operand operand = operand();
    Optional<Operator> operator = operator();
    if (operator.isPresent()) {
      return comparison(operand, operator.get(), value(), wanted);
    }
    if (tokens.accept("IS")) {
      boolean absent = wanted != tokens.accept("NOT");
      tokens.expect("NULL");
      return operand.tested(column -> new Filter.Absence(column, absent));
    }
    if (operand.type() == Column.Type.BOOLEAN
        && !tokens.peek().is("NOT")
        && !tokens.peek().is("IN")) {
      return operand.tested(column -> new Filter.Comparison(column, Operator.EQUAL, wanted));
    }
    return keywordTest(operand, wanted != tokens.accept("NOT"));
  }

  private Filter keywordTest(Operand operand, boolean wanted) {
    if (tokens.accept("IN")) {
      tokens.expect("(");
      List<Object> values = separated(",", () -> operand.value(value()));
      tokens.expect(")");
      if (values.size() > MAX_VALUES) {
        throw Tokens.refusal("an IN has over %s values. Split it with OR".formatted(MAX_VALUES));
      }
      return operand.tested(column -> new Filter.Membership(column, values, wanted));
    }
    if (tokens.accept("BETWEEN")) {
      Filter low = comparison(operand, Operator.AT_LEAST, value(), wanted);
      tokens.expect("AND");
      return joined(List.of(low, comparison(operand, Operator.AT_MOST, value(), wanted)), wanted);
    }
    if (tokens.accept("LIKE")) {
      return like(operand, value(), wanted);
    }
    throw tokens.unexpected(tokens.peek(), "a comparison, IN, BETWEEN, LIKE or IS NULL");
  }

  /** A prefix becomes a range, which an index serves. An underscore stands for itself. */
  private static Filter like(Operand operand, Token pattern, boolean wanted) {
    if (operand.type() != Column.Type.STRING) {
      throw Tokens.refusal(
          "LIKE needs a column of text, and %s is none. Use BETWEEN".formatted(operand.name()));
    }
    String[] pieces = WILDCARD.split((String) operand.value(pattern), -1);
    if (Stream.of(pieces).skip(1).anyMatch(piece -> !piece.isEmpty())) {
      throw Tokens.refusal(
          "LIKE takes only a prefix, as in LIKE 'abc%'. Write \\% for a percent sign in the text");
    }
    String prefix = pieces[0].replaceAll("\\\\([%_])", "$1");
    if (pieces.length == 1 && pieces[0].matches("(?s).*(?<!\\\\)_.*")) {
      throw Tokens.refusal(
          "in LIKE, _ is no wildcard here. End a prefix with %, or compare a whole text with =");
    }
    if (pieces.length == 1) {
      return compared(operand, Operator.EQUAL, prefix, wanted);
    }
    List<Filter> bounds =
        new ArrayList<>(List.of(compared(operand, Operator.AT_LEAST, prefix, wanted)));
    Optional.ofNullable(KeyRange.startingWith(prefix).before())
        .ifPresent(end -> bounds.add(compared(operand, Operator.LESS, end, wanted)));
    return joined(bounds, wanted);
  }

  private static Filter comparison(
      Operand operand, Operator operator, Token value, boolean wanted) {
    return compared(operand, operator, operand.value(value), wanted);
  }

  private static Filter compared(Operand operand, Operator operator, Object value, boolean wanted) {
    return operand.tested(
        column -> new Filter.Comparison(column, wanted ? operator : operator.opposite(), value));
  }

  private Operand operand() {
    Token name = tokens.take();
    if (!Set.of(Kind.WORD, Kind.NAME, Kind.TEXT_OR_NAME).contains(name.kind())) {
      throw tokens.unexpected(name, "a column");
    }
    if (name.kind() == Kind.WORD && tokens.peek().is("(")) {
      throw Tokens.refusal(
          "it calls the function %.60s. Compare a column with a value".formatted(name.text()));
    }
    return Operand.named(name.text(), store, paths);
  }

  private Token value() {
    Token value = tokens.take();
    if (Set.of(Kind.SIGN, Kind.NAME, Kind.END).contains(value.kind())) {
      throw tokens.unexpected(value, "a value");
    }
    return value;
  }

  private Optional<Operator> operator() {
    if (tokens.accept("==")) {
      return Optional.of(Operator.EQUAL);
    }
    if (tokens.accept("!=")) {
      return Optional.of(Operator.NOT_EQUAL);
    }
    for (Operator operator : Operator.values()) {
      if (tokens.accept(operator.symbol)) {
        return Optional.of(operator);
      }
    }
    return Optional.empty();
  }
}
