package imgest.testkit.doris.sql;

import static java.util.Objects.requireNonNull;

import imgest.testkit.doris.sql.Expression.Binary;
import imgest.testkit.doris.sql.Expression.Call;
import imgest.testkit.doris.sql.Expression.ColumnName;
import imgest.testkit.doris.storage.Column;
import imgest.testkit.doris.storage.ColumnType;
import imgest.testkit.doris.storage.DorisException;
import imgest.testkit.doris.storage.Row;
import imgest.testkit.doris.storage.Schema;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** MATCH_ANY and score() in one SELECT. Words are split as Doris's unicode parser does, roughly. */
final class WordMatches {
  private static final Pattern WORD = Pattern.compile("\\p{IsHan}|[\\p{L}\\p{N}&&[^\\p{IsHan}]]+");
  private static final double K1 = 1.2;
  private static final double B = 0.75;

  private final Select select;
  private final Schema schema;
  private final List<Row> rows;

  WordMatches(Select select, Schema schema, List<Row> rows) {
    this.select = select;
    this.schema = schema;
    this.rows = rows;
  }

  static boolean isMatch(Expression expression) {
    return expression instanceof Binary binary && binary.operator().equals("MATCH_ANY");
  }

  static boolean isScore(Expression expression) {
    return expression instanceof Call call
        && call.name().equals("score")
        && call.arguments().isEmpty();
  }

  Term match(Binary match) {
    Term score = bm25(match);
    return new Term(Term.BOOLEAN, row -> score.of(row) instanceof Double value && value > 0);
  }

  /** Returns the sum over the condition's matches, in the one form of query that Doris scores. */
  Term score() {
    List<Term> scores = matchesIn(select.where()).map(this::bm25).toList();
    if (scores.isEmpty()
        || select.limit() == null
        || select.orderBy().size() != 1
        || !isScore(select.orderBy().get(0).expression())
        || select.items().stream().noneMatch(item -> isScore(item.expression()))) {
      throw DorisException.of(
          "score() function requires WHERE clause with MATCH function, ORDER BY and LIMIT for"
              + " optimization");
    }
    return new Term(
        ColumnType.of(ColumnType.Base.DOUBLE),
        row -> scores.stream().mapToDouble(score -> (Double) requireNonNull(score.of(row))).sum());
  }

  private static Stream<Binary> matchesIn(@Nullable Expression condition) {
    if (!(condition instanceof Binary binary)) {
      return Stream.empty();
    }
    return isMatch(binary)
        ? Stream.of(binary)
        : Stream.concat(matchesIn(binary.left()), matchesIn(binary.right()));
  }

  private Term bm25(Binary match) {
    if (!(match.left() instanceof ColumnName column)
        || schema.indexes().stream()
            .noneMatch(
                index -> index.splitsWords() && index.column().equalsIgnoreCase(column.name()))) {
      throw DorisException.unsupported("MATCH_ANY on anything but a column with an index of words");
    }
    int position = Column.find(schema.columns(), column.name());
    List<List<String>> texts = rows.stream().map(row -> words(row.get(position))).toList();
    double meanLength = texts.stream().mapToInt(List::size).average().orElse(1);
    Map<String, Double> rarity = new HashMap<>();
    for (String word : words(Binder.literalText(match.right()))) {
      long having = texts.stream().filter(text -> text.contains(word)).count();
      rarity.put(word, Math.log(1 + (texts.size() - having + 0.5) / (having + 0.5)));
    }
    return new Term(
        ColumnType.of(ColumnType.Base.DOUBLE),
        row -> {
          List<String> text = words(row.get(position));
          double sum = 0;
          for (Map.Entry<String, Double> word : rarity.entrySet()) {
            int count = Collections.frequency(text, word.getKey());
            sum +=
                count == 0
                    ? 0
                    : word.getValue()
                        * count
                        * (K1 + 1)
                        / (count + K1 * (1 - B + B * text.size() / meanLength));
          }
          return sum;
        });
  }

  private static List<String> words(@Nullable Object text) {
    return WORD.matcher(text == null ? "" : text.toString().toLowerCase(Locale.ROOT))
        .results()
        .map(MatchResult::group)
        .toList();
  }
}
