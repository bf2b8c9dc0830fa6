package imgest.testkit.doris.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import imgest.testkit.doris.ServerKind;
import imgest.testkit.doris.storage.ColumnType;
import imgest.testkit.doris.storage.DorisException;
import imgest.testkit.doris.storage.Values;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * A table's column as an Arrow field fills it. Doris converts nothing: it copies the field's bytes.
 *
 * @param zone the load's time zone
 */
record ArrowColumn(String name, ColumnType type, ServerKind kind, ZoneId zone) {
  private static final ArrowType FLOAT32 =
      new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
  private static final ArrowType FLOAT64 =
      new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);

  void check(Field field) {
    if (!field.getName().equals(name)) {
      throw DorisException.backend(
          "INTERNAL_ERROR",
          "Column name mismatch: expected %s, got %s".formatted(name, field.getName()));
    }
    if (field.getDictionary() != null || !fits(field)) {
      throw DorisException.backend(
          "INVALID_ARGUMENT",
          "The Arrow field `%s` is not of the column's exact type, %s. Real Doris would store garbage or crash."
              .formatted(field, type.sql()));
    }
  }

  /** Returns text from which a cast gets the very same value back, or null for NULL. */
  @Nullable String text(FieldVector vector, int row) {
    if (vector.isNull(row)) {
      return null;
    }
    if (vector instanceof VariableWidthFieldVector strings) {
      return new String(strings.get(row), UTF_8);
    }
    if (vector instanceof TimeStampVector times) {
      return Values.print(
          time(times.get(row), (ArrowType.Timestamp) vector.getField().getType()), type, kind);
    }
    return String.valueOf(vector.getObject(row));
  }

  private boolean fits(Field field) {
    ArrowType sent = field.getType();
    return switch (type.base()) {
      case BOOLEAN -> sent instanceof ArrowType.Bool;
      case TINYINT -> sent.equals(new ArrowType.Int(8, true));
      case SMALLINT -> sent.equals(new ArrowType.Int(16, true));
      case INT -> sent.equals(new ArrowType.Int(32, true));
      case BIGINT -> sent.equals(new ArrowType.Int(64, true));
      case FLOAT -> sent.equals(FLOAT32);
      case DOUBLE -> sent.equals(FLOAT64);
      case CHAR, VARCHAR, STRING, JSON ->
          sent instanceof ArrowType.Utf8 || sent instanceof ArrowType.Binary;
      case DATETIME -> sent instanceof ArrowType.Timestamp;
      case FLOAT_ARRAY -> isListOf(field, FLOAT32);
      case DOUBLE_ARRAY -> isListOf(field, FLOAT64);
      case LARGEINT, DECIMAL, DATE, ARRAY, MAP, STRUCT ->
          throw DorisException.unsupported("loading " + type.sql() + " from Arrow");
    };
  }

  private static boolean isListOf(Field field, ArrowType element) {
    return field.getType() instanceof ArrowType.List
        && field.getChildren().get(0).getType().equals(element);
  }

  private LocalDateTime time(long count, ArrowType.Timestamp sent) {
    ChronoUnit unit =
        switch (sent.getUnit()) {
          case SECOND -> ChronoUnit.SECONDS;
          case MILLISECOND -> ChronoUnit.MILLIS;
          case MICROSECOND -> ChronoUnit.MICROS;
          case NANOSECOND -> ChronoUnit.NANOS;
        };
    Instant instant = Instant.EPOCH.plus(count, unit);
    if (kind == ServerKind.APACHE_4_0) {
      return LocalDateTime.ofInstant(instant, ZoneOffset.ofHours(8));
    }
    boolean zoned = sent.getTimezone() != null && !sent.getTimezone().isEmpty();
    return LocalDateTime.ofInstant(instant, zoned ? zone : ZoneOffset.UTC);
  }
}
