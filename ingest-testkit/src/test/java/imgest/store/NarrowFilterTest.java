package imgest.store;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.row.Column;
import imgest.row.Filter;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Values;
import imgest.row.Vectors;
import imgest.store.lucene.LuceneLocation;
import imgest.testkit.TestRows;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An index walk that looked for the few rows which pass would miss most of them. */
class NarrowFilterTest {
  private static final int ROWS = 100_000;
  private static final int WIDTH = 4;
  private static final Column SHOP = new Column("shop", Column.Type.LONG);

  @Test
  void aFilterThatKeepsOneRowInAThousandGivesItsTrueBestTen(@TempDir Path folder) {
    List<Row> rows =
        IntStream.range(0, ROWS)
            .mapToObj(
                i ->
                    new Row(
                        "k" + i,
                        TestRows.unitVector(i * 7919L, WIDTH),
                        new Values(Map.of(SHOP.name(), i % 1000L))))
            .toList();
    Filter oneShop = new Filter.Comparison(SHOP, Filter.Operator.EQUAL, 7L);
    float[] query = TestRows.unitVector(-1, WIDTH);

    try (WritableStore store =
        new LuceneLocation(folder)
            .create(TestRows.space(WIDTH), WIDTH, new Schema(List.of(SHOP)))) {
      TestRows.put(store, rows);
      store.flush();

      assertThat(store.search(new RowReader.Query(query, 10, oneShop, false)))
          .extracting(match -> match.row().key())
          .isEqualTo(
              IntStream.iterate(7, i -> i < ROWS, i -> i + 1000)
                  .mapToObj(rows::get)
                  .sorted(Comparator.comparingDouble(row -> -Vectors.dot(query, row.vector())))
                  .limit(10)
                  .map(Row::key)
                  .toList());
    }
  }
}
