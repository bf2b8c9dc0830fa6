package imgest.row;

import imgest.api.MetadataColumn;
import java.io.Serializable;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.EnumSet;
import java.util.Locale;
import java.util.stream.Stream;

/** A column of a row, other than its key and its vector. */
public record Column(String name, Type type) implements Serializable {
  /** The version that a caller gave its item. A file's version is its size and time. */
  public static final Column ITEM_VERSION = new Column("item_version", Type.STRING);

  /** Where an item's picture is, if its key is an id and not that place. */
  public static final Column ITEM_PATH = new Column("item_path", Type.STRING);

  /** The table that an item came from. */
  public static final Column ITEM_SOURCE = new Column("item_source", Type.STRING);

  /** How long the video is that a frame is from. */
  public static final Column ITEM_SECONDS = new Column("item_seconds", Type.DOUBLE);

  /** How many pages the document has that a page is from. */
  public static final Column ITEM_PAGES = new Column("item_pages", Type.LONG);

  /** The text of a page. */
  public static final Column PAGE_TEXT = new Column("page_text", Type.STRING);

  /** Stands for a row's key in a {@link Filter}. */
  public static final Column KEY = new Column(MetadataColumn.KEY, Type.STRING);

  /** The most digits that a DECIMAL has. */
  public static final int DECIMAL_DIGITS = 38;

  /** How many of those may follow the point. */
  public static final int DECIMAL_SCALE = 9;

  private static final DateTimeFormatter TIME =
      new DateTimeFormatterBuilder()
          .appendPattern("uuuu-MM-dd HH:mm:ss")
          .appendFraction(ChronoField.NANO_OF_SECOND, 0, 6, true)
          .toFormatter(Locale.ROOT);

  /** The kinds of value, each with the Java class that holds it. */
  public enum Type {
    LONG(Long.class, "a whole number that the column can hold"),
    INT(Integer.class, "a whole number that the column can hold"),
    DOUBLE(Double.class, "a number such as 1.5"),
    DECIMAL(BigDecimal.class, "a number such as 1.5"),
    BOOLEAN(Boolean.class, "true or false"),
    STRING(String.class, "text"),
    DATE(LocalDate.class, "a date such as 2024-05-17"),
    DATETIME(LocalDateTime.class, "a time such as 2024-05-17 09:30:00");

    /** What a value of this type is, for an error message. */
    public final String inWords;

    private final Class<?> holder;

    Type(Class<?> holder, String inWords) {
      this.holder = holder;
      this.inWords = inWords;
    }

    public boolean isNumber() {
      return Number.class.isAssignableFrom(holder);
    }

    /** Returns the type that holds the values of this one and of another. */
    public Type holdingAlso(Type other) {
      if (this == other) {
        return this;
      }
      if (isNumber() && other.isNumber()) {
        return this == DOUBLE || other == DOUBLE ? DOUBLE : DECIMAL;
      }
      return EnumSet.of(this, other).equals(EnumSet.of(DATE, DATETIME)) ? DATETIME : STRING;
    }

    public boolean holds(Object value) {
      return holder.isInstance(value);
    }

    public static Type of(Object value) {
      return Stream.of(values()).filter(type -> type.holds(value)).findFirst().orElseThrow();
    }
  }

  public static Column of(MetadataColumn standard) {
    return new Column(standard.columnName(), Type.valueOf(standard.type().name()));
  }

  /** Writes a value as text. A time reads {@code 2024-05-17 09:30:00}, with any microseconds. */
  public static String format(Object value) {
    if (value instanceof BigDecimal exact) {
      return exact.toPlainString();
    }
    return value instanceof LocalDateTime time ? TIME.format(time) : value.toString();
  }

  /** Returns a decimal in the one form that rows hold it in, so that equal numbers are equal. */
  public static BigDecimal decimal(BigDecimal number) {
    BigDecimal bare = number.stripTrailingZeros();
    return bare.scale() < 0 ? bare.setScale(0) : bare;
  }

  /** Compares two values of one type, or two numbers. Texts sort by their UTF-8 bytes. */
  @SuppressWarnings("unchecked") // The values of each type compare with each other.
  public static int compare(Object one, Object other) {
    if (one instanceof String text) {
      return KeyRange.ORDER.compare(text, (String) other);
    }
    if (one instanceof Double || other instanceof Double) {
      // Adding zero makes 0 of -0.
      return Double.compare(
          ((Number) one).doubleValue() + 0.0, ((Number) other).doubleValue() + 0.0);
    }
    return one.getClass() == other.getClass()
        ? ((Comparable<Object>) one).compareTo(other)
        : new BigDecimal(one.toString()).compareTo(new BigDecimal(other.toString()));
  }

  /** Reads what {@link #format} wrote. */
  public Object parse(String text) {
    return switch (type) {
      case DOUBLE -> Double.valueOf(text);
      case BOOLEAN -> text.equals("1") || Boolean.parseBoolean(text);
      case LONG -> Long.valueOf(text);
      case INT -> Integer.valueOf(text);
      case STRING -> text;
      case DECIMAL -> decimal(new BigDecimal(text));
      case DATE -> LocalDate.parse(text);
      case DATETIME -> MetadataColumn.CAPTURED_AT.parse(text);
    };
  }
}
