package imgest.testkit.doris.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides whether a row of text fits a table. Loads and INSERT share it. */
public final class RowValidator {
  private static final int STRING_LIMIT = 1024 * 1024;

  private final Schema schema;
  private final boolean strict;
  private final boolean partial;
  private final ZoneId zone;

  /** A row that Doris filters out. Whether the write survives is the caller's decision. */
  public static final class FilteredRowException extends Exception {
    private static final long serialVersionUID = 1L;

    public FilteredRowException(String reason) {
      super(reason);
    }
  }

  public RowValidator(Schema schema, boolean strict, WriteMode mode, ZoneId zone) {
    this.schema = schema;
    this.strict = strict;
    this.partial = mode != WriteMode.WHOLE_ROW;
    this.zone = zone;
  }

  /**
   * Converts the fields, whose names must match in any case. A null value is SQL NULL, and names
   * that the table lacks are ignored.
   */
  public Change validate(Map<String, @Nullable String> fields) throws FilteredRowException {
    List<@Nullable Object> values = new ArrayList<>();
    Set<Integer> given = new HashSet<>();
    for (Column column : schema.columns()) {
      if (fields.containsKey(column.name())) {
        given.add(values.size());
        values.add(convert(fields.get(column.name()), column));
      } else if (partial ? schema.isKey(column.name()) : column.isRequired()) {
        throw new FilteredRowException(
            "The column `" + column.name() + "` is not nullable, but it's not found in jsondata.");
      } else {
        values.add(null);
      }
    }
    String sign = fields.get(Schema.DELETE_SIGN);
    boolean deletes = schema.unique() && sign != null && !sign.equals("0") && !sign.equals("false");
    return new Change(new Row(values), given, deletes);
  }

  private @Nullable Object convert(@Nullable String text, Column column)
      throws FilteredRowException {
    Object value = text == null ? null : Casts.cast(text, column.type(), zone);
    if (value == null && text != null && strict) {
      throw new FilteredRowException(
          "column(%s) value is incorrect while strict mode is true, src value is %s"
              .formatted(column.name(), prefix(text, 100)));
    }
    if (value == null && !column.nullable()) {
      throw new FilteredRowException(
          "column(" + column.name() + ") values is null while columns is not nullable");
    }
    return fit(value, column.type(), column);
  }

  /** Holds every string to its length, however deep in the value it lies. */
  private @Nullable Object fit(@Nullable Object value, ColumnType type, Column column)
      throws FilteredRowException {
    if (value instanceof List<?> elements) {
      List<@Nullable Object> fitted = new ArrayList<>();
      for (Object element : elements) {
        fitted.add(fit(element, type.member(0), column));
      }
      return fitted;
    }
    if (value instanceof Map<?, ?> entries) {
      Map<@Nullable Object, @Nullable Object> fitted = new LinkedHashMap<>();
      boolean struct = type.base() == ColumnType.Base.STRUCT;
      for (Map.Entry<?, ?> entry : entries.entrySet()) {
        ColumnType held = type.member(struct ? fitted.size() : 1);
        fitted.put(
            struct ? entry.getKey() : fit(entry.getKey(), type.member(0), column),
            fit(entry.getValue(), held, column));
      }
      return fitted;
    }
    return value instanceof String text
        ? cut(text, type.isBoundedText() ? type.size() : STRING_LIMIT, column)
        : value;
  }

  /** Outside strict mode Doris cuts by characters, and only then measures in bytes. */
  private String cut(String text, int limit, Column column) throws FilteredRowException {
    String kept = strict ? text : prefix(text, limit);
    int bytes = kept.getBytes(UTF_8).length;
    if (bytes > limit) {
      throw new FilteredRowException(
          "column_name[%s], the length of input is too long than schema. first 32 bytes of input str: [%s] schema length: %s; actual length: %s; "
              .formatted(column.name(), prefix(text, 32), limit, bytes));
    }
    return kept;
  }

  private static String prefix(String text, int characters) {
    return text.codePointCount(0, text.length()) <= characters
        ? text
        : text.substring(0, text.offsetByCodePoints(0, characters));
  }
}
