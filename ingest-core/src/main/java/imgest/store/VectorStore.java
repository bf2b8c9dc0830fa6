package imgest.store;

import imgest.api.Cursor;
import imgest.api.Hit;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.StoreInfo;
import imgest.api.StoredImage;
import imgest.row.Row;
import imgest.row.RowFilter;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Holds one row a path. Writes come from one thread; reads may come from any, and see what has been
 * flushed. Every method throws {@link ImgestException} when the store cannot do what is asked.
 */
public interface VectorStore extends AutoCloseable {
  StoreInfo info();

  /** Returns why this row cannot be stored, or nothing if it can. */
  Optional<String> refusal(Row row);

  /**
   * Buffers the rows, each to replace any with its path; the last row for a path wins.
   *
   * @throws IllegalArgumentException if a row has a {@link #refusal}; none was taken
   */
  void upsert(List<Row> rows);

  /** Buffers the removal of these paths. Paths without a row are ignored. */
  void delete(Collection<String> paths);

  /** Returns once everything buffered is durable. */
  void flush();

  /**
   * Gives back the space of deleted rows, and brings old rows up to today's format. A writer calls
   * it when its work is done. It returns soon after it is told to stop, and a later call goes on.
   */
  default void compact(Listener listener, BooleanSupplier stop) {}

  /** Returns how long a writer should let rows wait for a flush. */
  Duration flushInterval();

  long count();

  /** Lists the rows whose path starts with the prefix, in UTF-8 byte order, reading no vector. */
  Cursor<StoredImage> list(String prefix);

  /** Returns up to so many rows whose path comes after this one, in order, reading no vector. */
  List<StoredImage> page(String after, int limit);

  /** Tells this store from one made later in its place, if an open one would not follow that. */
  default String identity() {
    return "";
  }

  /** As {@link #list}, in any order, with at least the size and time of their metadata. */
  default void forEachStamp(String prefix, Consumer<StoredImage> action) {
    try (Cursor<StoredImage> rows = list(prefix)) {
      rows.forEach(action);
    }
  }

  /** As {@link #list}, with vectors. */
  Cursor<Row> rows(String prefix);

  /** Returns the rows with these paths, in any order, reading no vector. */
  List<StoredImage> imagesAt(Collection<String> paths);

  /** As {@link #imagesAt}, with vectors. */
  List<Row> rowsAt(Collection<String> paths);

  /** Returns one path for each of these content hashes that a row has. */
  Collection<String> pathsWithHashes(Collection<String> hashes);

  /** Says whether two writers at once can leave a path with several rows. */
  default boolean keepsDuplicates() {
    return false;
  }

  /** Names the user's own columns, which {@link #rowsAt} leaves out, unless they may be lost. */
  default List<String> usersColumns() {
    return List.of();
  }

  /** Returns the values of {@link #usersColumns} as text, by path and column, without NULLs. */
  default Map<String, Map<String, String>> usersValuesAt(Collection<String> paths) {
    return Map.of();
  }

  /** Returns up to k rows, most alike first, for a unit vector as wide as the store. */
  List<Hit> search(float[] query, int k, RowFilter filter);

  default List<Hit> search(float[] query, int k) {
    return search(query, k, RowFilter.ALL);
  }

  /** Returns one query that gives the rows of {@link #search}, if this store speaks SQL. */
  Optional<String> searchSql(float[] query, int k, RowFilter filter);

  /** As {@link #search}, by comparing each row. A store with an approximate index overrides it. */
  default List<Hit> searchExactly(float[] query, int k, RowFilter filter) {
    return search(query, k, filter);
  }

  /** As {@link #searchSql}, for {@link #searchExactly}. */
  default Optional<String> exactSearchSql(float[] query, int k, RowFilter filter) {
    return searchSql(query, k, filter);
  }

  /** Releases the store. What has not been flushed may be dropped. */
  @Override
  void close();
}
