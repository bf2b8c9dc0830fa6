package imgest.testkit;

import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Values;
import imgest.row.Vectors;
import imgest.store.WritableStore;
import imgest.store.lucene.LuceneLocation;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Measures the embedded store's index on made-up vectors. Takes a new store's folder, the number of
 * rows, the share of them that are copies of three placeholders, and a copy's cosine to its
 * placeholder.
 */
public final class IndexBenchmark {
  private static final int WIDTH = 768;
  private static final int QUERIES = 200;

  private final Random random = new Random(1);
  private final List<float[]> directions =
      IntStream.range(0, 1000).mapToObj(i -> TestRows.unitVector(i, WIDTH)).toList();

  private IndexBenchmark() {}

  public static void main(String[] arguments) {
    new IndexBenchmark()
        .run(
            Path.of(arguments[0]),
            Integer.parseInt(arguments[1]),
            Double.parseDouble(arguments[2]),
            Double.parseDouble(arguments[3]));
  }

  private void run(Path folder, int count, double share, double cosine) {
    List<float[]> placeholders = List.of(picture(), picture(), picture());
    List<float[]> rows =
        IntStream.range(0, count)
            .mapToObj(
                i ->
                    random.nextDouble() < share ? copy(placeholders.get(i % 3), cosine) : picture())
            .toList();
    try (WritableStore store =
        new LuceneLocation(folder).create(TestRows.space(WIDTH), WIDTH, Schema.NONE)) {
      long start = System.nanoTime();
      for (int i = 0; i < count; i++) {
        TestRows.put(store, List.of(new Row("/" + i, rows.get(i), Values.NONE)));
      }
      store.flush();
      double seconds = (System.nanoTime() - start) / 1e9;
      long found = 0;
      long foundItself = 0;
      long searching = 0;
      for (int i = 0; i < QUERIES; i++) {
        float[] query = picture();
        double tenth =
            rows.stream()
                .mapToDouble(row -> Vectors.dot(query, row))
                .sorted()
                .toArray()[count - 10];
        start = System.nanoTime();
        found +=
            TestRows.search(store, query, 10).stream()
                .filter(hit -> hit.score() > tenth - 1e-6)
                .count();
        searching += System.nanoTime() - start;
        foundItself +=
            TestRows.search(store, rows.get(random.nextInt(count)), 1).get(0).score() > 0.99999
                ? 1
                : 0;
      }
      System.out.printf(
          "%.0f rows/s, %.1f ms a search, recall@10 %.3f, %d of %d find themselves%n",
          count / seconds, searching / 1e6 / QUERIES, found / 10.0 / QUERIES, foundItself, QUERIES);
    }
  }

  /** Returns a vector that has, like a photo's, a part common to all, a subject, and details. */
  private float[] picture() {
    float[] vector = directions.get(0).clone();
    add(vector, directions.get(100 + random.nextInt(900)), 0.6);
    for (int detail = 1; detail <= 48; detail++) {
      add(vector, directions.get(detail), random.nextGaussian() * 0.3 / Math.sqrt(detail));
    }
    return Vectors.normalised(vector);
  }

  private float[] copy(float[] original, double cosine) {
    float[] vector = original.clone();
    add(vector, TestRows.unitVector(random.nextLong(), WIDTH), Math.tan(Math.acos(cosine)));
    return Vectors.normalised(vector);
  }

  private static void add(float[] sum, float[] direction, double share) {
    for (int i = 0; i < WIDTH; i++) {
      sum[i] += (float) (share * direction[i]);
    }
  }
}
