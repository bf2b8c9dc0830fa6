package imgest.dataset.where;

import imgest.api.ImgestException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** The words, values and signs of a condition, which are taken from left to right. */
final class Tokens {
  private static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\p{M}\\p{N}_]*");
  private static final Pattern NUMBER =
      Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d\\d?)?");
  private static final Pattern SIGN = Pattern.compile("<=|>=|<>|!=|==|[<>=(),]");

  enum Kind {
    WORD,
    NUMBER,
    SIGN,
    /** In single quotes. */
    TEXT,
    /** In double quotes, which SQL takes for a name and MySQL for a text. Its place decides. */
    TEXT_OR_NAME,
    /** In backticks. */
    NAME,
    END
  }

  /** A token's text has no quotes. It starts at this index of the condition. */
  record Token(Kind kind, String text, int start) {
    boolean is(String wordOrSign) {
      return (kind == Kind.WORD || kind == Kind.SIGN) && text.equalsIgnoreCase(wordOrSign);
    }
  }

  private final String condition;
  private int position;
  private Token next;

  Tokens(String condition) {
    this.condition = condition;
    this.next = read();
  }

  Token peek() {
    return next;
  }

  Token take() {
    Token taken = next;
    next = read();
    return taken;
  }

  /** Takes the next token if it is this one, and says whether it was. */
  boolean accept(String wordOrSign) {
    boolean found = next.is(wordOrSign);
    if (found) {
      take();
    }
    return found;
  }

  void expect(String wordOrSign) {
    if (!accept(wordOrSign)) {
      throw unexpected(next, wordOrSign);
    }
  }

  ImgestException unexpected(Token found, String wanted) {
    return syntax(
        "expected %s %s"
            .formatted(wanted, found.kind == Kind.END ? "at its end" : at(found.start)));
  }

  private String at(int start) {
    return "at character %s (%s)"
        .formatted(start + 1, StringUtils.abbreviate(condition.substring(start), 24));
  }

  private static ImgestException syntax(String cause) {
    return refusal(
        cause + ". Write it as in SQL, such as category = 'pets' AND price BETWEEN 10 AND 99.5");
  }

  static ImgestException refusal(String causeAndRemedy) {
    return ImgestException.invalid("Cannot use that condition: " + causeAndRemedy + ".");
  }

  private Token read() {
    while (position < condition.length()
        && (Character.isWhitespace(condition.charAt(position))
            || Character.isSpaceChar(condition.charAt(position)))) {
      position++;
    }
    if (position == condition.length()) {
      return new Token(Kind.END, "", position);
    }
    return switch (condition.charAt(position)) {
      case '\'' -> quoted(Kind.TEXT);
      case '"' -> quoted(Kind.TEXT_OR_NAME);
      case '`' -> quoted(Kind.NAME);
      default ->
          matching(Kind.WORD, WORD)
              .or(() -> matching(Kind.NUMBER, NUMBER))
              .or(() -> matching(Kind.SIGN, SIGN))
              .orElseThrow(() -> syntax("it has an unknown sign " + at(position)));
    };
  }

  private Optional<Token> matching(Kind kind, Pattern pattern) {
    Matcher found = pattern.matcher(condition).region(position, condition.length());
    if (!found.lookingAt()) {
      return Optional.empty();
    }
    position = found.end();
    return Optional.of(new Token(kind, found.group(), found.start()));
  }

  /** Reads up to the closing quote. Two quotes stand for one, and a backslash for itself. */
  private Token quoted(Kind kind) {
    int start = position;
    String quote = condition.substring(start, start + 1);
    do {
      position = condition.indexOf(quote, position + 1) + 1;
      if (position == 0) {
        throw syntax("the quote " + at(start) + " is not closed");
      }
    } while (condition.startsWith(quote, position));
    return new Token(
        kind, condition.substring(start + 1, position - 1).replace(quote + quote, quote), start);
  }
}
