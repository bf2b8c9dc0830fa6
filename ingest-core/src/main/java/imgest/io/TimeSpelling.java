package imgest.io;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.Temporal;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ways in which people and spreadsheets write a date, with or without a time of day. */
public enum TimeSpelling {
  YEAR_FIRST("(?<year>\\d{4})[-/.年](?<month>\\d\\d?)[-/.月](?<day>\\d\\d?)日?"),
  DAY_FIRST("(?<day>\\d\\d?)[-/.](?<month>\\d\\d?)[-/.](?<year>\\d{4})"),
  MONTH_FIRST("(?<month>\\d\\d?)[-/](?<day>\\d\\d?)[-/](?<year>\\d{4})");

  private static final String TIME =
      "(?:[ T]+(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:\\.(?<fraction>\\d{1,9}))?)?"
          + " ?(?:(?<half>[AP]M)|(?<zone>Z|[-+]\\d\\d(?::?\\d\\d)?))?)?";

  private final Pattern pattern;

  TimeSpelling(String date) {
    this.pattern = Pattern.compile(date + TIME);
  }

  /**
   * Returns a LocalDate, a LocalDateTime to the microsecond, or nothing if the text is neither. A
   * time with an offset is given in UTC.
   */
  public Optional<Temporal> read(String text) {
    Matcher parts = pattern.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    try {
      LocalDate date =
          LocalDate.of(number(parts, "year"), number(parts, "month"), number(parts, "day"));
      return Optional.of(parts.group("hour") == null ? date : at(date, parts));
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  private static LocalDateTime at(LocalDate date, Matcher parts) {
    int hour = number(parts, "hour");
    if (parts.group("half") != null) {
      hour = hour % 12 + (parts.group("half").equals("PM") ? 12 : 0);
    }
    String micros = (requireNonNullElse(parts.group("fraction"), "") + "000000").substring(0, 6);
    ZoneOffset zone = ZoneOffset.of(requireNonNullElse(parts.group("zone"), "Z"));
    return date.atTime(
            hour, number(parts, "minute"), number(parts, "second"), 1000 * Integer.parseInt(micros))
        .minusSeconds(zone.getTotalSeconds());
  }

  private static int number(Matcher parts, String name) {
    return Integer.parseInt(requireNonNullElse(parts.group(name), "0"));
  }
}
