package imgest.testkit.doris.storage;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns text into column values, as Doris does for every CSV field, JSON value and literal. */
public final class Casts {
  public static final ZoneId CLUSTER_ZONE = ZoneOffset.UTC;

  private static final Pattern DATETIME =
      Pattern.compile(
          "(\\d{4}-\\d\\d-\\d\\d)(?:["
              + " T](\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?)(Z|[-+]\\d\\d:\\d\\d)?)?");
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private Casts() {}

  /** Returns the value, or null if the text is not one of this type. */
  public static @Nullable Object cast(String text, ColumnType type) {
    return cast(text, type, CLUSTER_ZONE);
  }

  /** Casts, moving a time that carries an offset into {@code zone}. */
  public static @Nullable Object cast(String text, ColumnType type, ZoneId zone) {
    try {
      return switch (type.base()) {
        case CHAR, VARCHAR, STRING -> text;
        case BOOLEAN -> bool(text.strip());
        case TINYINT -> (int) Byte.parseByte(text.strip());
        case SMALLINT -> (int) Short.parseShort(text.strip());
        case INT -> Integer.valueOf(text.strip());
        case BIGINT -> Long.valueOf(text.strip());
        case LARGEINT -> largeInt(text.strip());
        case DECIMAL -> decimal(text.strip(), type);
        case DATE -> date(text.strip(), zone);
        case FLOAT -> NumberInput.parseFloat(numeral(text), true);
        case DOUBLE -> NumberInput.parseDouble(numeral(text), true);
        case DATETIME -> dateTime(text.strip(), type.size(), zone);
        case JSON -> text.isBlank() ? null : JSON.readTree(text).toString();
        case FLOAT_ARRAY, DOUBLE_ARRAY -> vector(text, type, zone);
        case ARRAY, MAP, STRUCT -> new ComplexText(zone).parse(text, type);
      };
    } catch (NumberFormatException | DateTimeException | JsonProcessingException e) {
      return null;
    }
  }

  private static @Nullable Boolean bool(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "1", "true" -> Boolean.TRUE;
      case "0", "false" -> Boolean.FALSE;
      default -> null;
    };
  }

  private static @Nullable BigInteger largeInt(String text) {
    BigInteger value = new BigInteger(text);
    return value.bitLength() < 128 ? value : null;
  }

  /** Extra fractional digits are rounded away from zero at a half; extra whole ones overflow. */
  private static @Nullable BigDecimal decimal(String text, ColumnType type) {
    BigDecimal exact = new BigDecimal(text);
    // Settled first, since rescaling writes out every digit of a huge exponent.
    long wholeDigits = (long) exact.precision() - exact.scale();
    if (exact.signum() == 0 || wholeDigits < -type.scale()) {
      return BigDecimal.valueOf(0, type.scale());
    }
    if (wholeDigits > type.size()) {
      return null;
    }
    BigDecimal rounded = exact.setScale(type.scale(), RoundingMode.HALF_UP);
    return rounded.precision() <= type.size() ? rounded : null;
  }

  private static @Nullable LocalDate date(String text, ZoneId zone) {
    LocalDateTime time = dateTime(text, 9, zone);
    return time == null ? null : time.toLocalDate();
  }

  /** Respells NaN and the infinities for Java, and refuses Java's own {@code 1f} and {@code 1d}. */
  private static String numeral(String text) {
    String number = text.strip();
    if (!number.isEmpty() && !Character.isLetter(number.charAt(number.length() - 1))) {
      return number;
    }
    return switch (number.toLowerCase(Locale.ROOT)) {
      case "nan" -> "NaN";
      case "inf", "infinity" -> "Infinity";
      case "-inf", "-infinity" -> "-Infinity";
      default -> throw new NumberFormatException(number);
    };
  }

  private static @Nullable LocalDateTime dateTime(String text, int digits, ZoneId zone) {
    Matcher parts = DATETIME.matcher(text);
    if (!parts.matches()) {
      return null;
    }
    LocalDateTime time =
        LocalDateTime.parse(
            parts.group(1) + "T" + (parts.group(2) == null ? "00:00" : parts.group(2)));
    if (parts.group(3) != null) {
      time = time.atOffset(ZoneOffset.of(parts.group(3))).atZoneSameInstant(zone).toLocalDateTime();
    }
    long step = (long) Math.pow(10, 9 - digits);
    long nanos = time.getLong(ChronoField.NANO_OF_SECOND);
    return time.withNano(0).plusNanos((nanos + step / 2) / step * step);
  }

  /** Returns a float[] or a double[], or a List if an element is NULL. */
  private static @Nullable Object vector(String text, ColumnType type, ZoneId zone) {
    if (!text.startsWith("[") || !text.endsWith("]")) {
      return null;
    }
    String inner = text.substring(1, text.length() - 1);
    if (inner.contains("null") || inner.contains("NULL")) {
      return new ComplexText(zone).parse(text, type);
    }
    String[] elements = inner.isBlank() ? new String[0] : inner.split(",", -1);
    if (type.base() == ColumnType.Base.DOUBLE_ARRAY) {
      return Arrays.stream(elements)
          .mapToDouble(each -> Double.parseDouble(numeral(each)))
          .toArray();
    }
    float[] vector = new float[elements.length];
    for (int i = 0; i < vector.length; i++) {
      vector[i] = NumberInput.parseFloat(numeral(elements[i]), true);
    }
    return vector;
  }
}
