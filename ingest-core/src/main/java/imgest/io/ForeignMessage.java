package imgest.io;

import java.util.regex.Pattern;

/** Shortens an error message of Doris, Spark or Flink to the part that says what is wrong. */
public final class ForeignMessage {
  private static final Pattern DORIS_CODE = Pattern.compile("errCode = \\d+, detailMessage =\\s*");
  private static final Pattern BREAK_AFTER_COLON = Pattern.compile(":\\h*\\R\\s*+(?!at )");

  private ForeignMessage() {}

  /**
   * Returns the first line, without the code that every error of Doris has. A line that ends in a
   * colon is joined to the next. What follows is usually a stack trace or a parser's list of words.
   */
  public static String headline(String message) {
    String bare = DORIS_CODE.matcher(message).replaceAll("");
    return BREAK_AFTER_COLON.matcher(bare).replaceAll(": ").strip().lines().findFirst().orElse("");
  }
}
