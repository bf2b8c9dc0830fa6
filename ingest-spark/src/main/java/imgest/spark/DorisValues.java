package imgest.spark;

import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.util.CollectionAccumulator;

/**
 * Spells values as text where the connector would spell them wrongly. It writes times in the JVM's
 * zone, leaves an array's strings unquoted, and sorts a struct's fields, whose order Doris goes by.
 */
final class DorisValues {
  private static final String TIME = "yyyy-MM-dd HH:mm:ss.SSSSSS";
  private static final Pattern STRING = Pattern.compile("\"((?:[^\"\\\\]++|\\\\.)*+)\"");
  private static final Pattern SPECIAL = Pattern.compile("'|\\\\(u\\p{XDigit}{4}|.)");

  private DorisValues() {}

  /** {@code atRisk} gets the columns that hold a string which no quoting makes safe. */
  static Dataset<Row> of(Dataset<Row> rows, CollectionAccumulator<String> atRisk) {
    return rows.select(
        Stream.of(rows.schema().fields())
            .map(field -> value(field, atRisk).as(field.name()))
            .toArray(Column[]::new));
  }

  private static Column value(StructField field, CollectionAccumulator<String> atRisk) {
    Column column = functions.col("`" + field.name().replace("`", "``") + "`");
    DataType type = field.dataType();
    if (type instanceof TimestampType || type instanceof TimestampNTZType) {
      return functions.date_format(column, TIME);
    }
    if (type instanceof DateType || type instanceof DecimalType) {
      return column.cast("string");
    }
    // A vector stays as it is, which takes a third of the memory while its batch waits.
    boolean nested =
        type instanceof StructType
            || type instanceof MapType
            || (type instanceof ArrayType array && !(array.elementType() instanceof NumericType));
    if (!nested) {
      return column;
    }
    Column json =
        functions.to_json(
            column.cast(lowerCased(type)),
            Map.of(
                "ignoreNullFields", "false", "timestampFormat", TIME, "timestampNTZFormat", TIME));
    String name = field.name();
    return functions
        .udf(
            (UDF1<String, String>)
                text -> text == null ? null : asDorisReads(text, () -> addOnce(atRisk, name)),
            DataTypes.StringType)
        .apply(json);
  }

  /** Doris keeps a struct's field names in lower case, and compares them exactly. */
  private static DataType lowerCased(DataType type) {
    if (type instanceof StructType struct) {
      return DataTypes.createStructType(
          Stream.of(struct.fields())
              .map(
                  field ->
                      DataTypes.createStructField(
                          field.name().toLowerCase(Locale.ROOT),
                          lowerCased(field.dataType()),
                          true))
              .toList());
    }
    if (type instanceof MapType map) {
      return DataTypes.createMapType(map.keyType(), lowerCased(map.valueType()));
    }
    return type instanceof ArrayType array
        ? DataTypes.createArrayType(lowerCased(array.elementType()))
        : type;
  }

  private static void addOnce(CollectionAccumulator<String> columns, String column) {
    if (!columns.value().contains(column)) {
      columns.add(column);
    }
  }

  private static String asDorisReads(String json, Runnable onBothQuotes) {
    return STRING
        .matcher(json)
        .replaceAll(found -> Matcher.quoteReplacement(quoted(found.group(1), onBothQuotes)));
  }

  /**
   * In a nested string Doris drops each backslash and keeps what follows, and strips either quote.
   * Until mid-2026, 4.x ended a string even at an escaped quote, so each gets a kind that it lacks.
   */
  private static String quoted(String escaped, Runnable onBothQuotes) {
    String text =
        SPECIAL
            .matcher(escaped)
            .replaceAll(found -> Matcher.quoteReplacement(respelt(found.group())));
    if (text.contains("\"")) {
      if (!text.contains("'")) {
        return "'" + text + "'";
      }
      onBothQuotes.run();
    }
    return '"' + text + '"';
  }

  private static String respelt(String special) {
    if (special.equals("'")) {
      return "\\'";
    }
    return switch (special.charAt(1)) {
      case 'u' -> Character.toString(Integer.parseInt(special.substring(2), 16));
      case '"', '\\' -> special;
      default -> special.translateEscapes();
    };
  }
}
