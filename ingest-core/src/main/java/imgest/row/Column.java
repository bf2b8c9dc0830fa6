package imgest.row;

import imgest.api.MetadataColumn;
import java.io.Serializable;
import java.time.LocalDateTime;
import java.util.stream.Stream;

/** A column of a row, other than its key and its vector. */
public record Column(String name, Type type) implements Serializable {
  /** The version that a caller gave its item. A file's version is its size and time. */
  public static final Column ITEM_VERSION = new Column("item_version", Type.STRING);

  /** The kinds of value, each with the Java class that holds it. */
  public enum Type {
    LONG(Long.class),
    INT(Integer.class),
    DOUBLE(Double.class),
    BOOLEAN(Boolean.class),
    STRING(String.class),
    DATETIME(LocalDateTime.class);

    private final Class<?> holder;

    Type(Class<?> holder) {
      this.holder = holder;
    }

    public static Type of(Object value) {
      return Stream.of(values())
          .filter(type -> type.holder.isInstance(value))
          .findFirst()
          .orElseThrow();
    }
  }

  public static Column of(MetadataColumn standard) {
    return new Column(standard.columnName(), Type.valueOf(standard.type().name()));
  }

  /** Writes a value as text. A time reads {@code 2024-05-17 09:30:00}. */
  public static String format(Object value) {
    return MetadataColumn.CAPTURED_AT.format(value);
  }

  /** Reads what {@link #format} wrote. */
  public Object parse(String text) {
    return switch (type) {
      case DOUBLE -> Double.valueOf(text);
      case BOOLEAN -> text.equals("1") || Boolean.parseBoolean(text);
      case LONG -> Long.valueOf(text);
      case INT -> Integer.valueOf(text);
      case STRING -> text;
      case DATETIME -> MetadataColumn.CAPTURED_AT.parse(text);
    };
  }
}
