package imgest.store.lucene;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.api.Hit;
import imgest.api.Listener;
import imgest.row.Filter;
import imgest.row.KeyRange;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Values;
import imgest.row.Vectors;
import imgest.store.RowReader.Match;
import imgest.store.RowReader.Query;
import imgest.store.WritableStore;
import imgest.testkit.TestRows;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Stores in which most rows are copies, or near copies, of a few placeholders. */
class CopiesTest {
  private static final int WIDTH = 96;

  @TempDir Path folder;
  private final Random random = new Random(13);

  /** Returns a unit vector whose cosine with the centre is about this. */
  private float[] near(float[] centre, double cosine) {
    if (cosine == 1) {
      return centre;
    }
    float[] vector = TestRows.unitVector(random.nextLong(), WIDTH);
    for (int i = 0; i < WIDTH; i++) {
      vector[i] = (float) (cosine * centre[i] + Math.sqrt(1 - cosine * cosine) * vector[i]);
    }
    return Vectors.normalised(vector);
  }

  /** As with real models, unrelated pictures have a cosine near 0.5, and placeholders more. */
  private float[] picture(double blandness) {
    return near(TestRows.unitVector(0, WIDTH), blandness);
  }

  private static Row row(String path, float[] vector) {
    return new Row(path, vector, Values.NONE);
  }

  private WritableStore store() {
    return new LuceneLocation(folder).create(TestRows.space(WIDTH), WIDTH, Schema.NONE);
  }

  @ParameterizedTest
  @CsvSource({"1, 1, 1", "3, 0.9999, 0.9999", "1, 0.99, 0.99", "3, 0.94, 0.94", "1, 0.93, 1"})
  void everyPictureIsFoundThroughMergesMovesDeletesAndFilters(
      int placeholders, double least, double most) {
    List<float[]> centres = IntStream.range(0, placeholders).mapToObj(i -> picture(0.9)).toList();
    List<Row> rows = new ArrayList<>();
    for (int i = 0; i < 12_000; i++) {
      String shelf = i % 7 == 0 ? "/few/" : "/many/";
      double cosine = least + (most - least) * random.nextDouble();
      rows.add(
          i < 1200
              ? row(shelf + "photo" + i, picture(0.7))
              : row(shelf + "copy" + i, near(centres.get(i % placeholders), cosine)));
    }
    Collections.shuffle(rows, random);
    try (WritableStore store = store()) {
      for (int from = 0; from < rows.size(); from += 1000) {
        TestRows.put(store, rows.subList(from, from + 1000));
        store.flush();
      }
      store.compact(Listener.SILENT, () -> false);
      assertFinds(store, rows, "");
      assertFinds(store, rows, "/many/");
      assertFinds(store, rows, "/few/");

      // A move writes rows in the order of their paths, so here all copies come first.
      List<Row> moved =
          TestRows.under(store, "").stream()
              .map(row -> row("/moved" + row.key(), row.vector()))
              .toList();
      TestRows.put(store, moved);
      store.delete(rows.stream().map(Row::key).toList());
      store.delete(moved.subList(0, 2000).stream().map(Row::key).toList());
      store.flush();
      assertFinds(store, moved.subList(2000, moved.size()), "");
    }
  }

  private void assertFinds(WritableStore store, List<Row> all, String prefix) {
    Filter filter = KeyRange.startingWith(prefix);
    List<Row> rows = all.stream().filter(row -> row.key().startsWith(prefix)).toList();
    List<float[]> queries = new ArrayList<>();
    int photos = 0;
    int copies = 0;
    for (Row row : rows) {
      if (row.key().contains("photo") ? photos++ % 8 == 0 : copies++ % 200 == 0) {
        Hit best = TestRows.search(store, row.vector(), 1, filter).get(0);
        assertThat(best.score()).as(row.key()).isGreaterThan(0.999_995);
        queries.add(near(row.vector(), 0.8));
      }
    }
    long found = 0;
    for (float[] query : queries.subList(queries.size() - 20, queries.size())) {
      double[] scores =
          rows.stream().mapToDouble(row -> Vectors.dot(query, row.vector())).toArray();
      double tenthBest = Arrays.stream(scores).sorted().toArray()[scores.length - 10];
      List<Hit> hits = TestRows.search(store, query, 10, filter);
      assertThat(hits)
          .extracting(Hit::path)
          .doesNotHaveDuplicates()
          .allMatch(p -> p.startsWith(prefix));
      found += hits.stream().filter(hit -> hit.score() >= tenthBest - 1e-6).count();
    }
    assertThat(found / 200.0).as("recall@10").isGreaterThanOrEqualTo(0.95);
  }

  /** With so many distinct pictures the graph is walked, and not read through. */
  @Test
  void aLargeGraphIsNotFloodedByCopiesThatCameFirst() {
    float[] placeholder = picture(0.9);
    List<Row> rows = new ArrayList<>();
    IntStream.range(0, 3000)
        .forEach(i -> rows.add(row("/copy" + i, near(placeholder, i % 2 == 0 ? 1 : 0.99))));
    rows.addAll(photos(14_000, TestRows.unitVector(0, WIDTH), 32, 0.18));
    assertFindsOnceStored(rows);
  }

  /** A text is far from every picture, which is where a walk goes astray. */
  @Test
  void aSmallStoreLosesNoHitOfAFarQuery() {
    List<Row> rows = IntStream.range(0, 7000).mapToObj(i -> row("/" + i, picture(0.5))).toList();
    try (WritableStore store = store()) {
      TestRows.put(store, rows);
      store.flush();
      for (int i = 0; i < 50; i++) {
        float[] query = picture(0);
        assertThat(store.search(new Query(query, 10)).stream().map(Match::score))
            .containsExactlyElementsOf(
                store.search(new Query(query, 10, KeyRange.ALL, true)).stream()
                    .map(Match::score)
                    .toList());
      }
    }
  }

  /** A set such as scans of one form, in which every picture is a near copy of many others. */
  @Test
  void picturesThatAreAllAlikeAreToldApart() {
    assertFindsOnceStored(photos(15_000, picture(0.9), 12, 0.05));
  }

  /** Returns pictures that differ from a centre along a few directions, as real ones do. */
  private List<Row> photos(int count, float[] centre, int directions, double spread) {
    List<Row> rows = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      float[] vector = centre.clone();
      for (int direction = 0; direction < directions; direction++) {
        vector[direction] += (float) (spread * random.nextGaussian());
      }
      rows.add(row("/photo" + i, Vectors.normalised(vector)));
    }
    return rows;
  }

  private void assertFindsOnceStored(List<Row> rows) {
    try (WritableStore store = store()) {
      TestRows.put(store, rows);
      store.flush();
      assertFinds(store, rows, "");
    }
  }

  @Test
  void aSearchForMoreHitsThanRowsReturnsEveryCopy() {
    float[] placeholder = picture(0.9);
    try (WritableStore store = store()) {
      TestRows.put(
          store,
          IntStream.range(0, 6000)
              .mapToObj(
                  i -> row("/" + i, i < 1500 ? picture(0.7) : near(placeholder, 1 - i % 2 * 0.01)))
              .toList());
      store.flush();
      assertThat(TestRows.search(store, placeholder, 10_000))
          .extracting(Hit::path)
          .hasSize(6000)
          .doesNotHaveDuplicates();
    }
  }

  /** Points on one great circle, whose cosine is that of the angle between them. */
  private static float[] at(double angle) {
    float[] vector = new float[WIDTH];
    vector[0] = (float) Math.cos(angle);
    vector[1] = (float) Math.sin(angle);
    return vector;
  }

  @ParameterizedTest
  @CsvSource({"40, 1", "40, 0.9999", "600, 0.9999"})
  void copiesDoNotSplitAGroupOfDuplicates(int copies, double cosine) {
    // The limit is an angle of 0.376. The first two crowds touch, the next two are joined only by
    // one member of each, and the last stands apart.
    List<Row> rows = new ArrayList<>();
    for (double angle : new double[] {0, 0.3, 1.2, 2.05, 3}) {
      for (int i = 0; i < copies; i++) {
        rows.add(row("/" + angle + "/" + i, near(at(angle), cosine)));
      }
    }
    rows.add(row("/bridge/a", at(1.45)));
    rows.add(row("/bridge/b", at(1.8)));
    IntStream.range(0, 50).forEach(i -> rows.add(row("/photo/" + i, picture(0.5))));
    try (WritableStore store = store()) {
      TestRows.put(store, rows);
      store.flush();
      List<NeighbourIndex.Cluster> groups;
      try (NeighbourIndex index = NeighbourIndex.ofPictures(store, KeyRange.ALL)) {
        groups = index.clusters(0.93, Listener.SILENT);
      }
      assertThat(groups)
          .extracting(group -> group.keys().size())
          .containsExactly(2 * copies + 2, 2 * copies, copies);
      assertThat(groups).allMatch(group -> group.score() >= 0.93);
    }
  }
}
