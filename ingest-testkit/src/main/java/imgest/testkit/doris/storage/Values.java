package imgest.testkit.doris.storage;

import imgest.testkit.doris.ServerKind;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Orders and prints column values. */
public final class Values {
  private static final MathContext SEVEN_DIGITS = new MathContext(7);
  private static final DateTimeFormatter MICROSECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

  private Values() {}

  /** Compares two values of one family of types. NULL sorts first and NaN last. */
  public static int compare(@Nullable Object left, @Nullable Object right) {
    if (left == null || right == null) {
      return Boolean.compare(left != null, right != null);
    }
    if (left instanceof String a && right instanceof String b) {
      return compareUtf8(a, b);
    }
    if (left instanceof LocalDateTime a && right instanceof LocalDateTime b) {
      return a.compareTo(b);
    }
    if (left instanceof LocalDate a) {
      return compare(a.atStartOfDay(), right);
    }
    if (right instanceof LocalDate b) {
      return compare(left, b.atStartOfDay());
    }
    if (left instanceof Boolean a && right instanceof Boolean b) {
      return a.compareTo(b);
    }
    if (left instanceof Number a && right instanceof Number b) {
      if (isWhole(a) && isWhole(b)) {
        return Long.compare(a.longValue(), b.longValue());
      }
      return isExact(a) && isExact(b)
          ? new BigDecimal(a.toString()).compareTo(new BigDecimal(b.toString()))
          : Double.compare(a.doubleValue(), b.doubleValue());
    }
    throw DorisException.unsupported(
        "comparing "
            + left.getClass().getSimpleName()
            + " with "
            + right.getClass().getSimpleName());
  }

  /** Returns the text that the MySQL protocol carries for a value. */
  public static String print(Object value, ColumnType type, ServerKind kind) {
    if (value instanceof Float single) {
      return decimal(single.toString(), kind != ServerKind.APACHE);
    }
    if (value instanceof Double wide) {
      return decimal(wide.toString(), false);
    }
    if (value instanceof Boolean flag) {
      return flag ? "1" : "0";
    }
    if (value instanceof LocalDateTime time) {
      return MICROSECONDS.format(time).substring(0, type.size() == 0 ? 19 : 20 + type.size());
    }
    if (value instanceof BigDecimal exact) {
      return exact.toPlainString();
    }
    if (value instanceof Map<?, ?> entries) {
      return type.base() == ColumnType.Base.MAP
          ? map(entries, type, kind)
          : struct(entries, type, kind);
    }
    return type.isArray() ? array(value, type.member(0), kind) : value.toString();
  }

  /** Returns a copy that shares nothing mutable with the value. */
  public static @Nullable Object copy(@Nullable Object value) {
    if (value instanceof float[] singles) {
      return singles.clone();
    }
    if (value instanceof List<?> elements) {
      return elements.stream().map(Values::copy).toList();
    }
    if (value instanceof Map<?, ?> entries) {
      Map<@Nullable Object, @Nullable Object> copied = new LinkedHashMap<>();
      entries.forEach((key, each) -> copied.put(copy(key), copy(each)));
      return copied;
    }
    return value instanceof double[] doubles ? doubles.clone() : value;
  }

  private static String map(Map<?, ?> entries, ColumnType type, ServerKind kind) {
    StringJoiner text = new StringJoiner(", ", "{", "}");
    entries.forEach(
        (key, value) ->
            text.add(
                member(key, type.member(0), kind) + ":" + member(value, type.member(1), kind)));
    return text.toString();
  }

  private static String struct(Map<?, ?> values, ColumnType type, ServerKind kind) {
    StringJoiner text = new StringJoiner(", ", "{", "}");
    for (Column field : type.members()) {
      text.add("\"" + field.name() + "\":" + member(values.get(field.name()), field.type(), kind));
    }
    return text.toString();
  }

  /** Doris quotes a nested string without escaping it, so the whole is not always JSON. */
  private static String member(@Nullable Object value, ColumnType type, ServerKind kind) {
    if (value == null) {
      return "null";
    }
    String text = print(value, type, kind);
    return value instanceof String || value instanceof Temporal ? "\"" + text + "\"" : text;
  }

  private static String array(Object value, ColumnType type, ServerKind kind) {
    StringJoiner text = new StringJoiner(", ", "[", "]");
    if (value instanceof float[] singles) {
      for (float element : singles) {
        text.add(print(element, type, kind));
      }
    } else if (value instanceof double[] doubles) {
      for (double element : doubles) {
        text.add(print(element, type, kind));
      }
    } else {
      for (Object element : (List<?>) value) {
        text.add(member(element, type, kind));
      }
    }
    return text.toString();
  }

  /** Rewrites Java's spelling of a number in the manner of C's {@code %g}. */
  private static String decimal(String java, boolean sevenDigits) {
    if (java.equals("NaN") || java.endsWith("Infinity")) {
      return java;
    }
    BigDecimal exact = new BigDecimal(java);
    BigDecimal number = (sevenDigits ? exact.round(SEVEN_DIGITS) : exact).stripTrailingZeros();
    int exponent = number.precision() - number.scale() - 1;
    if (exponent >= -4 && exponent < (sevenDigits ? 7 : 16)) {
      return number.toPlainString();
    }
    return number.movePointLeft(exponent).stripTrailingZeros().toPlainString()
        + String.format(Locale.ROOT, "e%+03d", exponent);
  }

  private static boolean isWhole(Number number) {
    return number instanceof Long || number instanceof Integer;
  }

  private static boolean isExact(Number number) {
    return !(number instanceof Float || number instanceof Double);
  }

  /** Code point order is UTF-8 byte order. Java's own differs from it beyond U+FFFF. */
  private static int compareUtf8(String left, String right) {
    int shared = Math.min(left.length(), right.length());
    for (int i = 0; i < shared; i++) {
      if (left.charAt(i) != right.charAt(i)) {
        return Integer.compare(left.codePointAt(i), right.codePointAt(i));
      }
    }
    return Integer.compare(left.length(), right.length());
  }
}
