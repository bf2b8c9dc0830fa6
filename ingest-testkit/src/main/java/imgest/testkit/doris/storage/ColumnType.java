package imgest.testkit.doris.storage;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * A column's type.
 *
 * @param size a CHAR's or VARCHAR's length in UTF-8 bytes, a DATETIME's fractional digits, or a
 *     DECIMAL's precision; otherwise 0
 * @param scale a DECIMAL's fractional digits; otherwise 0
 * @param members an array's element, a map's key and value, or a struct's fields
 */
public record ColumnType(Base base, int size, int scale, List<Column> members) {
  public static final ColumnType STRING = of(Base.STRING);
  public static final ColumnType BIGINT = of(Base.BIGINT);

  /** A type without its size. The two kinds of vector are apart, since they are stored unboxed. */
  public enum Base {
    BOOLEAN,
    TINYINT,
    SMALLINT,
    INT,
    BIGINT,
    LARGEINT,
    FLOAT,
    DOUBLE,
    DECIMAL,
    CHAR,
    VARCHAR,
    STRING,
    DATE,
    DATETIME,
    JSON,
    FLOAT_ARRAY,
    DOUBLE_ARRAY,
    ARRAY,
    MAP,
    STRUCT
  }

  public static ColumnType of(Base base) {
    return of(base, 0);
  }

  public static ColumnType of(Base base, int size) {
    return new ColumnType(base, size, 0, List.of());
  }

  public static ColumnType decimal(int precision, int scale) {
    return new ColumnType(Base.DECIMAL, precision, scale, List.of());
  }

  public static ColumnType array(ColumnType element) {
    Base base = element.isFloatingPoint() ? Base.valueOf(element.base + "_ARRAY") : Base.ARRAY;
    return new ColumnType(base, 0, 0, List.of(Column.of("item", element)));
  }

  public static ColumnType map(ColumnType key, ColumnType value) {
    return new ColumnType(
        Base.MAP, 0, 0, List.of(Column.of("key", key), Column.of("value", value)));
  }

  public static ColumnType struct(List<Column> fields) {
    return new ColumnType(Base.STRUCT, 0, 0, List.copyOf(fields));
  }

  public ColumnType member(int position) {
    return members.get(position).type();
  }

  public boolean isVector() {
    return base == Base.FLOAT_ARRAY || base == Base.DOUBLE_ARRAY;
  }

  public boolean isArray() {
    return isVector() || base == Base.ARRAY;
  }

  public boolean isComplex() {
    return !members.isEmpty();
  }

  public boolean isFloatingPoint() {
    return base == Base.FLOAT || base == Base.DOUBLE;
  }

  /** Returns whether this is CHAR or VARCHAR, whose size limits a value. */
  public boolean isBoundedText() {
    return base == Base.CHAR || base == Base.VARCHAR;
  }

  /** Returns the type as DESC and SHOW CREATE TABLE print it. */
  public String sql() {
    String name = bareName().toLowerCase(Locale.ROOT);
    return switch (base) {
      case CHAR, VARCHAR -> name + "(" + size + ")";
      case STRING -> "text";
      case DECIMAL -> "decimal(" + size + "," + scale + ")";
      case DATETIME -> size == 0 ? name : name + "(" + size + ")";
      case FLOAT_ARRAY, DOUBLE_ARRAY, ARRAY, MAP, STRUCT ->
          members.stream()
              .map(each -> (base == Base.STRUCT ? each.name() + ":" : "") + each.type().sql())
              .collect(Collectors.joining(",", name + "<", ">"));
      case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, LARGEINT, FLOAT, DOUBLE, DATE, JSON -> name;
    };
  }

  /** Returns the name without a size or an element type, in upper case. */
  public String bareName() {
    return isArray() ? "ARRAY" : base.name();
  }
}
