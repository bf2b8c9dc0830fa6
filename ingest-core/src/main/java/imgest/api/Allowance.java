package imgest.api;

import imgest.api.settings.Setting;
import java.io.Serializable;

/** How many of something are allowed: a number or a share, whichever is more. */
@Internal
public record Allowance(long count, double percent) implements Serializable {
  /** Reads {@code N} or {@code N%}. An error names the setting and what it counts. */
  public static Allowance parse(String text, Setting<?> setting, String things) {
    String bare = text.replaceAll("\\s", "");
    if (bare.matches("\\d{1,18}")) {
      return new Allowance(Long.parseLong(bare), 0);
    }
    if (bare.matches("(100|\\d{1,2}(\\.\\d+)?)[%％]")) {
      return new Allowance(0, Double.parseDouble(bare.substring(0, bare.length() - 1)));
    }
    throw ImgestException.invalid(
        "Cannot use %s %s. Give a number of %s, or a share such as 25%.", setting, text, things);
  }

  public long of(long total) {
    return Math.max(count, (long) (total * percent / 100));
  }
}
