package imgest.media;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the time at which a file says that it was taken. */
public final class CaptureTime {
  /** EXIF has colons in the date; editors and videos also have dashes, slashes and a T. */
  private static final Pattern TIME =
      Pattern.compile(
          "\\s*(\\d{4})\\D(\\d\\d)\\D(\\d\\d)(?:\\D(\\d\\d)\\D(\\d\\d)(?:\\D(\\d\\d))?)?");

  private CaptureTime() {}

  /**
   * Returns the time as it is written, without any zone, or null if the text is no time. A bare day
   * is its midnight.
   */
  public static @Nullable LocalDateTime parse(String text) {
    Matcher match = TIME.matcher(text);
    if (!match.lookingAt()) {
      return null;
    }
    int[] parts =
        IntStream.rangeClosed(1, 6)
            .map(group -> Integer.parseInt(requireNonNullElse(match.group(group), "0")))
            .toArray();
    try {
      return parts[0] == 0
          ? null
          : LocalDateTime.of(parts[0], parts[1], parts[2], parts[3], parts[4], parts[5]);
    } catch (DateTimeException e) {
      return null;
    }
  }
}
