package imgest.cluster;

import imgest.api.Cursor;
import imgest.api.Hit;
import imgest.api.MetadataColumn;
import imgest.api.StoreInfo;
import imgest.api.StoredImage;
import imgest.api.VectorSpace;
import imgest.row.Lookahead;
import imgest.row.Row;
import imgest.row.RowFilter;
import imgest.row.Vectors;
import imgest.store.StoreLocation;
import imgest.store.StoreRecord;
import imgest.store.VectorStore;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Stands for a table that the pipeline does not write itself: it has a width and a model, and no
 * rows.
 */
class Elsewhere implements StoreLocation {
  private final String name;
  private @Nullable StoreRecord record;

  /** Without a record, there is no table yet. */
  Elsewhere(String name, @Nullable StoreRecord record) {
    this.name = name;
    this.record = record;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Optional<VectorStore> open(Access access) {
    return Optional.ofNullable(record)
        .map(
            known ->
                new NoRows(
                    new StoreInfo(name, "", known.dimension(), known.space(), MetadataColumn.ALL)));
  }

  @Override
  public VectorStore create(VectorSpace space, int dimension) {
    record = new StoreRecord(dimension, space);
    return open(Access.WRITE).orElseThrow();
  }

  private record NoRows(StoreInfo info) implements VectorStore {
    @Override
    public Optional<String> refusal(Row row) {
      return Vectors.defect(row.vector(), info.dimension());
    }

    @Override
    public void upsert(List<Row> rows) {}

    @Override
    public void delete(Collection<String> paths) {}

    @Override
    public void flush() {}

    @Override
    public Duration flushInterval() {
      return Duration.ofSeconds(1);
    }

    @Override
    public long count() {
      return 0;
    }

    @Override
    public Cursor<StoredImage> list(String prefix) {
      return none();
    }

    @Override
    public List<StoredImage> page(String after, int limit) {
      return List.of();
    }

    @Override
    public Cursor<Row> rows(String prefix) {
      return none();
    }

    private static <T> Cursor<T> none() {
      return new Lookahead<>() {
        @Override
        protected @Nullable T fetch() {
          return null;
        }

        @Override
        public void close() {}
      };
    }

    @Override
    public List<StoredImage> imagesAt(Collection<String> paths) {
      return List.of();
    }

    @Override
    public List<Row> rowsAt(Collection<String> paths) {
      return List.of();
    }

    @Override
    public Collection<String> pathsWithHashes(Collection<String> hashes) {
      return List.of();
    }

    @Override
    public List<Hit> search(float[] query, int k, RowFilter filter) {
      return List.of();
    }

    @Override
    public Optional<String> searchSql(float[] query, int k, RowFilter filter) {
      return Optional.empty();
    }

    @Override
    public void close() {}
  }
}
