package imgest.source.table;

import imgest.io.TimeSpelling;
import imgest.row.Column;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** A way in which a text cell can stand for a number, a truth value or a time. */
enum Spelling {
  /** As in 1,234.5. */
  DECIMAL_POINT(Column.Type.DOUBLE, number(',', '.')),
  /** As in 1.234,5. */
  DECIMAL_COMMA(Column.Type.DOUBLE, number('.', ',')),
  TRUTH(Column.Type.BOOLEAN, Spelling::truth),
  YEAR_FIRST(Column.Type.DATETIME, TimeSpelling.YEAR_FIRST::read),
  DAY_FIRST(Column.Type.DATETIME, TimeSpelling.DAY_FIRST::read),
  MONTH_FIRST(Column.Type.DATETIME, TimeSpelling.MONTH_FIRST::read);

  private final Column.Type widest;

  @SuppressWarnings("ImmutableEnumChecker") // The functions have no state.
  private final Function<String, Optional<?>> reader;

  Spelling(Column.Type widest, Function<String, Optional<?>> reader) {
    this.widest = widest;
    this.reader = reader;
  }

  /** Returns a BigDecimal, Boolean, LocalDate or LocalDateTime, if the text is spelt this way. */
  Optional<?> read(String text) {
    return reader.apply(text);
  }

  /** Says whether it gives values for a column of this type, which is not STRING. */
  boolean suits(Column.Type type) {
    return widest.holdingAlso(type) == widest;
  }

  private static Optional<?> truth(String text) {
    return Optional.of(text.equalsIgnoreCase("true"))
        .filter(truth -> truth || text.equalsIgnoreCase("false"));
  }

  /** An exponent needs a sign or a fraction before it, since 12e34 is likelier a code. */
  private static Function<String, Optional<?>> number(char grouping, char point) {
    String groups = "[" + grouping + " \u00a0\u202f]";
    Pattern spelt =
        Pattern.compile(
            "[-+]?(?=[%2$s]?\\d)(\\d{0,38}|[1-9]\\d{0,2}(%1$s\\d{3}){1,12})([%2$s]\\d{1,38}([eE]\\d\\d?(?![eE]))?)?([eE][-+]\\d\\d?)?"
                .formatted(groups, point));
    Pattern separators = Pattern.compile(groups);
    return text ->
        spelt.matcher(text).matches()
            ? Optional.of(
                new BigDecimal(separators.matcher(text).replaceAll("").replace(point, '.')))
            : Optional.empty();
  }
}
