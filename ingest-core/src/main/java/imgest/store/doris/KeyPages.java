package imgest.store.doris;

import imgest.row.Lookahead;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads a key range page by page, each starting at a key: OFFSET would read all before it again.
 */
final class KeyPages<T> extends Lookahead<T> {
  private final QueryPort port;
  private final Table table;
  private final String columns;
  private final int pageSize;
  private final QueryPort.RowReader<T> reader;
  private final @Nullable String end;
  private final Deque<Keyed<T>> page = new ArrayDeque<>();
  private @Nullable String start;
  private String comparison = ">=";

  private record Keyed<T>(String key, T row) {}

  /** The columns start with the key. */
  KeyPages(
      QueryPort port,
      Table table,
      String prefix,
      String columns,
      int pageSize,
      QueryPort.RowReader<T> reader) {
    this.port = port;
    this.table = table;
    this.columns = columns;
    this.pageSize = pageSize;
    this.reader = reader;
    this.start = prefix;
    this.end = Sql.above(prefix);
  }

  @Override
  protected @Nullable T fetch() {
    if (page.isEmpty() && start != null) {
      readPage(start);
    }
    return page.isEmpty() ? null : page.remove().row();
  }

  private void readPage(String from) {
    String key = Sql.name(table.key().name());
    String range = key + " " + comparison + " ?" + (end == null ? "" : " AND " + key + " < ?");
    page.addAll(
        port.query(
            "list " + table.address().name(),
            "SELECT %s%s ORDER BY %s LIMIT %s"
                .formatted(columns, table.fromEmbedded(range), key, pageSize),
            end == null ? List.of(from) : List.of(from, end),
            row -> new Keyed<>(row.getString(1), reader.read(row))));
    if (page.size() < pageSize) {
      start = null;
      return;
    }
    String last = page.getLast().key();
    start = last;
    // The page may end between two rows of one path, and the plan must see both to repair them.
    boolean readAgain = table.keepsDuplicates() && !page.getFirst().key().equals(last);
    comparison = readAgain ? ">=" : ">";
    if (readAgain) {
      page.removeIf(row -> row.key().equals(last));
    }
  }

  @Override
  public void close() {
    start = null;
    page.clear();
  }
}
