package imgest.testkit;

import static imgest.testkit.TestRows.drain;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import imgest.api.Hit;
import imgest.api.Metadata;
import imgest.api.MetadataColumn;
import imgest.row.Column;
import imgest.row.Filter;
import imgest.row.KeyRange;
import imgest.row.Keys;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Values;
import imgest.row.Vectors;
import imgest.row.Version;
import imgest.store.ItemRows;
import imgest.store.RowReader;
import imgest.store.RowReader.Detail;
import imgest.store.StoreLocation;
import imgest.store.WritableStore;
import java.time.LocalDateTime;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The promises of {@link RowReader}, as tests. A store supplies only {@link #location}. */
public abstract class StoreContract {
  private static final int MODEL_WIDTH = 24;
  private static final int WIDTH = 4096;

  private final Deque<AutoCloseable> opened = new ArrayDeque<>();

  /** Returns a new handle on this test's storage, which starts without rows. */
  protected abstract StoreLocation location();

  /** Whether the table is there already, with two columns and no record of its model. */
  protected boolean isReferenceTable() {
    return false;
  }

  @AfterEach
  protected void closeAll() throws Exception {
    while (!opened.isEmpty()) {
      opened.pop().close();
    }
  }

  private <T extends AutoCloseable> T kept(T resource) {
    opened.push(resource);
    return resource;
  }

  private WritableStore create() {
    return kept(kept(location()).create(TestRows.space(MODEL_WIDTH), WIDTH, Schema.NONE));
  }

  private RowReader reader() {
    return kept(kept(location()).openForReading().orElseThrow());
  }

  private WritableStore writer(Schema carried) {
    return kept(kept(location()).openForWriting(carried).orElseThrow());
  }

  private static Row row(String path, int seed) {
    return TestRows.row(path, seed, MODEL_WIDTH).paddedTo(WIDTH);
  }

  private WritableStore filled(List<String> paths) {
    WritableStore store = create();
    TestRows.put(
        store, IntStream.range(0, paths.size()).mapToObj(i -> row(paths.get(i), i)).toList());
    store.flush();
    return store;
  }

  private static List<String> paths(RowReader store, String prefix) {
    return keys(store, KeyRange.startingWith(prefix));
  }

  private static List<String> keys(RowReader store, KeyRange range) {
    List<Row> listed = drain(store.scan(range, Detail.COLUMNS));
    assertThat(versions(drain(store.scan(range, Detail.VERSION))))
        .containsExactlyInAnyOrderElementsOf(versions(listed));
    return listed.stream().map(Row::key).toList();
  }

  private static List<String> versions(List<Row> rows) {
    return rows.stream().map(row -> row.key() + Version.of(row.columns())).toList();
  }

  private void assertHolds(RowReader store, Row... expected) {
    List<Row> rows = TestRows.under(store, "");
    assertThat(rows).hasSameSizeAs(expected);
    assertThat(store.count()).isEqualTo(expected.length);
    for (int i = 0; i < expected.length; i++) {
      assertThat(rows.get(i).key()).isEqualTo(expected[i].key());
      // Some Doris releases print seven digits.
      assertThat(rows.get(i).vector()).containsExactly(expected[i].vector(), within(1e-6f));
      assertThat(rows.get(i).metadata())
          .isEqualTo(isReferenceTable() ? Metadata.NONE : expected[i].metadata());
    }
  }

  @Test
  public void openingCreatesNothing() {
    assertThat(kept(location()).openForReading().isPresent()).isEqualTo(isReferenceTable());
    assertThat(kept(location()).openForWriting(Schema.NONE).isPresent())
        .isEqualTo(isReferenceTable());
  }

  @Test
  public void anEmptyStoreKnowsItsWidthAndSpace() {
    create();
    RowReader store = reader();
    assertThat(store.info().dimension()).isEqualTo(WIDTH);
    assertThat(store.info().space())
        .isEqualTo(isReferenceTable() ? null : TestRows.space(MODEL_WIDTH));
    assertThat(TestRows.search(store, row("", 1).vector(), 5)).isEmpty();
    assertHolds(store);
  }

  @Test
  public void creatingAgainKeepsTheFirstStore() throws Exception {
    filled(List.of("/a"));
    closeAll();
    WritableStore store = kept(kept(location()).create(TestRows.space(8), 8, Schema.NONE));
    assertThat(store.info().dimension()).isEqualTo(WIDTH);
    assertHolds(store, row("/a", 0));
  }

  @Test
  public void theLastRowForAPathWinsAndSurvivesReopening() throws Exception {
    filled(List.of("/a", "/b", "/c"));
    closeAll();
    WritableStore store = writer(Schema.NONE);
    for (int repeat = 0; repeat < 2; repeat++) {
      TestRows.put(store, List.of(row("/a", 7), row("/c", 8), row("/a", 9)));
      store.flush();
    }
    closeAll();
    assertHolds(reader(), row("/a", 9), row("/b", 1), row("/c", 8));
  }

  @Test
  public void deletesAndUpsertsApplyInOrder() {
    WritableStore store = filled(List.of("/a", "/b", "/c"));
    TestRows.put(store, List.of(row("/d", 3)));
    store.delete(List.of("/a", "/b", "/d", "/never-there"));
    TestRows.put(store, List.of(row("/b", 4)));
    store.flush();
    assertHolds(store, row("/b", 4), row("/c", 2));
    assertThat(TestRows.search(store, row("", 0).vector(), 10))
        .extracting(Hit::path)
        .containsExactlyInAnyOrder("/b", "/c");
  }

  @Test
  public void aReaderSeesWhatAWriterFlushesLater() {
    WritableStore writer = create();
    RowReader reader = reader();
    TestRows.put(writer, List.of(row("/a", 0)));
    writer.flush();
    assertHolds(reader, row("/a", 0));
  }

  @Test
  public void anUnsoundRowIsRefusedWithItsWholeBatch() {
    WritableStore store = create();
    float[] notANumber = row("", 1).vector();
    notANumber[3] = Float.NaN;
    Map<String, Row> unsound =
        Map.of(
            "3 values", new Row("/bad", new float[] {1, 0, 0}, Values.NONE),
            "NaN", new Row("/bad", notANumber, Values.NONE),
            "zeros", new Row("/bad", new float[WIDTH], Values.NONE),
            "bytes in UTF-8", row("/bad" + "图".repeat(11_000), 1));
    unsound.forEach(
        (reason, row) -> {
          assertThat(store.refusal(row)).get().asString().contains(reason);
          assertThatThrownBy(
                  () -> store.replace(row.key(), List.of(row(row.key() + "/#page=1", 0), row)))
              .isInstanceOf(IllegalArgumentException.class)
              .hasMessageContainingAll("/bad", reason);
        });
    store.flush();
    assertHolds(store);
  }

  @Test
  public void pathsComeBackUnchangedInByteOrder() {
    List<String> awkward = TestRows.AWKWARD_PATHS;
    WritableStore store = filled(awkward);
    TestRows.put(store, awkward.stream().map(path -> row(path, awkward.indexOf(path))).toList());
    store.flush();
    assertThat(paths(store, ""))
        .containsExactlyInAnyOrderElementsOf(awkward)
        .isSortedAccordingTo(
            Comparator.comparing(path -> path.getBytes(UTF_8), Arrays::compareUnsigned));
    for (String path : awkward) {
      assertThat(paths(store, path)).containsExactly(path);
      assertThat(TestRows.search(store, row("", awkward.indexOf(path)).vector(), 1).get(0).path())
          .isEqualTo(path);
    }
    store.delete(awkward.subList(1, awkward.size()));
    store.flush();
    assertThat(paths(store, "")).containsExactly(awkward.get(0));
  }

  @Test
  public void aRangeStartsAndEndsAtAnyKey() {
    WritableStore store = filled(TestRows.AWKWARD_PATHS);
    List<String> all = paths(store, "");
    for (int start = 0; start < all.size(); start++) {
      assertThat(keys(store, new KeyRange(all.get(start), null)))
          .isEqualTo(all.subList(start, all.size()));
      assertThat(keys(store, new KeyRange("", all.get(start)))).isEqualTo(all.subList(0, start));
    }
  }

  @Test
  public void aPrefixIsTextNotAPattern() {
    WritableStore store = filled(List.of("/a_/1", "/a_/😀", "/ab/2", "/a_0", "/a_.jpg", "/A_/3"));
    assertThat(paths(store, "/a_/")).containsExactly("/a_/1", "/a_/😀");
    assertThat(TestRows.under(store, "/ab/")).extracting(Row::key).containsExactly("/ab/2");
    assertThat(paths(store, "/z/")).isEmpty();
  }

  @Test
  public void manyRowsAreAllListedAndSearchGivesCosinesBestFirst() {
    List<String> paths = IntStream.range(0, 1100).mapToObj(i -> "/p/" + i).toList();
    WritableStore store = filled(paths);
    assertThat(TestRows.under(store, "/p/"))
        .extracting(Row::key)
        .containsExactlyElementsOf(new TreeSet<>(paths));

    float[] query = row("", 42).vector();
    List<Hit> hits = TestRows.search(store, query, 300);
    assertThat(hits)
        .hasSize(300)
        .isSortedAccordingTo(Comparator.comparingDouble(Hit::score).reversed());
    assertThat(hits.get(0).path()).isEqualTo("/p/42");
    for (Hit hit : hits) {
      Row stored = row(hit.path(), paths.indexOf(hit.path()));
      assertThat(hit.score()).isCloseTo(Vectors.cosine(query, stored.vector()), within(1e-5));
      assertThat(hit.metadata()).isEqualTo(isReferenceTable() ? Metadata.NONE : stored.metadata());
    }
  }

  @Test
  public void rowsAreFoundByPathAndByHash() {
    WritableStore store = filled(TestRows.AWKWARD_PATHS);
    List<String> wanted = List.of(TestRows.AWKWARD_PATHS.get(1), TestRows.AWKWARD_PATHS.get(5));
    List<String> asked = List.of(wanted.get(0), "/never-there", wanted.get(1));

    assertThat(store.find(asked, Detail.COLUMNS))
        .extracting(Row::key)
        .containsExactlyInAnyOrderElementsOf(wanted);
    assertThat(store.find(asked.subList(0, 2), Detail.VECTOR).get(0).vector())
        .containsExactly(row("", 1).vector(), within(1e-6f));
    assertThat(store.find(List.of(), Detail.VECTOR)).isEmpty();
    if (!isReferenceTable()) {
      assertThat(store.keysWithHashes(List.of("sha256:1", "sha256:5", "sha256:none")))
          .containsExactlyInAnyOrderElementsOf(wanted);
    }
  }

  private static Filter captured(Filter.Operator operator, LocalDateTime time) {
    return new Filter.Comparison(Column.of(MetadataColumn.CAPTURED_AT), operator, time);
  }

  private static List<Row> pages(String item, int... numbers) {
    return IntStream.of(numbers)
        .mapToObj(page -> row(Keys.of(item, "page=" + page), page))
        .toList();
  }

  @Test
  public void anItemsRowsAreReplacedAndRemovedTogether() {
    // Neighbours that sort among the item's keys, or only look like its parts.
    List<String> others = List.of("/a.pdf.png", "/a.pdf0", "/b/#1.png");
    WritableStore store = filled(others);
    store.replace("/a.pdf", pages("/a.pdf", 1, 2, 3));
    store.flush();
    store.replace("/a.pdf", pages("/a.pdf", 4, 5));
    store.replace("/a.pdf", pages("/a.pdf", 2, 10));
    store.flush();
    assertThat(paths(store, "/a.pdf/")).containsExactly("/a.pdf/#page=10", "/a.pdf/#page=2");

    ItemRows.remove(store, List.of("/a.pdf", "/a.pdf0"));
    assertThat(paths(store, "")).containsExactly("/a.pdf.png", "/b/#1.png");
  }

  @Test
  public void aWriterThatNeverFlushesLeavesWholeItemsOnly() throws Exception {
    WritableStore store = create();
    for (int item = 0; item < 12; item++) {
      store.replace("/" + item, pages("/" + item, IntStream.range(0, 97).toArray()));
    }
    closeAll();
    assertThat(ItemRows.byItem(drain(reader().scan(KeyRange.ALL, Detail.VERSION))).values())
        .allSatisfy(rows -> assertThat(rows).hasSize(97));
  }

  @Test
  public void carriedColumnsComeBackAndCanBeFiltered() throws Exception {
    Values shoe =
        new Values(
            Map.of(
                "sku",
                "it's 007",
                "price",
                9.5,
                "stock",
                5_000_000_000L,
                "sold",
                true,
                "seen",
                LocalDateTime.of(2024, 1, 2, 3, 4, 5)));
    if (isReferenceTable()) {
      assertThatThrownBy(() -> writer(shoe.schema()))
          .hasMessageContainingAll("has no column", "never alters");
      return;
    }
    WritableStore store =
        kept(kept(location()).create(TestRows.space(MODEL_WIDTH), WIDTH, shoe.schema()));
    Row plain = row("/plain", 1);
    TestRows.put(
        store, List.of(new Row("/shoe", plain.vector(), plain.columns().with(shoe)), plain));
    store.flush();
    closeAll();

    RowReader reader = reader();
    assertThat(reader.schema().carried().columns())
        .containsExactlyInAnyOrderElementsOf(shoe.schema().columns());
    assertThat(TestRows.under(reader, ""))
        .extracting(row -> row.columns().users())
        .containsExactly(Map.of(), shoe.byName());
    Filter cheap =
        new Filter.Comparison(new Column("price", Column.Type.DOUBLE), Filter.Operator.LESS, 10.0);
    Filter named =
        new Filter.Comparison(
            new Column("sku", Column.Type.STRING), Filter.Operator.EQUAL, "it's 007");
    assertThat(TestRows.search(reader, plain.vector(), 5, Filter.allOf(List.of(cheap, named))))
        .extracting(Hit::columns)
        .containsExactly(shoe.byName());
    assertThat(
            TestRows.search(
                reader,
                plain.vector(),
                5,
                Filter.anyOf(List.of(cheap, KeyRange.startingWith("/p")))))
        .hasSize(2);
  }

  @Test
  public void aFilteredSearchFindsRowsThatRankFarDown() {
    WritableStore store =
        filled(IntStream.range(0, 300).mapToObj(i -> (i < 4 ? "/a_/" : "/ab/") + i).toList());
    float[] query = row("", 99).vector();
    LocalDateTime taken = LocalDateTime.of(2024, 5, 17, 23, 30);

    assertThat(TestRows.search(store, query, 10, KeyRange.startingWith("/a_/"))).hasSize(4);
    if (!isReferenceTable()) {
      assertThat(
              TestRows.search(
                  store,
                  query,
                  10,
                  Filter.allOf(
                      List.of(
                          KeyRange.startingWith("/a_/"),
                          captured(Filter.Operator.AT_LEAST, taken),
                          captured(Filter.Operator.LESS, taken.plusSeconds(1))))))
          .extracting(Hit::path)
          .containsExactlyInAnyOrder("/a_/0", "/a_/2");
      assertThat(TestRows.search(store, query, 10, captured(Filter.Operator.LESS, taken)))
          .isEmpty();
    }
  }
}
