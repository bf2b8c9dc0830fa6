package imgest.testkit;

import static imgest.testkit.TestRows.drain;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import imgest.api.Hit;
import imgest.api.Metadata;
import imgest.api.StoredImage;
import imgest.row.Row;
import imgest.row.RowFilter;
import imgest.row.Vectors;
import imgest.row.Version;
import imgest.store.StoreLocation;
import imgest.store.StoreLocation.Access;
import imgest.store.VectorStore;
import java.time.LocalDateTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The promises of {@link VectorStore}, as tests. A store supplies only {@link #location}. */
public abstract class VectorStoreContract {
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

  private VectorStore create() {
    return kept(kept(location()).create(TestRows.space(MODEL_WIDTH), WIDTH));
  }

  private VectorStore open(Access access) {
    return kept(kept(location()).open(access).orElseThrow());
  }

  private static Row row(String path, int seed) {
    Row narrow = TestRows.row(path, seed, MODEL_WIDTH);
    return new Row(path, Vectors.padded(narrow.vector(), WIDTH), narrow.metadata());
  }

  private VectorStore filled(List<String> paths) {
    VectorStore store = create();
    store.upsert(IntStream.range(0, paths.size()).mapToObj(i -> row(paths.get(i), i)).toList());
    store.flush();
    return store;
  }

  private static List<String> paths(VectorStore store, String prefix) {
    List<StoredImage> listed = drain(store.list(prefix));
    List<StoredImage> stamped = new ArrayList<>();
    store.forEachStamp(prefix, stamped::add);
    assertThat(stamps(stamped)).containsExactlyInAnyOrderElementsOf(stamps(listed));
    return listed.stream().map(StoredImage::path).toList();
  }

  private static List<String> stamps(List<StoredImage> rows) {
    return rows.stream().map(row -> row.path() + Version.of(row.metadata())).toList();
  }

  private void assertHolds(VectorStore store, Row... expected) {
    List<Row> rows = drain(store.rows(""));
    assertThat(rows).hasSameSizeAs(expected);
    assertThat(store.count()).isEqualTo(expected.length);
    for (int i = 0; i < expected.length; i++) {
      assertThat(rows.get(i).path()).isEqualTo(expected[i].path());
      // Some Doris releases print seven digits.
      assertThat(rows.get(i).vector()).containsExactly(expected[i].vector(), within(1e-6f));
      assertThat(rows.get(i).metadata())
          .isEqualTo(isReferenceTable() ? Metadata.NONE : expected[i].metadata());
    }
  }

  @Test
  public void openingCreatesNothing() {
    for (Access access : Access.values()) {
      assertThat(kept(location()).open(access).isPresent()).isEqualTo(isReferenceTable());
    }
  }

  @Test
  public void anEmptyStoreKnowsItsWidthAndSpace() {
    create();
    VectorStore store = open(Access.READ);
    assertThat(store.info().dimension()).isEqualTo(WIDTH);
    assertThat(store.info().space())
        .isEqualTo(isReferenceTable() ? null : TestRows.space(MODEL_WIDTH));
    assertThat(store.search(row("", 1).vector(), 5)).isEmpty();
    assertHolds(store);
  }

  @Test
  public void creatingAgainKeepsTheFirstStore() throws Exception {
    filled(List.of("/a"));
    closeAll();
    VectorStore store = kept(kept(location()).create(TestRows.space(8), 8));
    assertThat(store.info().dimension()).isEqualTo(WIDTH);
    assertHolds(store, row("/a", 0));
  }

  @Test
  public void theLastRowForAPathWinsAndSurvivesReopening() throws Exception {
    filled(List.of("/a", "/b", "/c"));
    closeAll();
    VectorStore store = open(Access.WRITE);
    for (int repeat = 0; repeat < 2; repeat++) {
      store.upsert(List.of(row("/a", 7), row("/c", 8), row("/a", 9)));
      store.flush();
    }
    closeAll();
    assertHolds(open(Access.READ), row("/a", 9), row("/b", 1), row("/c", 8));
  }

  @Test
  public void deletesAndUpsertsApplyInOrder() {
    VectorStore store = filled(List.of("/a", "/b", "/c"));
    store.upsert(List.of(row("/d", 3)));
    store.delete(List.of("/a", "/b", "/d", "/never-there"));
    store.upsert(List.of(row("/b", 4)));
    store.flush();
    assertHolds(store, row("/b", 4), row("/c", 2));
    assertThat(store.search(row("", 0).vector(), 10))
        .extracting(Hit::path)
        .containsExactlyInAnyOrder("/b", "/c");
  }

  @Test
  public void aReaderSeesWhatAWriterFlushesLater() {
    VectorStore writer = create();
    VectorStore reader = open(Access.READ);
    writer.upsert(List.of(row("/a", 0)));
    writer.flush();
    assertHolds(reader, row("/a", 0));
  }

  @Test
  public void anUnsoundRowIsRefusedWithItsWholeBatch() {
    VectorStore store = create();
    float[] notANumber = row("", 1).vector();
    notANumber[3] = Float.NaN;
    Map<String, Row> unsound =
        Map.of(
            "3 values", new Row("/bad", new float[] {1, 0, 0}, Metadata.NONE),
            "NaN", new Row("/bad", notANumber, Metadata.NONE),
            "zeros", new Row("/bad", new float[WIDTH], Metadata.NONE),
            "bytes in UTF-8", row("/bad" + "图".repeat(11_000), 1));
    unsound.forEach(
        (reason, row) -> {
          assertThat(store.refusal(row)).get().asString().contains(reason);
          assertThatThrownBy(() -> store.upsert(List.of(row("/good", 0), row)))
              .isInstanceOf(IllegalArgumentException.class)
              .hasMessageContainingAll("/bad", reason);
        });
    store.flush();
    assertHolds(store);
  }

  @Test
  public void pathsComeBackUnchangedInByteOrder() {
    List<String> awkward = TestRows.AWKWARD_PATHS;
    VectorStore store = filled(awkward);
    store.upsert(awkward.stream().map(path -> row(path, awkward.indexOf(path))).toList());
    store.flush();
    assertThat(paths(store, ""))
        .containsExactlyInAnyOrderElementsOf(awkward)
        .isSortedAccordingTo(
            Comparator.comparing(path -> path.getBytes(UTF_8), Arrays::compareUnsigned));
    for (String path : awkward) {
      assertThat(paths(store, path)).containsExactly(path);
      assertThat(store.search(row("", awkward.indexOf(path)).vector(), 1).get(0).path())
          .isEqualTo(path);
    }
    store.delete(awkward.subList(1, awkward.size()));
    store.flush();
    assertThat(paths(store, "")).containsExactly(awkward.get(0));
  }

  @Test
  public void aPageStartsAfterAnyPath() {
    VectorStore store = filled(TestRows.AWKWARD_PATHS);
    List<String> all = paths(store, "");
    for (int start = 0; start <= all.size(); start++) {
      assertThat(store.page(start == 0 ? "" : all.get(start - 1), 2))
          .extracting(StoredImage::path)
          .isEqualTo(all.subList(start, Math.min(all.size(), start + 2)));
    }
  }

  @Test
  public void aPrefixIsTextNotAPattern() {
    VectorStore store = filled(List.of("/a_/1", "/a_/😀", "/ab/2", "/a_0", "/a_.jpg", "/A_/3"));
    assertThat(paths(store, "/a_/")).containsExactly("/a_/1", "/a_/😀");
    assertThat(drain(store.rows("/ab/"))).extracting(Row::path).containsExactly("/ab/2");
    assertThat(paths(store, "/z/")).isEmpty();
  }

  @Test
  public void manyRowsAreAllListedAndSearchGivesCosinesBestFirst() {
    List<String> paths = IntStream.range(0, 1100).mapToObj(i -> "/p/" + i).toList();
    VectorStore store = filled(paths);
    assertThat(drain(store.rows("/p/")))
        .extracting(Row::path)
        .containsExactlyElementsOf(new TreeSet<>(paths));

    float[] query = row("", 42).vector();
    List<Hit> hits = store.search(query, 300);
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
    VectorStore store = filled(TestRows.AWKWARD_PATHS);
    List<String> wanted = List.of(TestRows.AWKWARD_PATHS.get(1), TestRows.AWKWARD_PATHS.get(5));
    List<String> asked = List.of(wanted.get(0), "/never-there", wanted.get(1));

    assertThat(store.imagesAt(asked))
        .extracting(StoredImage::path)
        .containsExactlyInAnyOrderElementsOf(wanted);
    assertThat(store.rowsAt(asked.subList(0, 2)).get(0).vector())
        .containsExactly(row("", 1).vector(), within(1e-6f));
    assertThat(store.rowsAt(List.of())).isEmpty();
    if (!isReferenceTable()) {
      assertThat(store.pathsWithHashes(List.of("sha256:1", "sha256:5", "sha256:none")))
          .containsExactlyInAnyOrderElementsOf(wanted);
    }
  }

  @Test
  public void aFilteredSearchFindsRowsThatRankFarDown() {
    VectorStore store =
        filled(IntStream.range(0, 300).mapToObj(i -> (i < 4 ? "/a_/" : "/ab/") + i).toList());
    float[] query = row("", 99).vector();
    LocalDateTime taken = LocalDateTime.of(2024, 5, 17, 23, 30);

    assertThat(store.search(query, 10, new RowFilter("/a_/", null, null))).hasSize(4);
    if (!isReferenceTable()) {
      assertThat(store.search(query, 10, new RowFilter("/a_/", taken, taken.plusSeconds(1))))
          .extracting(Hit::path)
          .containsExactlyInAnyOrder("/a_/0", "/a_/2");
      assertThat(store.search(query, 10, new RowFilter("", null, taken))).isEmpty();
    }
  }
}
