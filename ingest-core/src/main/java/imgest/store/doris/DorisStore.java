package imgest.store.doris;

import imgest.api.Cursor;
import imgest.api.DorisOptions;
import imgest.api.Hit;
import imgest.api.MetadataColumn;
import imgest.api.StoreInfo;
import imgest.api.StoredImage;
import imgest.row.Row;
import imgest.row.RowFilter;
import imgest.row.Vectors;
import imgest.store.RowChecks;
import imgest.store.VectorStore;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An open Doris table. Its connections belong to the {@link DorisLocation}. */
final class DorisStore implements VectorStore {
  private static final int LIST_PAGE_ROWS = 10_000;

  /** A page of vectors is about 25 MB as text. */
  private static final int VECTOR_PAGE_VALUES = 2 << 20;

  private final Table table;
  private final StoreInfo info;
  private final QueryPort port;
  private final TableSearch search;
  private final @Nullable TableWriter writer;
  private final DorisOptions options;

  DorisStore(Table table, int width, DorisClient client, @Nullable TableWriter writer) {
    this.table = table;
    this.port = client.sql();
    this.search = new TableSearch(table, port, client.listener);
    this.writer = writer;
    this.options = client.options;
    this.info =
        new StoreInfo(
            table.address().name(),
            table.kind(),
            width,
            table.record() == null ? null : table.record().space(),
            List.copyOf(table.metadata().keySet()));
  }

  @Override
  public StoreInfo info() {
    return info;
  }

  /** Doris would fail the whole load for any of these, or cut two long paths down to one key. */
  @Override
  public Optional<String> refusal(Row row) {
    Optional<String> refusal =
        Vectors.defect(row.vector(), info.dimension())
            .or(() -> RowChecks.tooLong("path", row.path(), Table.maxBytes(table.key())));
    for (Map.Entry<MetadataColumn, TableDescription.Column> entry : table.metadata().entrySet()) {
      refusal = refusal.or(() -> refusal(entry.getValue(), row.metadata().get(entry.getKey())));
    }
    return refusal;
  }

  private static Optional<String> refusal(TableDescription.Column column, @Nullable Object value) {
    if (value == null && !column.nullable()) {
      return Optional.of("it has no " + column.name() + ", which the table declares NOT NULL");
    }
    return value instanceof String text
        ? RowChecks.tooLong(column.name(), text, Table.maxBytes(column))
        : Optional.empty();
  }

  @Override
  public void upsert(List<Row> rows) {
    RowChecks.requireAcceptable(this, rows);
    rows.forEach(writer()::upsert);
  }

  @Override
  public void delete(Collection<String> paths) {
    paths.forEach(writer()::delete);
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
  public long count() {
    String sql = "SELECT COUNT(*)" + table.fromEmbedded();
    return port.query("count the rows of " + info.location(), sql, List.of(), row -> row.getLong(1))
        .get(0);
  }

  @Override
  public Cursor<StoredImage> list(String prefix) {
    return new KeyPages<>(port, table, prefix, table.imageColumns(), LIST_PAGE_ROWS, table::image);
  }

  @Override
  public List<StoredImage> page(String after, int limit) {
    String key = Sql.name(table.key().name());
    return port.query(
        "list " + info.location(),
        "SELECT %s%s ORDER BY %s LIMIT %s"
            .formatted(table.imageColumns(), table.fromEmbedded(key + " > ?"), key, limit),
        List.of(after),
        table::image);
  }

  @Override
  public Cursor<Row> rows(String prefix) {
    return new KeyPages<>(
        port,
        table,
        prefix,
        rowColumns(),
        Math.min(LIST_PAGE_ROWS, VECTOR_PAGE_VALUES / Math.max(1, info.dimension())),
        this::row);
  }

  private String rowColumns() {
    return table.imageColumns() + ", " + Sql.name(table.vector().name());
  }

  private Row row(ResultSet row) throws SQLException {
    StoredImage image = table.image(row);
    return new Row(
        image.path(), Sql.parseVector(row.getString(table.vector().name())), image.metadata());
  }

  @Override
  public List<StoredImage> imagesAt(Collection<String> paths) {
    return new KeyLookups(port, table).select(table.imageColumns(), paths, table::image);
  }

  @Override
  public List<Row> rowsAt(Collection<String> paths) {
    return new KeyLookups(port, table).select(rowColumns(), paths, this::row);
  }

  @Override
  public Collection<String> pathsWithHashes(Collection<String> hashes) {
    return new KeyLookups(port, table).pathsWithHashes(hashes);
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
  public Map<String, Map<String, String>> usersValuesAt(Collection<String> paths) {
    return new KeyLookups(port, table).values(usersColumns(), paths);
  }

  @Override
  public List<Hit> search(float[] query, int k, RowFilter filter) {
    return search.run(query, k, filter);
  }

  /** Returns the plain query, since whoever runs it would not know to drop deleted rows. */
  @Override
  public Optional<String> searchSql(float[] query, int k, RowFilter filter) {
    return Optional.of(TopK.plain(table, query, k, filter).printable());
  }

  @Override
  public List<Hit> searchExactly(float[] query, int k, RowFilter filter) {
    return search.exact(query, k, filter);
  }

  @Override
  public Optional<String> exactSearchSql(float[] query, int k, RowFilter filter) {
    return Optional.of(TopK.exact(table, query, k, filter).printable());
  }

  @Override
  public void close() {}

  private TableWriter writer() {
    if (writer == null) {
      throw new IllegalStateException("The store was opened for reading");
    }
    return writer;
  }
}
