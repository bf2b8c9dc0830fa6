package imgest.store;

import imgest.api.Cursor;
import imgest.api.ImgestException;
import imgest.api.MetadataColumn;
import imgest.api.StoreInfo;
import imgest.row.Column;
import imgest.row.Filter;
import imgest.row.KeyRange;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Version;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads a store's rows. Any thread may call it, and it sees what writers have flushed. Every method
 * throws {@link ImgestException} when the store cannot do what is asked.
 */
public interface RowReader extends AutoCloseable {
  /** How much of a row to read. A store may give more. */
  enum Detail {
    /** The key, and the columns of {@link #LISTED}. */
    VERSION,
    /** The key and all columns. */
    COLUMNS,
    /** All of it. */
    VECTOR
  }

  /** The columns that tell whether a row is current: its item's version, and its count of pages. */
  Schema LISTED = Version.COLUMNS.with(new Schema(List.of(Column.ITEM_PAGES)));

  /** A row that a search found, without its vector, and its cosine with the query or its BM25. */
  record Match(Row row, double score) {}

  /**
   * A search for the k nearest rows that pass a filter.
   *
   * @param vector a unit vector as wide as the store
   * @param exact whether to compare every row, and so miss nothing that an index might
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Query(float[] vector, int k, Filter filter, boolean exact) {
    public Query(float[] vector, int k) {
      this(vector, k, KeyRange.ALL, false);
    }
  }

  /** A search for the k rows that pass a filter, and whose text best matches some words. */
  record WordQuery(String words, int k, Filter filter) {}

  StoreInfo info();

  Schema schema();

  /** Says whether another reader has this very store, and not one made later in its place. */
  default boolean isSameStore(RowReader other) {
    return info().equals(other.info());
  }

  /** Returns what the store itself calls the column of the keys. */
  default String keyColumn() {
    return MetadataColumn.KEY;
  }

  /** Returns a value as the store would give it back, which may be rounded. */
  default Object asStored(Column column, Object value) {
    return value;
  }

  default long count() {
    return count(KeyRange.ALL);
  }

  /** Counts the rows that pass a filter. */
  long count(Filter filter);

  /** Reads the rows in a range of keys. They come in key order, except with {@code VERSION}. */
  default Cursor<Row> scan(KeyRange keys, Detail detail) {
    return scan(keys, KeyRange.ALL, detail);
  }

  /** The same for the rows in that range that pass a filter. */
  Cursor<Row> scan(KeyRange keys, Filter filter, Detail detail);

  /** Returns the rows with these keys, in any order. */
  List<Row> find(Collection<String> keys, Detail detail);

  /** Returns the key of one row for each of these content hashes that a row has. */
  Collection<String> keysWithHashes(Collection<String> hashes);

  /** Returns the best matches first. */
  List<Match> search(Query query);

  /** Returns one statement that gives the rows of {@link #search}, if this store speaks SQL. */
  default Optional<String> searchSql(Query query) {
    return Optional.empty();
  }

  /** Returns the columns that a search by words reads, or none if the store has no such text. */
  List<Column> wordColumns();

  /** Returns the rows that have any of the words in a {@link #wordColumns}, by falling BM25. */
  List<Match> searchWords(WordQuery query);

  /**
   * Returns the statement that gives the rows of {@link #searchWords}, if this store speaks SQL.
   */
  default Optional<String> wordsSql(WordQuery query) {
    return Optional.empty();
  }

  /** Names the user's own columns, whose values a deleted row would take with it. */
  List<String> usersColumns();

  /** Returns the values of {@link #usersColumns} as text, by key and column, without NULLs. */
  Map<String, Map<String, String>> usersValues(Collection<String> keys);

  @Override
  void close();
}
