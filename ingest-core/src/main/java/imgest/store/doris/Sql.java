package imgest.store.doris;

import com.fasterxml.jackson.core.io.NumberOutput;
import imgest.row.Column;
import java.util.Collections;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes names and vectors into SQL. Paths are bound as parameters, except in SQL that is only
 * printed.
 */
final class Sql {
  /**
   * Ends a query that needs all its rows: one without a LIMIT is cut at {@code sql_select_limit}.
   */
  static final String ALL_ROWS = " LIMIT 999999999";

  private Sql() {}

  /** Always quoted, since one common database is called {@code default}. */
  static String name(String identifier) {
    return "`" + identifier.replace("`", "``") + "`";
  }

  static String names(Stream<String> identifiers) {
    return identifiers.map(Sql::name).collect(Collectors.joining(", "));
  }

  static String literal(Object value) {
    if (!(value instanceof String text)) {
      return Column.format(value);
    }
    return "'"
        + text.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n").replace("\r", "\\r")
        + "'";
  }

  static String placeholders(int count) {
    return String.join(",", Collections.nCopies(count, "?"));
  }

  static String vector(float[] values) {
    StringJoiner text = new StringJoiner(",", "[", "]");
    for (float value : values) {
      text.add(value == 0 ? "0" : NumberOutput.toString(value, true));
    }
    return text.toString();
  }

  /** Reads an array as Doris prints it. A null element becomes NaN. */
  static float[] parseVector(@Nullable String text) {
    if (text == null || text.length() <= "[]".length()) {
      return new float[0];
    }
    String[] items = text.substring(1, text.length() - 1).split(",", -1);
    float[] values = new float[items.length];
    for (int i = 0; i < items.length; i++) {
      values[i] = parseFloat(items[i]);
    }
    return values;
  }

  private static float parseFloat(String text) {
    try {
      return Float.parseFloat(text);
    } catch (NumberFormatException e) {
      return Float.NaN;
    }
  }
}
