package imgest.store.doris;

import static java.util.Objects.requireNonNull;

import imgest.api.Cursor;
import imgest.api.DorisOptions;
import imgest.api.StoreInfo;
import imgest.row.Column;
import imgest.row.Filter;
import imgest.row.KeyRange;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Vectors;
import imgest.store.RowChecks;
import imgest.store.RowReader.Detail;
import imgest.store.RowReader.Match;
import imgest.store.WritableStore;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An open Doris table. Its connections belong to the {@link DorisLocation}. */
final class DorisStore implements WritableStore {
  private static final int LIST_PAGE_ROWS = 10_000;

  /** A page of vectors is about 25 MB as text. */
  private static final int VECTOR_PAGE_VALUES = 2 << 20;

  private final Table table;
  private final Schema schema;
  private final StoreInfo info;
  private final QueryPort port;
  private final KeyLookups lookups;
  private final TableSearch search;
  private final @Nullable TableWriter writer;
  private final DorisOptions options;

  DorisStore(Table table, int width, DorisClient client, @Nullable TableWriter writer) {
    this.table = table;
    this.schema = table.schema();
    this.port = client.sql();
    this.lookups = new KeyLookups(port, table);
    this.search = new TableSearch(table, port, client.listener);
    this.writer = writer;
    this.options = client.options;
    this.info =
        new StoreInfo(
            table.address().name(),
            table.kind(),
            width,
            table.record() == null ? null : table.record().space(),
            schema.standard());
  }

  @Override
  public StoreInfo info() {
    return info;
  }

  @Override
  public Schema schema() {
    return schema;
  }

  /** Doris would fail the whole load for any of these, or cut two long keys down to one. */
  @Override
  public Optional<String> refusal(Row row) {
    Optional<String> refusal =
        Vectors.defect(row.vector(), width())
            .or(() -> RowChecks.tooLong("path", row.key(), Table.maxBytes(table.key())));
    // A table that was taken by its own key holds ids there, and no path may join them.
    if (!keyColumn().equalsIgnoreCase(options.keyColumn())
        && row.columns().byName().entrySet().stream()
            .noneMatch(
                own ->
                    own.getKey().equalsIgnoreCase(keyColumn())
                        && own.getValue().toString().equals(row.key()))) {
      return Optional.of("its key is not its %s, which is the table's key".formatted(keyColumn()));
    }
    for (Map.Entry<Column, TableDescription.TableColumn> entry : table.written().entrySet()) {
      refusal = refusal.or(() -> refusal(entry.getValue(), row.columns().get(entry.getKey())));
    }
    return refusal;
  }

  private static Optional<String> refusal(
      TableDescription.TableColumn column, @Nullable Object value) {
    if (value == null && !column.nullable()) {
      return Optional.of("it has no " + column.name() + ", which the table declares NOT NULL");
    }
    if (value instanceof Number number && !ColumnTypes.fits(number, column)) {
      return Optional.of(
          "its %s is too large for the table's %s"
              .formatted(
                  column.name(),
                  column.type().replaceFirst("int\\(.*", "int").toUpperCase(Locale.ROOT)));
    }
    return value instanceof String text
        ? RowChecks.tooLong(column.name(), text, Table.maxBytes(column))
        : Optional.empty();
  }

  @Override
  public void replace(String item, List<Row> rows) {
    RowChecks.requireAcceptable(this, item, rows);
    writer().replace(item, rows);
  }

  @Override
  public void delete(Collection<String> keys) {
    keys.forEach(writer()::delete);
  }

  @Override
  public void flush() {
    writer().flush();
  }

  @Override
  public Duration flushInterval() {
    return options.loadAge();
  }

  @Override
  public String keyColumn() {
    return table.key().name();
  }

  @Override
  public Object asStored(Column column, Object value) {
    return ColumnTypes.rounded(value, table.columnOf(column));
  }

  @Override
  public long count(Filter filter) {
    Condition condition = Condition.of(filter, table);
    String sql = "SELECT COUNT(*)" + table.fromEmbedded(condition.tests(value -> "?"));
    return port.query(
            "count the rows of " + info.location(), sql, condition.values(), row -> row.getLong(1))
        .get(0);
  }

  @Override
  public Cursor<Row> scan(KeyRange keys, Filter filter, Detail detail) {
    int vectors =
        detail == Detail.VECTOR ? VECTOR_PAGE_VALUES / Math.max(1, width()) : LIST_PAGE_ROWS;
    return new KeyPages(
        port, table, keys, filter, table.selection(detail), Math.min(LIST_PAGE_ROWS, vectors));
  }

  @Override
  public List<Row> find(Collection<String> keys, Detail detail) {
    return lookups.rows(table.selection(detail), keys);
  }

  @Override
  public Collection<String> keysWithHashes(Collection<String> hashes) {
    return lookups.keysWithHashes(hashes);
  }

  @Override
  public boolean keepsDuplicates() {
    return table.keepsDuplicates();
  }

  @Override
  public List<String> usersColumns() {
    return options.overwriteColumns() ? List.of() : table.usersColumns();
  }

  @Override
  public Map<String, Map<String, String>> usersValues(Collection<String> keys) {
    return lookups.values(usersColumns(), keys);
  }

  @Override
  public List<Match> search(Query query) {
    return query.exact()
        ? search.exact(query.vector(), query.k(), query.filter())
        : search.run(query.vector(), query.k(), query.filter());
  }

  /** Returns the plain query, since whoever runs it would not know to drop deleted rows. */
  @Override
  public Optional<String> searchSql(Query query) {
    TopK statement =
        query.exact()
            ? TopK.exact(table, query.vector(), query.k(), query.filter())
            : TopK.plain(table, query.vector(), query.k(), query.filter());
    return Optional.of(statement.printable());
  }

  @Override
  public List<Column> wordColumns() {
    return WordSearch.columns(table);
  }

  @Override
  public List<Match> searchWords(WordQuery query) {
    return new WordSearch(table, query).run(port);
  }

  @Override
  public Optional<String> wordsSql(WordQuery query) {
    return Optional.of(new WordSearch(table, query).printable());
  }

  @Override
  public void close() {}

  private TableWriter writer() {
    return requireNonNull(writer, "The store was opened for reading");
  }
}
