package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import imgest.Imgest;
import imgest.api.Hit;
import imgest.api.RunOptions;
import imgest.api.RunReport;
import imgest.api.RunReport.Count;
import imgest.api.StoredRow;
import imgest.api.SuppliedItem;
import imgest.api.TransferOptions;
import imgest.testkit.TestRows;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The Java API's own items, rows with their vectors, and searches by a stored key. */
class SuppliedItemsTest extends EveryStoreTestBase {
  private final AtomicInteger reads = new AtomicInteger();

  private Imgest open() {
    return Imgest.builder().environment(environment).store(store.name()).model(TEXT_MODEL).open();
  }

  private SuppliedItem item(String key, String version, String picture) {
    return new SuppliedItem(
        key,
        version,
        () -> {
          reads.incrementAndGet();
          return Files.newInputStream(images.resolve(picture));
        });
  }

  /** The two-column table has no room for a column. */
  private SuppliedItem priced(SuppliedItem item, Double price) {
    return kind == Stores.REFERENCE_TABLE ? item : item.column("price", price).column("名称", "鞋");
  }

  @Test
  void onlyItemsWithANewVersionAreReadAgain() {
    try (Imgest index = open()) {
      RunReport first =
          index.ingestItems(
              List.of(
                  priced(item("007", "v1", "house.png"), 9.5),
                  priced(item("008", "v1", "house.png"), 3.0),
                  item("009", "v1", "blue-square.png"),
                  item("010", "v1", "absent.png")),
              new RunOptions());
      assertThat(first.counts()).containsEntry(Count.EMBEDDED, 2L).containsEntry(Count.REUSED, 1L);
      assertThat(first.failures())
          .containsExactly(new RunReport.Failure("010", "no such file or folder"));

      reads.set(0);
      RunReport second =
          index.ingestItems(
              List.of(
                  priced(item("007", "v1", "house.png"), 9.5),
                  priced(item("008", "v2", "blue-square.png"), 4.0)),
              new RunOptions());
      assertThat(second.counts())
          .containsEntry(Count.UNCHANGED, 1L)
          .containsEntry(Count.REUSED, 1L);
      assertThat(reads).hasValue(1);

      List<StoredRow> rows = TestRows.drain(index.rows());
      assertThat(rows).extracting(StoredRow::key).containsExactly("007", "008", "009");
      assertThat(rows.get(1).vector()).containsExactly(rows.get(2).vector(), within(1e-6f));
      if (kind != Stores.REFERENCE_TABLE) {
        assertThat(rows)
            .extracting(row -> row.columns().get("price"))
            .containsExactly(9.5, 4.0, null);
        assertThat(
                imgest("search", "--like", "007", "--json")
                    .exits(0)
                    .json("hit")
                    .get(0)
                    .get("columns")
                    .get("名称")
                    .asText())
            .isEqualTo("鞋");
      }
      assertThat(index.searchLike("008", 2))
          .extracting(Hit::path)
          .containsExactlyInAnyOrder("008", "009");
      assertThat(index.removeItem("008", false)).isOne();
      assertThat(imgest("remove", "009", "--overwrite-columns").exits(0).out())
          .contains("removed: 1");
      assertThatThrownBy(() -> index.searchLike("008", 2))
          .hasMessageContaining("no row has that key");
    }
  }

  @Test
  void aColumnIsSetClearedOrKeptWhateverElseIsInTheCall() {
    assumeTrue(
        kind == Stores.EMBEDDED || kind == Stores.APACHE, "other tables cannot keep a column");
    Function<Imgest, List<Object>> sales =
        index ->
            TestRows.drain(index.rows()).stream().map(row -> row.columns().get("sale")).toList();
    try (Imgest index = open();
        Imgest copy =
            Imgest.builder()
                .environment(environment)
                .store(home.resolve("copy").toString())
                .open()) {
      index.ingestItems(
          Stream.of("a", "b", "c")
              .map(key -> item(key, "1", "house.png").column("sale", 0.5))
              .toList(),
          new RunOptions());
      index.copyTo(copy, new TransferOptions());

      index.ingestItems(
          List.of(item("a", "2", "house.png").column("sale", null)), new RunOptions());
      index.ingestItems(
          List.of(item("b", "2", "house.png"), item("c", "2", "house.png").column("SALE", 1)),
          new RunOptions());
      assertThat(sales.apply(index)).containsExactly(null, 0.5, 1.0);

      assertThat(index.copyTo(copy, new TransferOptions().replace(true)).replaced()).isEqualTo(3);
      assertThat(sales.apply(copy)).containsExactly(null, 0.5, 1.0);
    }
  }

  @Test
  void anErrorNamesTheMethodAndNotTheFlag() {
    try (Imgest index =
        Imgest.builder()
            .environment(environment)
            .store(store.name())
            .model(TEXT_MODEL)
            .dimension(3)
            .open()) {
      assertThatThrownBy(() -> index.run(images))
          .hasMessageContaining("dimension() 3")
          .hasMessageNotContaining("--");
    }
  }

  @Test
  void itemsThatWouldLoseSomethingAreRefusedBeforeAnyIsWritten() {
    SuppliedItem house = item("a", "1", "house.png");
    Map<String, List<SuppliedItem>> wrong =
        Map.of(
            "two items with the key a", List.of(house, house),
            "imgest fills that one", List.of(item("a", "1", "house.png").column("Embedding", 1)),
            "one spelling and one type",
                List.of(
                    item("a", "1", "house.png").column("n", 1),
                    item("b", "1", "house.png").column("n", "1")));
    try (Imgest index = open()) {
      wrong.forEach(
          (words, items) ->
              assertThatThrownBy(() -> index.ingestItems(items, new RunOptions()))
                  .hasMessageContaining(words));
      assertThatThrownBy(() -> index.ingestItems(List.of(house), new RunOptions().prune(true)))
          .hasMessageContaining("removeItem");
    }
    assertThat(reads).hasValue(0);
  }

  @Test
  void carriedValuesOutliveARunOverTheSameFileAndAMove() throws IOException {
    Path house = images.resolve("house.png");
    try (Imgest index = open()) {
      index.ingestItems(
          List.of(priced(item(house.toString(), "1", "house.png"), 9.5)), new RunOptions());
    }
    // A table that keeps duplicates cannot keep them, and says so.
    if (kind == Stores.APACHE_4_0) {
      ingest().exits(1).says("price", "--overwrite-columns");
    } else {
      ingest().exits(0).counts("scanned=12 embedded=11 reused=1");
      run().exits(0).counts("scanned=12 unchanged=12");
    }
    imgest("move", house, home.resolve("home.png")).exits(0);
    imgest("export", home.resolve("rows.csv")).exits(0);
    assertThat(Files.readAllLines(home.resolve("rows.csv")).get(1))
        .startsWith(home.resolve("home.png").toString())
        .endsWith(kind == Stores.REFERENCE_TABLE ? "]\"" : ",9.5,鞋");
  }
}
