package imgest.testkit.doris.sql;

import imgest.testkit.doris.storage.Column;
import imgest.testkit.doris.storage.ColumnType;
import imgest.testkit.doris.storage.DorisException;
import imgest.testkit.doris.storage.Index;
import imgest.testkit.doris.storage.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Parses CREATE TABLE from the opening parenthesis. The clauses must come in Doris's order. */
final class CreateTableParser {
  private final Tokens tokens;
  private final ExpressionParser expressions;

  CreateTableParser(Tokens tokens) {
    this.tokens = tokens;
    this.expressions = new ExpressionParser(tokens);
  }

  Schema schema(String name) {
    List<Column> columns = new ArrayList<>();
    List<Index> indexes = new ArrayList<>();
    tokens.expect("(");
    do {
      if (!columns.isEmpty() && tokens.accept("INDEX")) {
        indexes.add(index());
      } else if (indexes.isEmpty()) {
        columns.add(column());
      } else {
        throw tokens.unexpected();
      }
    } while (tokens.accept(","));
    tokens.expect(")");
    tokens.accept("ENGINE", "=", "OLAP");
    boolean unique = tokens.accept("UNIQUE", "KEY");
    List<String> keys =
        unique || tokens.accept("DUPLICATE", "KEY")
            ? tokens.parenthesized(tokens::name)
            : List.of(columns.get(0).name());
    String comment = comment();
    tokens.expect("DISTRIBUTED", "BY", "HASH");
    List<String> hashColumns = tokens.parenthesized(tokens::name);
    String buckets = "10";
    if (tokens.accept("BUCKETS")) {
      buckets = tokens.accept("AUTO") ? "AUTO" : String.valueOf(tokens.integer());
    }
    return new Schema(
        name, columns, indexes, unique, keys, comment, hashColumns, buckets, properties());
  }

  private Column column() {
    String name = tokens.name();
    ColumnType type = new TypeParser(tokens).type();
    boolean nullable = tokens.accept("NULL") || !tokens.accept("NOT", "NULL");
    String defaultText = null;
    if (tokens.accept("DEFAULT", "NULL")) {
      if (!nullable) {
        throw DorisException.of("Can not set null default value to non nullable column: " + name);
      }
    } else if (tokens.accept("DEFAULT", Column.CURRENT_TIMESTAMP)) {
      defaultText = Column.CURRENT_TIMESTAMP;
    } else if (tokens.accept("DEFAULT")) {
      defaultText =
          tokens.at(Token.Kind.STRING)
              ? tokens.take(Token.Kind.STRING)
              : expressions.signedNumber();
    }
    return new Column(name, type, nullable, defaultText, comment());
  }

  private Index index() {
    String name = tokens.name();
    List<String> columns = tokens.parenthesized(tokens::name);
    if (columns.size() != 1) {
      throw DorisException.of("index can only apply to a single column.");
    }
    boolean ann = tokens.accept("USING", "ANN");
    if (!ann) {
      tokens.expect("USING", "INVERTED");
    }
    return new Index(
        name, columns.get(0), ann ? Index.Type.ANN : Index.Type.INVERTED, properties(), comment());
  }

  /** In a comment, unlike a value, Doris keeps both halves of a doubled quote. */
  private String comment() {
    if (!tokens.accept("COMMENT")) {
      return "";
    }
    Token literal = tokens.peek();
    tokens.take(Token.Kind.STRING);
    return Lexer.unescape(tokens.sourceFrom(literal), false);
  }

  private Map<String, String> properties() {
    Map<String, String> properties = new LinkedHashMap<>();
    if (tokens.accept("PROPERTIES", "(")) {
      do {
        String name = tokens.take(Token.Kind.STRING);
        tokens.expect("=");
        properties.put(name, tokens.take(Token.Kind.STRING));
      } while (tokens.accept(","));
      tokens.expect(")");
    }
    return properties;
  }
}
