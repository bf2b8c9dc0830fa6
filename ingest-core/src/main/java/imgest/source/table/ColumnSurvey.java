package imgest.source.table;

import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.settings.Setting;
import imgest.row.Column;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the type of one column from all its values, and how its texts spell that type. */
final class ColumnSurvey {
  /** A spelling that has missed so many cells is not tried again. */
  private static final int HOPELESS = 100;

  /** Leading zeros, a plus sign, or more digits than a number keeps make a code of digits. */
  private static final Pattern CODE = Pattern.compile("-?0\\d.*|\\+.*|-?\\d{19,}");

  private static final Pattern WHOLE = Pattern.compile("-?\\d+");
  private static final int DIGITS_OF_A_DOUBLE = 15;

  final String name;
  private final Map<Spelling, Integer> misses = new EnumMap<>(Spelling.class);
  private Column.@Nullable Type declared;
  private boolean nested;
  private boolean spelt;
  private boolean code;
  private boolean fractions;
  private boolean longWholes;
  private boolean times;
  private boolean semicolons;

  /** The first cell that two spellings read differently, with its place. */
  private @Nullable String twoWays;

  private boolean twoWaysByComma;

  private long cells;
  private long numbers;

  /** The first cell that is no number, with its place. */
  private @Nullable String noNumber;

  ColumnSurvey(String name) {
    this.name = name;
  }

  /** Takes the type that a file states. Null stands for a list, a struct or bytes. */
  void declare(Column.@Nullable Type type) {
    nested |= type == null;
    if (type != null) {
      declared = declared == null ? type : declared.holdingAlso(type);
    }
  }

  /** Takes a value of a file that has types. */
  void examine(Object value, FileEntry entry) {
    if (!Cells.isGap(value)) {
      count(value, value instanceof Number, entry);
      declare(FileEntry.isScalar(value) ? Column.Type.of(value) : null);
    }
  }

  /** Takes a cell of a file that has only text. */
  void examineText(String cell, FileEntry entry, boolean amongSemicolons) {
    if (Cells.isGap(cell)) {
      return;
    }
    spelt = true;
    semicolons |= amongSemicolons;
    Object first = null;
    for (Spelling spelling : Spelling.values()) {
      Object value = missesOf(spelling) < HOPELESS ? spelling.read(cell).orElse(null) : null;
      if (value == null) {
        misses.put(spelling, Math.min(HOPELESS, missesOf(spelling) + 1));
      } else if (first == null) {
        first = value;
      } else if (Column.compare(first, value) != 0
          && (twoWays == null || (!twoWaysByComma && cell.contains(",")))) {
        twoWays = "\"%s\" in line %s of %s".formatted(cell, entry.number(), entry.file());
        twoWaysByComma = cell.contains(",");
      }
    }
    if (missesOf(Spelling.DECIMAL_POINT) < HOPELESS
        || missesOf(Spelling.DECIMAL_COMMA) < HOPELESS) {
      count(cell, first instanceof BigDecimal, entry);
    }
    times |= first instanceof LocalDateTime;
    if (first instanceof BigDecimal) {
      boolean whole = WHOLE.matcher(cell).matches();
      code |= CODE.matcher(cell).matches();
      fractions |= !whole;
      longWholes |= whole && cell.length() > DIGITS_OF_A_DOUBLE;
    }
  }

  private void count(Object cell, boolean number, FileEntry entry) {
    cells++;
    numbers += number ? 1 : 0;
    if (!number && noNumber == null) {
      noNumber =
          "\"%.40s\" in line %s of %s"
              .formatted(Location.OnWeb.shown(cell.toString()), entry.number(), entry.file());
    }
  }

  /** Returns the first cell that keeps a column of mostly numbers from being one of numbers. */
  Optional<String> strayCell() {
    return Optional.ofNullable(noNumber).filter(cell -> !code && 2 * numbers >= cells);
  }

  private int missesOf(Spelling spelling) {
    return misses.getOrDefault(spelling, 0);
  }

  boolean isNested() {
    return nested;
  }

  /** Returns the type that holds all its values, or nothing if it has shown none. */
  Optional<Column.Type> type() {
    if (!spelt) {
      return Optional.ofNullable(declared);
    }
    Column.Type own = speltType();
    return Optional.of(declared == null ? own : declared.holdingAlso(own));
  }

  private Column.Type speltType() {
    if (fitsAll(Column.Type.DOUBLE) && !code && !(fractions && longWholes)) {
      return fractions ? Column.Type.DOUBLE : Column.Type.LONG;
    }
    if (fitsAll(Column.Type.DATETIME)) {
      return times ? Column.Type.DATETIME : Column.Type.DATE;
    }
    return fitsAll(Column.Type.BOOLEAN) ? Column.Type.BOOLEAN : Column.Type.STRING;
  }

  private boolean fitsAll(Column.Type type) {
    return missesOf(best(type).get(0)) == 0;
  }

  /** Says whether some of its cells are numbers with a fraction. */
  boolean hasFractions() {
    return fractions || declared == Column.Type.DOUBLE || declared == Column.Type.DECIMAL;
  }

  /** Returns the spellings of a type that miss the fewest cells. */
  private List<Spelling> best(Column.Type type) {
    List<Spelling> suited = Stream.of(Spelling.values()).filter(each -> each.suits(type)).toList();
    int fewest = suited.stream().mapToInt(this::missesOf).min().orElseThrow();
    return suited.stream().filter(each -> missesOf(each) == fewest).toList();
  }

  /** Returns how to read it into a stored column, and refuses cells that could mean two things. */
  CarriedColumn into(Column stored) {
    List<Spelling> best =
        stored.type() == Column.Type.STRING ? List.of(Spelling.DECIMAL_POINT) : best(stored.type());
    boolean number = stored.type().isNumber();
    if (best.size() == 1 || twoWays == null || (number && !twoWaysByComma && !semicolons)) {
      return new CarriedColumn(name, stored, best.get(0));
    }
    if (number && semicolons && twoWaysByComma) {
      return new CarriedColumn(name, stored, Spelling.DECIMAL_COMMA);
    }
    throw ImgestException.invalid(
        "Cannot tell what the column %s holds: %s could be %s. Write it as in %s, or leave the"
            + " column out with %s.",
        name,
        twoWays,
        number ? "a fraction or thousands" : "day first or month first",
        number ? (semicolons ? "1234 or 1,234" : "1234 or 1.234") : "2024-05-17",
        Setting.COLUMNS);
  }
}
