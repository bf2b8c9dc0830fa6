package imgest.testkit.doris.sql;

import imgest.testkit.doris.storage.Column;
import imgest.testkit.doris.storage.ColumnType;
import imgest.testkit.doris.storage.ColumnType.Base;
import imgest.testkit.doris.storage.DorisException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Parses a type, as a column definition or a CAST writes it. */
record TypeParser(Tokens tokens) {
  private static final int MAX_VARCHAR = 65533;
  private static final int MAX_PRECISION = 38;

  ColumnType type() {
    String word = tokens.take(Token.Kind.WORD).toUpperCase(Locale.ROOT);
    return switch (word) {
      case "CHAR" -> sized(Base.CHAR, 1, 255, "CHAR size must be <= 255: ");
      case "VARCHAR" ->
          sized(Base.VARCHAR, MAX_VARCHAR, MAX_VARCHAR, "VARCHAR size must be <= 65533: ");
      case "DATETIME", "DATETIMEV2" ->
          sized(
              Base.DATETIME,
              0,
              6,
              "Scale of Datetime/Time must between 0 and 6. Scale was set to: ");
      case "DATE", "DATEV2" -> ColumnType.of(Base.DATE);
      case "DECIMAL", "DECIMALV3" -> decimal();
      case "STRING", "TEXT" -> ColumnType.STRING;
      case "INTEGER" -> ColumnType.of(Base.INT);
      case "BOOLEAN",
          "TINYINT",
          "SMALLINT",
          "INT",
          "BIGINT",
          "LARGEINT",
          "FLOAT",
          "DOUBLE",
          "JSON" ->
          ColumnType.of(Base.valueOf(word));
      case "ARRAY", "MAP", "STRUCT" -> complex(word);
      default -> throw DorisException.unsupported("the type " + word);
    };
  }

  private ColumnType sized(Base base, int absent, int maximum, String tooLarge) {
    int size = absent;
    if (tokens.accept("(")) {
      size = tokens.integer();
      tokens.expect(")");
    }
    if (size > maximum) {
      throw DorisException.of(tooLarge + size);
    }
    return ColumnType.of(base, size);
  }

  private ColumnType decimal() {
    if (!tokens.accept("(")) {
      return ColumnType.decimal(MAX_PRECISION, 9);
    }
    int precision = tokens.integer();
    int scale = tokens.accept(",") ? tokens.integer() : 0;
    tokens.expect(")");
    if (precision < 1 || precision > MAX_PRECISION) {
      throw DorisException.of("precision should in (0, 38], but real precision is " + precision);
    }
    if (scale > precision) {
      throw DorisException.of(
          "precision should not smaller than scale, but precision is %s, scale is %s"
              .formatted(precision, scale));
    }
    return ColumnType.decimal(precision, scale);
  }

  private ColumnType complex(String word) {
    tokens.expect("<");
    ColumnType type =
        switch (word) {
          case "ARRAY" -> ColumnType.array(member(word));
          case "MAP" -> map();
          default -> struct();
        };
    tokens.expect(">");
    return type;
  }

  private ColumnType map() {
    ColumnType key = member("MAP");
    tokens.expect(",");
    return ColumnType.map(key, member("MAP"));
  }

  /** Doris keeps field names in lower case. */
  private ColumnType struct() {
    List<Column> fields = new ArrayList<>();
    do {
      String name = tokens.name().toLowerCase(Locale.ROOT);
      if (Column.find(fields, name) >= 0) {
        throw DorisException.of("Duplicate field name " + name + " in struct");
      }
      tokens.expect(":");
      fields.add(Column.of(name, member("STRUCT")));
      if (tokens.accept("COMMENT")) {
        tokens.take(Token.Kind.STRING);
      }
    } while (tokens.accept(","));
    return ColumnType.struct(fields);
  }

  private ColumnType member(String parent) {
    ColumnType type = type();
    if (type.base() == Base.JSON) {
      throw DorisException.of(parent + " unsupported sub-type: json");
    }
    return type;
  }
}
