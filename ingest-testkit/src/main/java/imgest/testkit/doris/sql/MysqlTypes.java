package imgest.testkit.doris.sql;

import imgest.testkit.doris.storage.ColumnType;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How information_schema.COLUMNS describes a type: in MySQL's terms, and with less than DESC. */
final class MysqlTypes {
  private static final long STRING_LENGTH = 2_147_483_643L;

  private MysqlTypes() {}

  static String dataType(ColumnType type) {
    return switch (type.base()) {
      case STRING -> "varchar";
      case BOOLEAN -> "tinyint";
      case LARGEINT -> "bigint unsigned";
      default -> type.bareName().toLowerCase(Locale.ROOT);
    };
  }

  /** A struct loses its field names here. */
  static String columnType(ColumnType type) {
    return switch (type.base()) {
      case BOOLEAN -> "tinyint(1)";
      case TINYINT -> "tinyint(4)";
      case SMALLINT -> "smallint(6)";
      case INT -> "int(11)";
      case BIGINT -> "bigint(20)";
      case STRING -> "string";
      case DECIMAL -> "decimalv3(" + type.size() + ", " + type.scale() + ")";
      case ARRAY, MAP, STRUCT ->
          type.members().stream()
              .map(member -> columnType(member.type()))
              .collect(Collectors.joining(",", dataType(type) + "<", ">"));
      default -> type.sql();
    };
  }

  static @Nullable Long characterLength(ColumnType type) {
    if (type.base() == ColumnType.Base.STRING) {
      return STRING_LENGTH;
    }
    return type.isBoundedText() ? Long.valueOf(type.size()) : null;
  }

  static @Nullable Long precision(ColumnType type) {
    return switch (type.base()) {
      case TINYINT -> 3L;
      case SMALLINT -> 5L;
      case INT -> 10L;
      case BIGINT -> 19L;
      case LARGEINT -> 39L;
      case FLOAT -> 7L;
      case DOUBLE -> 15L;
      case DECIMAL -> Long.valueOf(type.size());
      default -> null;
    };
  }

  /** A BOOLEAN has none, which is all that tells it from a TINYINT. */
  static @Nullable Long columnSize(ColumnType type) {
    Long length = characterLength(type);
    return length != null ? length : precision(type);
  }

  /** A DATETIME has none, whatever its fractional digits. */
  static @Nullable Long scale(ColumnType type) {
    return switch (type.base()) {
      case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, DECIMAL -> Long.valueOf(type.scale());
      case FLOAT, DOUBLE -> precision(type);
      default -> null;
    };
  }
}
