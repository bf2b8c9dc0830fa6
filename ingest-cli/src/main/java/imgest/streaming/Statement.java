package imgest.streaming;

import imgest.api.ImgestException;
import imgest.io.TextInput;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One statement of a script.
 *
 * @param place its file and first line, for messages
 */
public record Statement(String place, String text) {
  private static final int MAX_BYTES = 16 << 20;

  /**
   * A comment, a string, a quoted name, a word, or any other sign. An unclosed one runs to the end.
   */
  private static final Pattern TOKEN =
      Pattern.compile(
          "(?s)(?<comment>(?:--|//)[^\\r"
              + "\\n"
              + "]*+|/\\*.*?(?:\\*/|\\z))|'[^']*+'?|`(?<quoted>[^`]*+)`?|(?<word>[\\p{L}\\p{N}_]++)|\\S");

  /** Reads UTF-8, or UTF-16 with a BOM. */
  public static List<Statement> read(String name, InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw ImgestException.invalid(
          "Cannot read " + name + ": it is over the limit of 16 MiB. Load data through a table.");
    }
    return TextInput.decode(bytes)
        .map(script -> split(name, script))
        .orElseThrow(
            () ->
                ImgestException.invalid(
                    "Cannot read " + name + ": it is not UTF-8 text. Save it as UTF-8."));
  }

  public static List<Statement> split(String name, String typed) {
    String script = typed.replaceAll("\r\n?", "\n");
    List<Statement> statements = new ArrayList<>();
    List<String> words = new ArrayList<>();
    Matcher token = TOKEN.matcher(script + "\n;");
    int start = -1;
    int counted = 0;
    long line = 1;
    boolean afterSemicolon = false;
    while (token.find()) {
      if (token.group("comment") != null || (start < 0 && token.group().equals(";"))) {
        continue;
      }
      if (start < 0) {
        start = token.start();
        line += script.substring(counted, start).chars().filter(sign -> sign == '\n').count();
        counted = start;
      }
      String word =
          Stream.of(token.group("word"), token.group("quoted"))
              .filter(Objects::nonNull)
              .findFirst()
              .orElse(token.group());
      // A set goes on past its statements' semicolons, to an END that follows one.
      if (token.group().equals(";")
          && (!isASet(words) || (afterSemicolon && words.get(words.size() - 1).equals("END")))) {
        String text = script.substring(start, Math.min(script.length(), token.start()));
        statements.add(
            new Statement(
                name + ", line " + line,
                text.replaceFirst(
                    "(?i)^BEGIN\\s+STATEMENT\\s+SET\\s*;", "EXECUTE STATEMENT SET BEGIN")));
        words.clear();
        start = -1;
      } else {
        afterSemicolon = !words.isEmpty() && words.get(words.size() - 1).equals(";");
        words.add(word.toUpperCase(Locale.ROOT));
      }
    }
    if (start >= 0) {
      throw ImgestException.invalid(
          "%s, line %s: This statement does not end. Close its quote, comment or statement set."
              .formatted(name, line));
    }
    return statements;
  }

  private static boolean isASet(List<String> words) {
    return words.size() > 2 && words.get(1).equals("STATEMENT") && words.get(2).equals("SET");
  }
}
