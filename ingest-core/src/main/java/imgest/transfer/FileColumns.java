package imgest.transfer;

import imgest.api.ImgestException;
import imgest.api.MetadataColumn;
import imgest.api.TransferOptions;
import imgest.row.Column;
import imgest.row.Schema;
import imgest.row.Values;
import imgest.source.table.FileEntry;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * Finds a file's key, vector and other columns. A column that imgest or the target knows has that
 * type. Any other gets the type that holds all of its values, once it has been shown them.
 */
final class FileColumns {
  /** The apostrophe that an export puts before text that a spreadsheet would take for a formula. */
  private static final Pattern FORMULA_GUARD = Pattern.compile("^'(?='*[=+\\-@\t\r])");

  private static final Pattern BETWEEN_NUMBERS = Pattern.compile("\\s*,\\s*|\\s+");

  private final ImportFormat format;
  private final TransferOptions options;
  private final Schema known;
  private final Map<String, Column> found = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Set<String> order = new LinkedHashSet<>();
  private final Set<String> tooLongForDoubles = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final Set<String> unreadable = new LinkedHashSet<>();

  FileColumns(ImportFormat format, Schema target, TransferOptions options) {
    this.format = format;
    this.options = options;
    this.known = Schema.OWN.with(target.without(Schema.OWN));
  }

  String key(FileEntry entry) {
    Object key = required(entry, options.keyColumn(), "--key-column");
    if (!(key instanceof String || key instanceof Long) || key.toString().isEmpty()) {
      throw entry.fault("its key is empty, or is neither text nor a whole number");
    }
    return unguarded(key.toString());
  }

  float[] vector(FileEntry entry) {
    Object value = required(entry, options.vectorColumn(), "--vector-column");
    if (value instanceof float[] vector) {
      return vector;
    }
    try {
      String list = value.toString().strip().replaceAll("^[\\[{(]|[\\]})]$", "").strip();
      String[] numbers = BETWEEN_NUMBERS.split(list, -1);
      float[] vector = new float[numbers.length];
      for (int i = 0; i < numbers.length; i++) {
        vector[i] = numbers[i].equalsIgnoreCase("nan") ? Float.NaN : Float.parseFloat(numbers[i]);
      }
      return vector;
    } catch (NumberFormatException e) {
      throw entry.fault("its %s is not a list of numbers".formatted(options.vectorColumn()));
    }
  }

  private Object required(FileEntry entry, String column, String option) {
    for (Map.Entry<String, Object> value : entry.values().entrySet()) {
      if (value.getKey().equalsIgnoreCase(column)) {
        return value.getValue();
      }
    }
    throw ImgestException.invalid(
        "Cannot import row %s of %s: it has no %s, only (%s). Fill that in, or name another column"
            + " with %s.%s",
        entry.number(),
        entry.file(),
        column,
        String.format("%.300s", String.join(", ", entry.values().keySet())),
        option,
        format == ImportFormat.CSV
            ? " The first line must be the header, and every line must have as many cells."
            : "");
  }

  /** Learns from a row's values, and refuses one that its known column cannot hold. */
  void examine(FileEntry entry) {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String name : entry.values().keySet()) {
      if (!names.add(name)) {
        throw entry.fault("it has two columns named %s, apart from letter case".formatted(name));
      }
    }
    others(entry).forEach((name, value) -> examine(entry, name, value));
  }

  private void examine(FileEntry entry, String name, Object value) {
    if (!FileEntry.isScalar(value)) {
      unreadable.add(name);
      return;
    }
    Optional<Column> fixed = known.column(name);
    if (fixed.isPresent() && converted(fixed.get(), value).isEmpty()) {
      throw entry.fault(
          "its %s, \"%.60s\", is not %s".formatted(name, value, fixed.get().type().inWords));
    }
    if (value instanceof Long whole && Math.abs(whole.doubleValue()) >= 0x1p53) {
      tooLongForDoubles.add(name);
    }
    Column earlier = found.get(name);
    if (earlier == null) {
      order.add(name);
      found.put(name, fixed.orElseGet(() -> new Column(name, typeOf(value))));
    } else if (fixed.isEmpty() && earlier.type() != Column.Type.STRING) {
      Column.Type both = holdingBoth(earlier.type(), typeOf(value));
      boolean rounds = both == Column.Type.DOUBLE && tooLongForDoubles.contains(name);
      found.put(name, new Column(earlier.name(), rounds ? Column.Type.STRING : both));
    }
  }

  /** Text counts as another type only if that type would be written as this very text. */
  private Column.Type typeOf(Object value) {
    if (value instanceof String text) {
      for (Column.Type type : format.typesWrittenAsText()) {
        if (converted(new Column("", type), text).map(Column::format).equals(Optional.of(text))) {
          return type;
        }
      }
    }
    return Column.Type.of(value);
  }

  /** In CSV, 1.1 beside 2 may be a label as well as a number, so there it stays text. */
  private Column.Type holdingBoth(Column.Type one, Column.Type other) {
    boolean numbers =
        EnumSet.of(one, other).equals(EnumSet.of(Column.Type.LONG, Column.Type.DOUBLE));
    if (numbers && format != ImportFormat.CSV) {
      return Column.Type.DOUBLE;
    }
    return one == other ? one : Column.Type.STRING;
  }

  private static Optional<Object> converted(Column column, Object value) {
    String text =
        column.type() == Column.Type.STRING ? Column.format(value) : Column.format(value).strip();
    if (column.type() == Column.Type.BOOLEAN && !text.matches("(?i)true|false|0|1")) {
      return Optional.empty();
    }
    try {
      // pandas writes whole numbers as 12.0 in a column that has gaps.
      boolean whole = column.type() == Column.Type.LONG || column.type() == Column.Type.INT;
      boolean pointed = whole && (value instanceof Double || text.endsWith(".0"));
      return Optional.of(
          column.parse(pointed ? new BigDecimal(text).toBigIntegerExact().toString() : text));
    } catch (NumberFormatException | ArithmeticException | DateTimeException e) {
      return Optional.empty();
    }
  }

  Schema schema() {
    return new Schema(order.stream().map(found::get).toList());
  }

  List<String> unreadable() {
    return List.copyOf(unreadable);
  }

  /** Returns the values of a row that has been examined. */
  Values values(FileEntry entry) {
    Map<String, Object> values = new LinkedHashMap<>();
    others(entry)
        .forEach(
            (name, value) -> {
              Column column = found.get(name);
              if (column != null) {
                values.put(
                    column.name(),
                    converted(column, value)
                        .orElseThrow(() -> entry.fault("it changed while it was being read")));
              }
            });
    return new Values(values);
  }

  private Map<String, Object> others(FileEntry entry) {
    Map<String, Object> others = new LinkedHashMap<>();
    entry
        .values()
        .forEach(
            (name, value) -> {
              boolean taken =
                  name.equalsIgnoreCase(options.keyColumn())
                      || name.equalsIgnoreCase(options.vectorColumn());
              if (!taken && !options.drops(unguarded(name)) && !isGap(name, value)) {
                others.put(unguarded(name), value instanceof String text ? unguarded(text) : value);
              }
            });
    return others;
  }

  /** A writer that quotes every cell gives empty text for no value. */
  private boolean isGap(String name, Object value) {
    return value.equals("")
        && known.column(name).filter(column -> column.type() != Column.Type.STRING).isPresent();
  }

  /** Only a CSV file with imgest's own column names is taken to be an export. */
  private String unguarded(String text) {
    boolean export =
        format == ImportFormat.CSV
            && options.keyColumn().equals(MetadataColumn.KEY)
            && options.vectorColumn().equals(MetadataColumn.VECTOR);
    return export ? FORMULA_GUARD.matcher(text).replaceFirst("") : text;
  }
}
