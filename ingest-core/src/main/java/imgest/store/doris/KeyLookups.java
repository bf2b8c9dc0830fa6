package imgest.store.doris;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import imgest.api.MetadataColumn;
import imgest.row.Column;
import imgest.row.Keys;
import imgest.row.Row;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads and deletes rows by a list of keys or hashes. */
record KeyLookups(QueryPort port, Table table) {
  /** Doris's limit on the IN list of a DELETE. */
  private static final int MAX_IN_LIST = 1024;

  private static final int HASH_PAGE = 1000;

  List<Row> rows(Selection selection, Collection<String> keys) {
    return select(selection.sql(), keys, selection::row);
  }

  private <T> List<T> select(
      String columns, Collection<String> paths, QueryPort.RowReader<T> reader) {
    return select(columns, table::fromEmbedded, paths, reader);
  }

  /** Returns the values of these columns as text, by path and column, without NULLs. */
  Map<String, Map<String, String>> values(List<String> columns, Collection<String> paths) {
    Map<String, Map<String, String>> all = new HashMap<>();
    select(
            Sql.names(Stream.concat(Stream.of(table.key().name()), columns.stream())),
            paths,
            row -> Map.entry(row.getString(1), values(columns, row)))
        .forEach(found -> all.put(found.getKey(), found.getValue()));
    return all;
  }

  private static Map<String, String> values(List<String> columns, ResultSet row)
      throws SQLException {
    Map<String, String> values = new HashMap<>();
    for (String column : columns) {
      String value = row.getString(column);
      if (value != null) {
        values.put(column, value);
      }
    }
    return values;
  }

  /** Returns a key for each row that has one of these. A row without a vector counts too. */
  List<String> existing(Collection<String> keys) {
    return select(Sql.name(table.key().name()), table::from, keys, row -> row.getString(1));
  }

  /** The same for the parts of an item. */
  List<String> partKeys(String item) {
    Condition parts = Condition.of(Keys.partsOf(item), table);
    String sql =
        "SELECT "
            + Sql.name(table.key().name())
            + table.from(parts.tests(value -> "?"))
            + Sql.ALL_ROWS;
    return port
        .query("read " + table.address().name(), sql, parts.values(), row -> row.getString(1))
        .stream()
        .filter(key -> Keys.itemOf(key).equals(item))
        .toList();
  }

  /** Deletes an item's parts in one statement, so that a crash leaves all or none. */
  void deleteParts(String item) {
    Condition parts = Condition.of(Keys.partsOf(item), table);
    port.execute(
        "delete from " + table.address().name(),
        "DELETE" + table.from(parts.tests(value -> "?")),
        parts.values());
  }

  private <T> List<T> select(
      String columns,
      UnaryOperator<String> from,
      Collection<String> paths,
      QueryPort.RowReader<T> reader) {
    List<T> rows = new ArrayList<>();
    for (List<String> part : inLists(paths)) {
      rows.addAll(
          port.query(
              "read " + table.address().name(),
              "SELECT " + columns + from.apply(in(table.key().name(), part)) + Sql.ALL_ROWS,
              part,
              reader));
    }
    return rows;
  }

  /** Each DELETE slows every read until compaction, so only keys known to exist come here. */
  void delete(Collection<String> paths) {
    for (List<String> part : inLists(paths)) {
      port.execute(
          "delete from " + table.address().name(),
          "DELETE" + table.from(in(table.key().name(), part)),
          part);
    }
  }

  /** Asks in pages, since one hash may have a million rows. */
  Collection<String> keysWithHashes(Collection<String> hashes) {
    TableDescription.TableColumn column =
        table.written().get(Column.of(MetadataColumn.CONTENT_HASH));
    Map<String, String> paths = new HashMap<>();
    for (List<String> part : column == null ? List.<List<String>>of() : inLists(hashes)) {
      String name = requireNonNull(column).name();
      for (List<String> left = part; !left.isEmpty(); ) {
        List<Map.Entry<String, String>> page =
            port.query(
                "read " + table.address().name(),
                "SELECT "
                    + Sql.names(Stream.of(name, table.key().name()))
                    + table.fromEmbedded(in(name, left))
                    + " LIMIT "
                    + HASH_PAGE,
                left,
                row -> Map.entry(row.getString(1), requireNonNullElse(row.getString(2), "")));
        page.forEach(found -> paths.putIfAbsent(found.getKey(), found.getValue()));
        left =
            page.size() < HASH_PAGE
                ? List.of()
                : left.stream().filter(hash -> !paths.containsKey(hash)).toList();
      }
    }
    return paths.values();
  }

  private static String in(String column, List<String> values) {
    return "%s IN (%s)".formatted(Sql.name(column), Sql.placeholders(values.size()));
  }

  private static List<List<String>> inLists(Collection<String> values) {
    List<String> all = List.copyOf(values);
    return IntStream.iterate(0, from -> from < all.size(), from -> from + MAX_IN_LIST)
        .mapToObj(from -> all.subList(from, Math.min(all.size(), from + MAX_IN_LIST)))
        .toList();
  }
}
