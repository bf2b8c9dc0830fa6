package imgest.store.doris;

import static java.util.Objects.requireNonNullElse;

import imgest.row.Column;
import imgest.store.doris.TableDescription.TableColumn;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.temporal.ChronoField;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How Doris's types of column hold imgest's. */
final class ColumnTypes {
  static final Pattern TEXT = Pattern.compile("(?:var)?char\\((\\d+)\\)|text|string");
  private static final Pattern WHOLE = Pattern.compile("(tiny|small|big|)int(?:\\(\\d+\\))?");
  private static final Pattern DECIMAL = Pattern.compile("decimal(?:v3)?\\((\\d+), ?(\\d)\\)");
  private static final Pattern TIME = Pattern.compile("datetime(?:v2)?(?:\\((\\d)\\))?");
  private static final Map<String, Integer> BITS =
      Map.of("tiny", 8, "small", 16, "", 32, "big", 64);
  private static final Map<Column.Type, Pattern> HELD_BY =
      Map.of(
          Column.Type.LONG, WHOLE,
          Column.Type.DOUBLE, Pattern.compile("double|float"),
          Column.Type.DECIMAL, DECIMAL,
          Column.Type.BOOLEAN, Pattern.compile("boolean"),
          Column.Type.DATE, Pattern.compile("date(v2)?"),
          Column.Type.DATETIME, TIME,
          Column.Type.STRING, TEXT);

  private ColumnTypes() {}

  /** Returns the type that carries a user's column's values exactly, if one does. */
  static Optional<Column.Type> of(TableColumn column) {
    return HELD_BY.entrySet().stream()
        .filter(type -> type.getValue().matcher(column.type()).matches())
        .map(Map.Entry::getKey)
        .findFirst();
  }

  /** Says whether a table's column can stand for one of imgest's own. */
  static boolean holdsOwn(TableColumn column, Column own) {
    return column
        .type()
        .matches(
            switch (own.type()) {
              case LONG -> "(big|large)int.*";
              case INT -> "(big|large)?int.*";
              case DATETIME -> "datetime.*";
              case DOUBLE -> "double";
              case STRING, DECIMAL, BOOLEAN, DATE -> TEXT.pattern();
            });
  }

  /** Says whether a number is within a column's range. */
  static boolean fits(Number number, TableColumn column) {
    Matcher whole = WHOLE.matcher(column.type());
    if (whole.matches()) {
      return BigInteger.valueOf(number.longValue()).bitLength()
          < BITS.getOrDefault(whole.group(1), 0);
    }
    Matcher decimal = DECIMAL.matcher(column.type());
    if (decimal.matches() && rounded(number, column) instanceof BigDecimal exact) {
      int wholeDigits = Integer.parseInt(decimal.group(1)) - Integer.parseInt(decimal.group(2));
      return exact.signum() == 0 || exact.precision() - exact.scale() <= wholeDigits;
    }
    return !column.type().equals("float") || Float.isFinite(number.floatValue());
  }

  /** Returns a value as a column keeps it. Doris rounds half up to the column's digits. */
  static Object rounded(Object value, TableColumn column) {
    Matcher decimal = DECIMAL.matcher(column.type());
    if (value instanceof BigDecimal exact && decimal.matches()) {
      return Column.decimal(
          exact.setScale(Integer.parseInt(decimal.group(2)), RoundingMode.HALF_UP));
    }
    Matcher digits = TIME.matcher(column.type());
    if (value instanceof LocalDateTime time && digits.matches()) {
      long step =
          (long) Math.pow(10, 9 - Integer.parseInt(requireNonNullElse(digits.group(1), "0")));
      return time.withNano(0)
          .plusNanos((time.get(ChronoField.NANO_OF_SECOND) + step / 2) / step * step);
    }
    return value instanceof Double number && column.type().equals("float")
        ? Double.valueOf(Float.toString(number.floatValue()))
        : value;
  }
}
