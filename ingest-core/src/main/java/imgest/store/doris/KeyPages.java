package imgest.store.doris;

import imgest.row.Filter;
import imgest.row.KeyRange;
import imgest.row.Lookahead;
import imgest.row.Row;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads a key range page by page, each starting at a key: OFFSET would read all before it again.
 */
final class KeyPages extends Lookahead<Row> {
  /** Pages grow from this size, since many readers want only the first few rows. */
  private static final int FIRST_PAGE_ROWS = 1000;

  private final QueryPort port;
  private final Table table;
  private final Selection selection;
  private final Condition condition;
  private final int largestPage;
  private final @Nullable String end;
  private final Deque<Row> page = new ArrayDeque<>();
  private int pageSize;
  private @Nullable String start;
  private String comparison = ">=";

  KeyPages(
      QueryPort port,
      Table table,
      KeyRange keys,
      Filter filter,
      Selection selection,
      int largestPage) {
    this.condition = Condition.of(filter, table);
    this.port = port;
    this.table = table;
    this.selection = selection;
    this.largestPage = largestPage;
    this.pageSize = Math.min(FIRST_PAGE_ROWS, largestPage);
    this.start = keys.from();
    this.end = keys.before();
  }

  @Override
  protected @Nullable Row fetch() {
    if (page.isEmpty() && start != null) {
      readPage(start);
    }
    return page.poll();
  }

  private void readPage(String from) {
    String key = Sql.name(table.key().name());
    String range = key + " " + comparison + " ?" + (end == null ? "" : " AND " + key + " < ?");
    List<Object> values = new ArrayList<>(end == null ? List.of(from) : List.of(from, end));
    values.addAll(condition.values());
    String[] tests = ArrayUtils.addFirst(condition.tests(value -> "?"), range);
    page.addAll(
        port.query(
            "list " + table.address().name(),
            "SELECT %s%s ORDER BY %s LIMIT %s"
                .formatted(selection.sql(), table.fromEmbedded(tests), key, pageSize),
            values,
            selection::row));
    if (page.size() < pageSize) {
      start = null;
      return;
    }
    String last = page.getLast().key();
    start = last;
    pageSize = largestPage;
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
