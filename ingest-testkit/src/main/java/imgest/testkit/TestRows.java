package imgest.testkit;

import imgest.api.Cursor;
import imgest.api.Hit;
import imgest.api.Metadata;
import imgest.api.VectorSpace;
import imgest.row.Filter;
import imgest.row.KeyRange;
import imgest.row.Row;
import imgest.row.Values;
import imgest.row.Vectors;
import imgest.store.RowReader;
import imgest.store.RowSink;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Seeded rows and vectors. */
public final class TestRows {
  /** Paths that would break a query, a header or a CSV body that took them for syntax. */
  public static final List<String> AWKWARD_PATHS =
      List.of(
          "/p/it's \"quoted\".jpg",
          "/p/back\\slash\\",
          "/p/\\N",
          "/p/tab\tand\nnew\r\nline.jpg",
          "/p/100%_done?.jpg",
          "/p/'); DROP TABLE `t`; -- .jpg",
          "/p/\r\nlabel: injected.jpg",
          "/p/图片/猫 😀.png",
          "/p/ＡＢ.png",
          "/p/ space ",
          "/p/Case.jpg",
          "/p/case.jpg");

  private TestRows() {}

  public static VectorSpace space(int dimension) {
    return new VectorSpace("/models/it's a \"测试\" (1)", "sha256:abc", "1-test", "", dimension);
  }

  public static float[] unitVector(long seed, int dimension) {
    Random random = new Random(seed * 0x9E3779B97F4A7C15L);
    float[] vector = new float[dimension];
    for (int i = 0; i < dimension; i++) {
      vector[i] = (float) random.nextGaussian();
    }
    return Vectors.normalised(vector);
  }

  /** Returns a row with every column set, whose values follow from the seed. */
  public static Row row(String path, int seed, int dimension) {
    Metadata metadata =
        new Metadata(
            5_000_000_000L + seed,
            1_700_000_000_123L,
            "sha256:" + seed,
            640,
            427,
            "jpeg",
            seed % 2 == 0 ? LocalDateTime.of(2024, 5, 17, 23, 30, 0) : null,
            "test");
    return new Row(path, unitVector(seed, dimension), Values.of(metadata));
  }

  /** Returns rows for {@code /p/0.jpg} and on, each seeded with its number. */
  public static List<Row> rows(int count, int dimension) {
    return IntStream.range(0, count).mapToObj(i -> row("/p/" + i + ".jpg", i, dimension)).toList();
  }

  /** Writes rows that each stand for a whole item. */
  public static void put(RowSink store, List<Row> rows) {
    rows.forEach(row -> store.replace(row.key(), List.of(row)));
  }

  /** Reads the rows whose key has this prefix. */
  public static List<Row> under(RowReader store, String prefix) {
    return drain(store.scan(KeyRange.startingWith(prefix), RowReader.Detail.VECTOR));
  }

  public static List<Hit> search(RowReader store, float[] query, int k) {
    return search(store, query, k, KeyRange.ALL);
  }

  /** Searches, and gives each match as a hit whose path is its key. */
  public static List<Hit> search(RowReader store, float[] query, int k, Filter filter) {
    return store.search(new RowReader.Query(query, k, filter, false)).stream()
        .map(
            match ->
                new Hit(
                    match.row().key(),
                    match.score(),
                    match.row().metadata(),
                    match.row().key(),
                    match.row().columns().users(),
                    match.row().part(),
                    null,
                    null))
        .toList();
  }

  /** Reads the cursor to its end, and closes it. */
  public static <T> List<T> drain(Cursor<T> cursor) {
    try (cursor) {
      List<T> items = new ArrayList<>();
      cursor.forEach(items::add);
      return items;
    }
  }
}
