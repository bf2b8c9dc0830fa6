package imgest.source.table;

import imgest.row.Column;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Converts the values of a file to the types of the columns that store them. */
public final class Cells {
  /** What people and programs write for a missing number or date. */
  private static final Set<String> GAPS =
      Set.of("", "-", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "\\n");

  private Cells() {}

  /** Says whether a value stands for none, in a column that does not hold text. */
  public static boolean isGap(Object value) {
    return value instanceof String text
        ? text.length() <= "#n/a".length() && GAPS.contains(text.strip().toLowerCase(Locale.ROOT))
        : value instanceof Double number && number.isNaN();
  }

  /** Returns a value as this type, or nothing if that would change it. Text is not parsed. */
  public static Optional<Object> convert(Object value, Column.Type type) {
    if (!FileEntry.isScalar(value)
        || (value instanceof Double number && !Double.isFinite(number))) {
      return Optional.empty();
    }
    if (type == Column.Type.STRING) {
      return Optional.of(Column.format(value));
    }
    if (value instanceof Number number && (type.isNumber() || type == Column.Type.BOOLEAN)) {
      return number(number, type);
    }
    if (value instanceof Boolean truth && type == Column.Type.LONG) {
      return Optional.of(truth ? 1L : 0L);
    }
    if (value instanceof LocalDate date && type == Column.Type.DATETIME) {
      return Optional.of(date.atStartOfDay());
    }
    if (value instanceof LocalDateTime time && type == Column.Type.DATE) {
      return time.toLocalTime().equals(LocalTime.MIDNIGHT)
          ? Optional.of(time.toLocalDate())
          : Optional.empty();
    }
    return type.holds(value) ? Optional.of(value) : Optional.empty();
  }

  private static Optional<Object> number(Number number, Column.Type type) {
    if (type == Column.Type.DOUBLE) {
      return Optional.of(number.doubleValue());
    }
    BigDecimal exact = new BigDecimal(number.toString());
    if (type == Column.Type.DECIMAL) {
      return exact.precision() - exact.scale() > Column.DECIMAL_DIGITS - Column.DECIMAL_SCALE
          ? Optional.empty()
          : Optional.of(Column.decimal(exact.setScale(Column.DECIMAL_SCALE, RoundingMode.HALF_UP)));
    }
    try {
      long whole = exact.longValueExact();
      if (type == Column.Type.BOOLEAN) {
        return whole == 0 || whole == 1 ? Optional.of(whole == 1) : Optional.empty();
      }
      return Optional.of(whole);
    } catch (ArithmeticException e) {
      return Optional.empty();
    }
  }
}
