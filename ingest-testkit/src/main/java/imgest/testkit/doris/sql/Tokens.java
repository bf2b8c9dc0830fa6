package imgest.testkit.doris.sql;

import imgest.testkit.doris.storage.DorisException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;

/** A parser's cursor over one statement. */
final class Tokens {
  /** The keywords that Doris's grammar does not take for a name, unless they are quoted. */
  private static final Set<String> RESERVED =
      Set.of(
          """
          ADD ADMIN ALL ALTER ANALYZE AND ANTI AS ASC AUTO BACKEND BETWEEN BIGINT BINARY BOTH BY
          CANCEL CASE CAST CLEAN COLLATE COLUMN CONSTRAINT CREATE CROSS CUBE CURRENT DATABASE
          DATABASES DECOMMISSION DEFAULT DELETE DESC DESCRIBE DISK DISTINCT DISTRIBUTED DISTRIBUTION
          DIV DOUBLE DROP DROPP DUMP DUPLICATE ELSE ENTER EXCEPT EXECUTE EXISTS EXPLAIN EXPORT
          EXTENDED EXTRACT FALSE FLOAT FOLLOWER FOLLOWING FOR FORCE FOREIGN FROM FRONTEND FULL
          FUNCTIONS GRANT GRANTS GROUP HAVING HLL IF IN INDEX INFILE INNER INSERT INSTALL INT
          INTEGER INTERMEDIATE INTERSECT INTERVAL INTO IS JOIN KEY KEYS KILL LARGEINT LATERAL LEFT
          LIKE LIMIT LIST LOAD LOW_PRIORITY MATCH MAXVALUE MINUS NATURAL NOT NO_USE_MV NULL OBSERVER
          ON OR ORDER OUTER OUTFILE OVER OVERWRITE PARTITION PLAY PRECEDING PREPARE PRIMARY
          PROCEDURE RANGE READ REAL REBALANCE REFERENCES REGEXP RELEASE RENAME REPAIR REPLICA REVOKE
          RIGHT ROLE ROLES ROW ROWS SCHEMAS SELECT SEMI SET SETS SHOW SIGNED SMALLINT SUPERUSER
          SWITCH SYNC SYSTEM TABLE TABLESAMPLE TABLET TABLETS TERMINATED THEN TINYINT TO TRASH TRIM
          TRUE UNBOUNDED UNINSTALL UNION UNIQUE UNSIGNED UPDATE USE USE_MV USING VALUES WHEN WHERE
          WHITELIST WITH WORKLOAD WRITE XOR
          """
              .strip()
              .split("\\s+", -1));

  private final String sql;
  private final List<Token> tokens;
  private int position;

  Tokens(String sql) {
    this.sql = sql;
    this.tokens = Lexer.tokenize(sql);
  }

  Token peek() {
    return peek(0);
  }

  Token peek(int ahead) {
    return tokens.get(Math.min(position + ahead, tokens.size() - 1));
  }

  /** Consumes these words or symbols if all of them come next, and nothing otherwise. */
  boolean accept(String... sequence) {
    for (int i = 0; i < sequence.length; i++) {
      if (!peek(i).is(sequence[i])) {
        return false;
      }
    }
    position += sequence.length;
    return true;
  }

  void expect(String... sequence) {
    for (String each : sequence) {
      if (!accept(each)) {
        throw unexpected();
      }
    }
  }

  boolean at(Token.Kind kind) {
    return peek().kind() == kind;
  }

  String take(Token.Kind kind) {
    if (!at(kind)) {
      throw unexpected();
    }
    return tokens.get(position++).text();
  }

  boolean atName() {
    return at(Token.Kind.QUOTED_NAME)
        || (at(Token.Kind.WORD) && !RESERVED.contains(peek().text().toUpperCase(Locale.ROOT)));
  }

  String name() {
    if (!atName()) {
      throw unexpected();
    }
    return take(peek().kind());
  }

  TableName tableName() {
    String first = name();
    return accept(".") ? new TableName(first, name()) : new TableName(null, first);
  }

  int integer() {
    if (!peek().text().matches("\\d{1,9}")) {
      throw unexpected();
    }
    return Integer.parseInt(take(Token.Kind.NUMBER));
  }

  <T> List<T> commaSeparated(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (accept(","));
    return items;
  }

  <T> List<T> parenthesized(Supplier<T> item) {
    expect("(");
    List<T> items = commaSeparated(item);
    expect(")");
    return items;
  }

  /** Returns the statement's own text from this token to the last one consumed. */
  String sourceFrom(Token first) {
    return sql.substring(first.start(), tokens.get(position - 1).end());
  }

  void expectEnd() {
    accept(";");
    if (!at(Token.Kind.END)) {
      throw unexpected();
    }
  }

  DorisException unexpected() {
    return syntaxError(sql, peek().text(), peek().start());
  }

  static DorisException syntaxError(String sql, String input, int offset) {
    long line = sql.chars().limit(offset).filter(each -> each == '\n').count() + 1;
    int column = offset - sql.lastIndexOf('\n', offset - 1) - 1;
    return DorisException.of(
        "\nmismatched input '%s'(line %s, pos %s)".formatted(input, line, column));
  }
}
