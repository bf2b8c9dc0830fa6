package imgest.testkit.doris.sql;

import imgest.testkit.doris.storage.DorisException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a statement into tokens, dropping comments but keeping optimizer hints. */
final class Lexer {
  private static final Pattern NUMBER =
      Pattern.compile("(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?(?![\\w$])");
  private static final Pattern WORD = Pattern.compile("[\\w$\\x{80}-\\x{10FFFF}]+");
  private static final Pattern SYMBOL = Pattern.compile("<=|>=|<>|!=|@@|[-+*/=<>(),.:;\\[\\]]");

  private final String sql;
  private final List<Token> tokens = new ArrayList<>();
  private int position;

  private Lexer(String sql) {
    this.sql = sql;
  }

  static List<Token> tokenize(String sql) {
    Lexer lexer = new Lexer(sql);
    while (lexer.position < sql.length()) {
      lexer.advance();
    }
    lexer.emit(Token.Kind.END, "<EOF>", sql.length());
    return lexer.tokens;
  }

  /** Resolves a string's backslash escapes, and its doubled quotes if asked to. */
  static String unescape(String literal, boolean collapseQuotes) {
    StringBuilder text = new StringBuilder();
    int i = 1;
    while (i < literal.length() - 1) {
      char next = literal.charAt(i++);
      if (next == '\\') {
        text.append(escaped(literal.charAt(i++)));
      } else {
        text.append(next);
        if (collapseQuotes && next == literal.charAt(0)) {
          i++;
        }
      }
    }
    return text.toString();
  }

  private static String escaped(char code) {
    return switch (code) {
      case 'n' -> "\n";
      case 't' -> "\t";
      case 'r' -> "\r";
      case 'b' -> "\b";
      case '0' -> "\0";
      case 'Z' -> "\032";
      // These two keep their backslash, which only LIKE consumes.
      case '%', '_' -> "\\" + code;
      default -> String.valueOf(code);
    };
  }

  private void advance() {
    char next = sql.charAt(position);
    if (next == ' ' || next == '\t' || next == '\r' || next == '\n') {
      position++;
    } else if (sql.startsWith("--", position)) {
      int lineEnd = sql.indexOf('\n', position);
      position = lineEnd < 0 ? sql.length() : lineEnd;
    } else if (sql.startsWith("/*", position)) {
      comment();
    } else if (next == '`') {
      int end = closingQuote(next);
      emit(Token.Kind.QUOTED_NAME, sql.substring(position + 1, end - 1).replace("``", "`"), end);
    } else if (next == '\'' || next == '"') {
      int end = closingQuote(next);
      emit(Token.Kind.STRING, unescape(sql.substring(position, end), true), end);
    } else if (!match(NUMBER, Token.Kind.NUMBER)
        && !match(WORD, Token.Kind.WORD)
        && !match(SYMBOL, Token.Kind.SYMBOL)) {
      throw unrecognized();
    }
  }

  private void comment() {
    int close = sql.indexOf("*/", position + 2);
    if (close < 0) {
      throw unrecognized();
    }
    if (sql.startsWith("/*+", position)) {
      emit(Token.Kind.HINT, sql.substring(position + 3, close), close + 2);
    } else {
      position = close + 2;
    }
  }

  private int closingQuote(char quote) {
    int i = position + 1;
    while (i < sql.length()) {
      char next = sql.charAt(i++);
      boolean doubled = next == quote && i < sql.length() && sql.charAt(i) == quote;
      if (doubled || (next == '\\' && quote != '`')) {
        i++;
      } else if (next == quote) {
        return i;
      }
    }
    throw unrecognized();
  }

  private boolean match(Pattern pattern, Token.Kind kind) {
    Matcher matcher = pattern.matcher(sql).region(position, sql.length());
    if (!matcher.lookingAt()) {
      return false;
    }
    emit(kind, matcher.group(), matcher.end());
    return true;
  }

  private void emit(Token.Kind kind, String text, int end) {
    tokens.add(new Token(kind, text, position, end));
    position = end;
  }

  private DorisException unrecognized() {
    return Tokens.syntaxError(
        sql, sql.substring(position, Math.min(sql.length(), position + 20)), position);
  }
}
