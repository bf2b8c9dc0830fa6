package imgest.dataset.where;

import imgest.api.MetadataColumn;
import imgest.dataset.where.Tokens.Kind;
import imgest.dataset.where.Tokens.Token;
import imgest.io.NearestName;
import imgest.io.TimeSpelling;
import imgest.row.Column;
import imgest.row.Filter;
import imgest.row.Schema;
import imgest.source.PathMap;
import imgest.store.RowReader;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * What a name in a condition stands for.
 *
 * @param name as the user wrote it
 * @param columns a row's value is that of the first of these in which it has one
 * @param stored turns a text of the condition into the store's, which differs for a mapped path
 */
record Operand(String name, List<Column> columns, UnaryOperator<String> stored) {
  private static final int MAX_NAMES_SHOWN = 40;

  /** Finds a column of the store, or else one of the names that a hit's key and path have. */
  static Operand named(String name, RowReader store, PathMap paths) {
    Schema schema = store.schema();
    Optional<Column> column = schema.column(name);
    if (column.isPresent()) {
      return new Operand(name, List.of(column.get()), UnaryOperator.identity());
    }
    if (store.usersColumns().stream().anyMatch(name::equalsIgnoreCase)) {
      throw Tokens.refusal(
          "imgest cannot compare the type of %s. Use a column of texts, numbers, dates or booleans"
              .formatted(name));
    }
    List<String> ofKey = List.of(store.keyColumn(), MetadataColumn.KEY, "key", "id", "path");
    if (name.equalsIgnoreCase("path") && schema.columns().contains(Column.ITEM_PATH)) {
      return new Operand(name, List.of(Column.ITEM_PATH, Column.KEY), paths::toStored);
    }
    if (ofKey.stream().anyMatch(name::equalsIgnoreCase)) {
      return new Operand(name, List.of(Column.KEY), paths::toStored);
    }
    List<String> valid =
        Stream.of(schema.without(Schema.OWN).names(), ofKey, schema.names())
            .flatMap(List::stream)
            .distinct()
            .toList();
    throw Tokens.refusal(
        "there is no column %.60s. Did you mean %s? The columns are %s"
            .formatted(
                name,
                NearestName.to(name, valid),
                String.join(", ", valid.stream().limit(MAX_NAMES_SHOWN).toList())));
  }

  Column.Type type() {
    return columns.get(0).type();
  }

  /** Applies a test of one column to this operand. */
  Filter tested(Function<Column, Filter> test) {
    Column first = columns.get(0);
    if (columns.size() == 1) {
      return test.apply(first);
    }
    return Filter.anyOf(
        List.of(
            Filter.allOf(List.of(new Filter.Absence(first, false), test.apply(first))),
            Filter.allOf(List.of(new Filter.Absence(first, true), test.apply(columns.get(1))))));
  }

  /** Reads a value that this operand is compared with. */
  Object value(Token token) {
    String text = token.text();
    if (token.is("NULL")) {
      throw Tokens.refusal("nothing equals NULL. Write %s IS NULL, or IS NOT NULL".formatted(name));
    }
    if (type() == Column.Type.STRING
        && (token.kind() == Kind.WORD || token.kind() == Kind.NUMBER)) {
      throw Tokens.refusal(
          "%s holds text. Put its value in single quotes: '%.60s'".formatted(name, text));
    }
    Optional<?> value =
        switch (type()) {
          case STRING -> Optional.of(stored.apply(text));
          case LONG, INT, DECIMAL -> number(text).map(Operand::exact);
          case DOUBLE -> number(text).map(BigDecimal::doubleValue);
          case BOOLEAN ->
              Optional.of(text.matches("(?i)true|1"))
                  .filter(truth -> truth || text.matches("(?i)false|0"));
          case DATE -> TimeSpelling.YEAR_FIRST.read(text).filter(LocalDate.class::isInstance);
          case DATETIME ->
              TimeSpelling.YEAR_FIRST
                  .read(text)
                  .map(time -> time instanceof LocalDate date ? date.atStartOfDay() : time);
        };
    return value.orElseThrow(
        () ->
            Tokens.refusal(
                "%s cannot be compared with %.60s. Give %s%s"
                    .formatted(
                        name,
                        text,
                        type().isNumber() ? Column.Type.DOUBLE.inWords : type().inWords,
                        type().isNumber() || type() == Column.Type.BOOLEAN ? "" : ", in quotes")));
  }

  private static Optional<BigDecimal> number(String text) {
    return text.matches("[-+]?(\\d{1,38}(\\.\\d{0,38})?|\\.\\d{1,38})([eE][-+]?\\d\\d?)?")
        ? Optional.of(Column.decimal(new BigDecimal(text)))
        : Optional.empty();
  }

  private static Number exact(BigDecimal number) {
    return number.scale() == 0 && number.unscaledValue().bitLength() < Long.SIZE
        ? Long.valueOf(number.longValue())
        : number;
  }
}
