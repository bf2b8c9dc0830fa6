package imgest.store.lucene;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import imgest.api.Hit;
import imgest.api.Listener;
import imgest.row.KeyRange;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Values;
import imgest.row.Vectors;
import imgest.store.StoreLocation;
import imgest.store.WritableStore;
import imgest.testkit.StoreContract;
import imgest.testkit.TestRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LuceneStoreTest extends StoreContract {
  @TempDir Path folder;

  @Override
  protected StoreLocation location() {
    return new LuceneLocation(folder.resolve("store"));
  }

  /** Clusters whose members vary along a few dozen directions, as embeddings do. */
  private static float[] embeddingLike(int seed, List<float[]> directions) {
    Random random = new Random(seed * 7919L);
    float[] vector = directions.get(random.nextInt(directions.size())).clone();
    for (float[] direction : directions.subList(0, 40)) {
      double share = random.nextGaussian() * 0.2;
      for (int i = 0; i < vector.length; i++) {
        vector[i] += (float) (share * direction[i]);
      }
    }
    return Vectors.normalised(vector);
  }

  @ParameterizedTest
  @CsvSource({"128, 12000", "4096, 700", "5000, 300"})
  void recallAtTenIsAtLeast95Percent(int width, int count) {
    List<float[]> directions =
        IntStream.range(0, 100).mapToObj(i -> TestRows.unitVector(i, width)).toList();
    List<Row> rows =
        IntStream.range(0, count)
            .mapToObj(i -> new Row("/" + i, embeddingLike(i, directions), Values.NONE))
            .toList();
    try (WritableStore store = location().create(TestRows.space(width), width, Schema.NONE)) {
      TestRows.put(store, rows);
      store.flush();
      long found = 0;
      for (int i = 1; i <= 50; i++) {
        float[] query = embeddingLike(-i, directions);
        double tenthBest =
            rows.stream()
                .mapToDouble(row -> Vectors.dot(query, row.vector()))
                .sorted()
                .toArray()[count - 10];
        found +=
            TestRows.search(store, query, 10).stream()
                .filter(
                    hit ->
                        Vectors.dot(
                                query, rows.get(Integer.parseInt(hit.path().substring(1))).vector())
                            >= tenthBest)
                .count();
      }
      assertThat(found / 500.0).isGreaterThanOrEqualTo(0.95);
    }
  }

  @Test
  void aSecondWriterIsRefusedAndUnflushedRowsAreNotHalfKept() {
    try (WritableStore first = location().create(TestRows.space(4), 4, Schema.NONE)) {
      TestRows.put(first, TestRows.rows(3, 4));
      assertThatThrownBy(() -> location().openForWriting(Schema.NONE))
          .hasMessageContaining("another run");
    }
    try (WritableStore second = location().openForWriting(Schema.NONE).orElseThrow()) {
      assertThat(second.count()).isZero();
    }
  }

  @Test
  void deletedRowsGiveTheirSpaceBack() throws IOException {
    List<Row> rows = TestRows.rows(3000, 16);
    try (WritableStore fresh =
            new LuceneLocation(folder.resolve("fresh"))
                .create(TestRows.space(16), 16, Schema.NONE);
        WritableStore pruned = location().create(TestRows.space(16), 16, Schema.NONE)) {
      TestRows.put(fresh, rows.subList(0, 300));
      fresh.flush();
      TestRows.put(pruned, rows);
      pruned.flush();
      pruned.delete(rows.stream().skip(300).map(Row::key).toList());
      pruned.compact(Listener.SILENT, () -> false);
    }
    assertThat(PathUtils.sizeOfDirectory(folder.resolve("store")))
        .isLessThan(2 * PathUtils.sizeOfDirectory(folder.resolve("fresh")));
  }

  @Test
  void aFilterTakesAFolderOfAnyLength() {
    String deep = "/" + "图片/".repeat(500);
    try (WritableStore store = location().create(TestRows.space(4), 4, Schema.NONE)) {
      TestRows.put(
          store, List.of(TestRows.row(deep + "a.jpg", 1, 4), TestRows.row("/b.jpg", 2, 4)));
      store.flush();
      assertThat(TestRows.search(store, TestRows.unitVector(2, 4), 10, KeyRange.startingWith(deep)))
          .extracting(Hit::path)
          .containsExactly(deep + "a.jpg");
    }
  }

  @Test
  void theUsersFilesBesideTheIndexAreLeftAlone() throws IOException {
    Path own =
        Files.writeString(
            Files.createDirectories(folder.resolve("store")).resolve("_0.si"), "mine");
    location().create(TestRows.space(4), 4, Schema.NONE).close();
    assertThat(own).hasContent("mine");
  }

  @Test
  void aNewerFormatOrALostRecordIsRefused() throws IOException {
    try (WritableStore store = location().create(TestRows.space(4), 4, Schema.NONE)) {
      TestRows.put(store, TestRows.rows(1, 4));
      store.flush();
    }
    Path record = folder.resolve("store/imgest-index/store.json");
    Files.writeString(
        record, Files.readString(record).replace("\"format\" : \"2\"", "\"format\" : \"3\""));
    assertThatThrownBy(() -> location().openForReading())
        .hasMessageContainingAll("format version is 3", "Upgrade");
    Files.delete(record);
    assertThatThrownBy(() -> location().create(TestRows.space(4), 4, Schema.NONE))
        .hasMessageContaining("store.json is gone");
  }
}
