package imgest.api.settings;

import static imgest.api.ImgestException.invalid;

import imgest.api.Allowance;
import imgest.api.Shard;
import java.nio.charset.Charset;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The values that a setting takes, and how they are read from what a user types.
 *
 * @param typedAs what a user types: a String, Integer, Boolean, Path or enum
 * @param repeated whether a user types a list of those
 * @param convert makes a value of what was typed
 * @param check refuses a value that is outside the limits
 */
public record ValueType<T>(
    Class<?> typedAs,
    boolean repeated,
    BiFunction<Setting<?>, Object, T> convert,
    BiConsumer<Setting<?>, T> check) {
  static final ValueType<Boolean> FLAG = plain(Boolean.class);
  static final ValueType<String> ANY_TEXT = plain(String.class);
  static final ValueType<String> TEXT = ANY_TEXT.checked(ValueType::requireFilled);
  static final ValueType<String> SHORT_TEXT = TEXT.checked(ValueType::requireShort);
  static final ValueType<String> COLUMN = ANY_TEXT.checked(ValueType::requireBareName);
  static final ValueType<Double> SECONDS =
      of(String.class, ValueType::seconds).checked(ValueType::requireSeconds);
  static final ValueType<Shard> SHARD = of(String.class, ValueType::shard);
  static final ValueType<PortablePath> PATH =
      of(Path.class, (setting, path) -> new PortablePath(path));

  private static final int LONGEST_SHORT_TEXT = 500;

  static <I, T> ValueType<T> of(Class<I> typedAs, BiFunction<Setting<?>, I, T> convert) {
    return new ValueType<>(
        typedAs,
        false,
        (setting, typed) -> convert.apply(setting, typedAs.cast(typed)),
        (setting, value) -> {});
  }

  static <T> ValueType<T> plain(Class<T> type) {
    return of(type, (setting, value) -> value);
  }

  static ValueType<Integer> number(int min, int max) {
    return plain(Integer.class).checked((setting, value) -> within(setting, value, min, max));
  }

  static ValueType<Duration> time(ChronoUnit unit, int min, int max) {
    return of(Integer.class, (setting, count) -> Duration.of(count, unit))
        .checked((setting, time) -> within(setting, time.dividedBy(unit.getDuration()), min, max));
  }

  static ValueType<Allowance> allowance(String things) {
    return of(String.class, (setting, text) -> Allowance.parse(text, setting, things));
  }

  ValueType<T> checked(BiConsumer<Setting<?>, T> more) {
    return new ValueType<>(typedAs, repeated, convert, check.andThen(more));
  }

  ValueType<List<T>> list() {
    return new ValueType<>(
        typedAs,
        true,
        (setting, typed) ->
            ((List<?>) typed).stream().map(each -> convert.apply(setting, each)).toList(),
        (setting, values) -> values.forEach(each -> check.accept(setting, each)));
  }

  /** Reads text as what a user types. A list has one item a line. */
  Object read(Setting<?> setting, String text) {
    return repeated
        ? text.lines().map(line -> readOne(setting, line)).toList()
        : readOne(setting, text);
  }

  private Object readOne(Setting<?> setting, String text) {
    if (typedAs == Boolean.class) {
      if (!text.matches("(?i)true|yes|on|1|false|no|off|0")) {
        throw invalid("Cannot use %s %s. Write true or false.", setting, text);
      }
      return text.matches("(?i)true|yes|on|1");
    }
    if (typedAs.isEnum()) {
      return choice(setting, text);
    }
    try {
      if (typedAs == Integer.class) {
        return Integer.valueOf(text);
      }
      return typedAs == Path.class ? Path.of(text) : text;
    } catch (NumberFormatException e) {
      throw invalid("Cannot use %s %s. Give a whole number.", setting, text);
    } catch (InvalidPathException e) {
      throw invalid("Cannot use that %s: %s. Give a path.", setting, e.getReason());
    }
  }

  private Object choice(Setting<?> setting, String text) {
    for (Object each : typedAs.getEnumConstants()) {
      if (text.equalsIgnoreCase(each.toString())
          || text.equalsIgnoreCase(((Enum<?>) each).name())) {
        return each;
      }
    }
    throw invalid("Cannot use %s %s. Write one of %s.", setting, text, choices(typedAs));
  }

  static String choices(Class<?> type) {
    return Stream.of(type.getEnumConstants())
        .map(each -> each.toString().toLowerCase(Locale.ROOT))
        .collect(Collectors.joining(", "));
  }

  private static Shard shard(Setting<?> setting, String text) {
    if (!text.matches("\\d{1,9}/\\d{1,9}")) {
      throw invalid("Cannot use %s %s. Write I/N, such as 0/4.", setting, text);
    }
    String[] sides = text.split("/", -1);
    return new Shard(Integer.parseInt(sides[0]), Integer.parseInt(sides[1]));
  }

  private static void within(Setting<?> setting, long value, int min, int max) {
    if (value < min || value > max) {
      throw invalid("Cannot use %s %s. Give a number from %s to %s.", setting, value, min, max);
    }
  }

  static void requireFilled(Setting<?> setting, String text) {
    if (text.isBlank()) {
      throw invalid("Cannot use an empty %s. Give it a value, or leave it out.", setting);
    }
  }

  private static Double seconds(Setting<?> setting, String text) {
    if (!text.matches("(?i)(\\d{1,9}([.,]\\d{0,9})?|\\.\\d{1,9}) ?s?")) {
      throw invalid("Cannot use %s %s. Give a number of seconds, such as 2 or 0.5.", setting, text);
    }
    return Double.valueOf(text.replace(',', '.').replaceAll("[ sS]", ""));
  }

  private static void requireSeconds(Setting<?> setting, double seconds) {
    if (!(seconds >= 0.1 && seconds <= 86_400)) {
      throw invalid("Cannot use %s %s. Give from 0.1 to 86400 seconds.", setting, seconds);
    }
  }

  static void requireCharset(Setting<?> setting, String text) {
    if (!text.matches("[a-zA-Z0-9][\\w.:+-]*") || !Charset.isSupported(text)) {
      throw invalid(
          "Cannot use %s %s. Name an encoding such as GBK, Big5 or windows-1252.", setting, text);
    }
  }

  private static void requireShort(Setting<?> setting, String text) {
    if (text.length() > LONGEST_SHORT_TEXT) {
      throw invalid(
          "Cannot use that %s: it has over %s characters. Shorten it.",
          setting, LONGEST_SHORT_TEXT);
    }
  }

  /** A column's name goes into an HTTP header, where nothing can escape these characters. */
  private static void requireBareName(Setting<?> setting, String text) {
    if (!text.matches("[^\\p{Cntrl}`,=]+")) {
      throw invalid(
          "Cannot use that %s. Give a column's bare name, without quotes, commas or =.", setting);
    }
  }
}
