package imgest.cli.common;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.TypeConversionException;

/** A year, month, day, minute or second, as people type one. It starts with the year. */
public record Period(LocalDateTime start, LocalDateTime end) {
  private static final Pattern COMPACT = Pattern.compile("(\\d{4})(\\d{2})(\\d{2})?");
  private static final Pattern SPELT =
      Pattern.compile(
          "(\\d{4})(?:[-/.:年] ?(\\d{1,2})(?:[-/.:月] ?(\\d{1,2})日?(?:["
              + " Tt]+(\\d{1,2}):(\\d{2})(?::(\\d{2}))?)?)?)?[年月]?");
  private static final List<ChronoUnit> UNITS =
      List.of(
          ChronoUnit.YEARS,
          ChronoUnit.MONTHS,
          ChronoUnit.DAYS,
          ChronoUnit.HOURS,
          ChronoUnit.MINUTES,
          ChronoUnit.SECONDS);

  public static Period parse(String typed) {
    String text = java.text.Normalizer.normalize(typed, java.text.Normalizer.Form.NFKC).strip();
    Matcher parts =
        Stream.of(COMPACT, SPELT)
            .map(form -> form.matcher(text))
            .filter(Matcher::matches)
            .findFirst()
            .orElseThrow(
                () ->
                    new TypeConversionException(
                        "cannot read the date %s. Put the year first, as in 2024-05-17 or 2024-05-17 09:30, and give no zone: cameras record none."
                            .formatted(typed)));
    int[] fields = {0, 1, 1, 0, 0, 0};
    int given = 0;
    while (given < parts.groupCount() && parts.group(given + 1) != null) {
      fields[given] = Integer.parseInt(parts.group(given + 1));
      given++;
    }
    try {
      LocalDateTime start =
          LocalDateTime.of(fields[0], fields[1], fields[2], fields[3], fields[4], fields[5]);
      return new Period(start, start.plus(1, UNITS.get(given - 1)));
    } catch (DateTimeException e) {
      throw new TypeConversionException(
          "there is no such date as %s. Write year, month and day in that order.".formatted(typed));
    }
  }
}
