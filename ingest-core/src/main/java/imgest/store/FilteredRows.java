package imgest.store;

import imgest.api.Cursor;
import imgest.api.StoreInfo;
import imgest.row.Column;
import imgest.row.Filter;
import imgest.row.KeyRange;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.store.RowReader.Detail;
import imgest.store.RowReader.Match;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** The rows of a store that pass a filter, as a store of their own. Closing it closes nothing. */
public record FilteredRows(RowReader store, Filter filter) implements RowReader {
  /** Returns the store itself if the filter lets every row through. */
  public static RowReader of(RowReader store, Filter filter) {
    return filter.equals(KeyRange.ALL) ? store : new FilteredRows(store, filter);
  }

  private Filter and(Filter more) {
    return Filter.allOf(List.of(filter, more));
  }

  @Override
  public StoreInfo info() {
    return store.info();
  }

  @Override
  public Schema schema() {
    return store.schema();
  }

  @Override
  public long count(Filter more) {
    return store.count(and(more));
  }

  @Override
  public Cursor<Row> scan(KeyRange keys, Filter more, Detail detail) {
    return store.scan(keys, and(more), detail);
  }

  @Override
  public List<Row> find(Collection<String> keys, Detail detail) {
    return store.find(keys, detail == Detail.VECTOR ? detail : Detail.COLUMNS).stream()
        .filter(filter::passes)
        .toList();
  }

  @Override
  public Collection<String> keysWithHashes(Collection<String> hashes) {
    return find(store.keysWithHashes(hashes), Detail.COLUMNS).stream().map(Row::key).toList();
  }

  @Override
  public List<Match> search(Query query) {
    return store.search(new Query(query.vector(), query.k(), and(query.filter()), query.exact()));
  }

  @Override
  public List<Column> wordColumns() {
    return store.wordColumns();
  }

  @Override
  public List<Match> searchWords(WordQuery query) {
    return store.searchWords(new WordQuery(query.words(), query.k(), and(query.filter())));
  }

  @Override
  public List<String> usersColumns() {
    return store.usersColumns();
  }

  @Override
  public Map<String, Map<String, String>> usersValues(Collection<String> keys) {
    return store.usersValues(keys);
  }

  @Override
  public void close() {}
}
