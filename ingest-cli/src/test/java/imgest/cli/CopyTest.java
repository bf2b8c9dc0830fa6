package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import imgest.Imgest;
import imgest.api.Listener;
import imgest.api.MetadataColumn;
import imgest.api.TransferOptions;
import imgest.api.TransferReport;
import imgest.row.Column;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Values;
import imgest.row.Vectors;
import imgest.row.Version;
import imgest.store.ItemRows;
import imgest.store.WritableStore;
import imgest.store.lucene.LuceneLocation;
import imgest.testkit.TestRows;
import imgest.testkit.doris.DorisStandIn;
import imgest.testkit.doris.Privilege;
import imgest.testkit.doris.ServerKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CopyTest extends DorisTestBase {
  private static final Schema SKU = new Schema(List.of(new Column("sku", Column.Type.STRING)));
  private static final String UNCHANGED = "scanned=12 unchanged=12";

  private Result copyRows(Object from, Object to, Object... options) {
    return imgest(
        Stream.concat(Stream.of("copy", to, "--store", from, "--json"), Stream.of(options))
            .toArray());
  }

  /** Returns the report's counts that are not zero. */
  private static String counts(Result result) {
    JsonNode report = result.json("copy").get(0);
    return Stream.of("rows", "added", "replaced", "unchanged", "kept", "failed")
        .filter(name -> report.get(name).asLong() != 0)
        .map(name -> name + "=" + report.get(name))
        .collect(Collectors.joining(" "));
  }

  private String referenceTable() {
    start(ServerKind.BAIDU);
    doris.createReferenceTable("default");
    return doris.storeUri("ingest", "default", DorisStandIn.REFERENCE_TABLE);
  }

  /** Writes rows of a model that exists nowhere, so a copy that loaded it would fail. */
  private Path embedded(String name, List<Row> rows) {
    Path folder = home.resolve(name);
    try (WritableStore made = new LuceneLocation(folder).create(TestRows.space(8), 8, SKU)) {
      ItemRows.byItem(rows).forEach(made::replace);
      made.flush();
    }
    return folder;
  }

  private static Row row(String key, int time, String sku) {
    return new Row(
        key,
        TestRows.unitVector(key.hashCode() + time, 8),
        new Version(1, time)
            .columns()
            .with(MetadataColumn.CONTENT_HASH, "h" + time)
            .with(new Values(Map.of("sku", sku))));
  }

  @Test
  void aRunFindsEveryFileUnchangedAfterEachCopyOfARoundTrip() throws IOException {
    String reference = referenceTable();
    Path first = home.resolve("first");
    Path back = home.resolve("back");
    ingest("--store", first).exits(0);

    assertThat(counts(copyRows(first, reference).exits(0).says("state folder")))
        .isEqualTo("rows=12 added=12");
    run("--store", reference).exits(0).counts(UNCHANGED);
    copyRows(reference, store).exits(0);
    run("--store", store).exits(0).counts(UNCHANGED);
    copyRows(store, back).exits(0);
    Files.copy(
        Path.of(rows("--store", first).keySet().iterator().next()), images.resolve("twin.png"));
    run("--store", back).exits(0).counts("scanned=13 reused=1 unchanged=12");

    Map<String, float[]> now = rows("--store", back);
    // This kind of server gives back seven digits.
    rows("--store", first)
        .forEach((key, vector) -> assertThat(now.get(key)).containsExactly(vector, within(1e-6f)));
  }

  @Test
  void theNotesOfEveryShardGoAlong() {
    store = referenceTable();
    load("--shard", "0/2").exits(0);
    load("--shard", "1/2").exits(0);
    copyRows(store, home.resolve("to")).exits(0);
    run("--store", home.resolve("to")).exits(0).counts(UNCHANGED);
  }

  @Test
  void aStoppedCopyGoesOnWithoutTheModelAndSplitsNoItem() {
    start(ServerKind.APACHE);
    createTable(
        "images varchar(200) NOT NULL, embedding array<float> NOT NULL", keyed("UNIQUE", "images"));
    List<Row> all = new ArrayList<>();
    for (int i = 0; i < 900; i++) {
      all.add(row("/" + i / 3 + ".pdf/#page=" + i % 3, 1, "s"));
    }
    Path from = embedded("from", all);
    AtomicLong done = new AtomicLong();
    Listener progress =
        new Listener() {
          @Override
          public void progress(long rows, long total) {
            done.set(rows);
          }
        };
    try (Imgest source = Imgest.builder().environment(environment).store(from.toString()).open();
        Imgest target =
            Imgest.builder().environment(environment).store(store).listener(progress).open()) {
      TransferReport report =
          source.copyTo(
              target, new TransferOptions().dropColumn("sku").stopWhen(() -> done.get() > 0));
      assertThat(report.stopped()).isTrue();
    }
    assertThat(rows()).hasSize(501);

    assertThat(counts(copyRows(from, store, "--drop-columns", "sku").exits(0)))
        .isEqualTo("rows=399 added=133 unchanged=167");
    // With its notes lost, as after a kill, a copy knows the rows by their vectors.
    assertThat(
            counts(
                copyRows(from, store, "--drop-columns", "sku", "--state-dir", home.resolve("s"))))
        .isEqualTo("unchanged=300");
    assertThat(rows()).hasSize(900);
  }

  @Test
  void anOlderRowReplacesANewerOneOnlyWhenAskedTo() throws IOException {
    Path from =
        embedded(
            "from",
            List.of(row("/new.pdf/#page=1", 2, "a"), row("/old", 1, "a"), row("/edited", 1, "a")));
    Path to =
        embedded(
            "to",
            List.of(
                row("/new.pdf/#page=1", 1, "a"),
                row("/new.pdf/#page=2", 1, "a"),
                row("/old", 2, "a"),
                row("/edited", 1, "b")));

    assertThat(counts(copyRows(from, to).exits(0).says("/old", "/edited", "--replace")))
        .isEqualTo("rows=1 replaced=1 kept=2");
    assertThat(rows("--store", to))
        .containsOnlyKeys("/new.pdf/#page=1", "/old", "/edited")
        .containsEntry("/old", row("/old", 2, "a").vector());
    assertThat(counts(copyRows(from, to, "--replace"))).isEqualTo("rows=2 replaced=2 unchanged=1");
    assertThat(rows("--store", to)).containsEntry("/old", row("/old", 1, "a").vector());
  }

  @Test
  void columnsAndPaddingCrossTwoClustersWithTheirOwnPasswords() throws IOException {
    start(ServerKind.APACHE);
    copyRows(embedded("from", List.of(row("/a", 1, "007"))), store, "--dim", 16).exits(0);
    try (DorisStandIn other = DorisStandIn.start(ServerKind.APACHE_4_0)) {
      other.addUser("u", "second", Privilege.SELECT, Privilege.LOAD, Privilege.CREATE);
      String table = other.storeUri("u", "db", "t");
      copyRows(store, table).exits(1);
      Path password = Files.writeString(home.resolve("password"), "second\n");
      copyRows(store, table, "--target-password-file", password).exits(0);
      assertThat(other.rows("db", "t").get(0)).containsEntry("sku", "007");
      assertThat(rows("--store", store).get("/a")).hasSize(16);
      assertThat(rows("--store", table, "--password-file", password).get("/a")).hasSize(8);
    }
  }

  @Test
  void aForeignTableIsCheckedAndScaledAndLosesNoColumnInSilence() throws IOException {
    start(ServerKind.APACHE);
    createTable(
        "images varchar(200) NOT NULL, embedding array<float> NOT NULL, price decimal(20,12)",
        keyed("UNIQUE", "images"));
    Path to = home.resolve("to");
    assertThat(counts(copyRows(store, to).exits(0))).isEmpty();
    float[] vector =
        vector(imgest("embed", "cat", "--model", TEXT_MODEL, "--json").json("vector").get(0));
    Arrays.fill(vector, 3);
    doris.execute(
        "INSERT INTO `default`.t VALUES ('/gone', %s, 1.50), ('/zero', %s, 2.50)"
            .formatted(Arrays.toString(vector), Arrays.toString(new float[vector.length])));

    copyRows(store, to, "--model", TEXT_MODEL).exits(1).says("--trust-model");
    copyRows(store, to, "--model", TEXT_MODEL, "--trust-model")
        .exits(1)
        .says("--drop-columns price");
    assertThat(to).doesNotExist();
    copyRows(store, to, "--model", TEXT_MODEL, "--trust-model", "--drop-columns", "price")
        .exits(3)
        .says("scaled to length 1", "/zero: its vector is all zeros");
    assertThat(rows("--store", to))
        .containsOnlyKeys("/gone")
        .containsEntry("/gone", Vectors.normalised(vector));
  }

  @Test
  void refusesWhatWouldSpoilTheTarget() {
    String reference = referenceTable();
    Path from = embedded("from", List.of(row("/a", 1, "x")));
    copyRows(from, from + "/.").exits(2).says("to itself");
    copyRows(from, home.resolve("narrow"), "--dim", 4).exits(1).says("8 wide");
    copyRows(from, reference).exits(1).says("lacks them", "--drop-columns sku");
    Path real = home.resolve("real");
    ingest("--store", real).exits(0);
    copyRows(from, real).exits(1).says("which holds vectors of");
    run("--store", reference, "--model", OTHER_MODEL).exits(0);
    copyRows(real, reference).exits(1).says("another model filled it");
  }

  @Test
  void anEmptySourceStillPassesOnItsModel() {
    copyRows(embedded("from", List.of()), home.resolve("to")).exits(0);
    assertThat(imgest("status", "--store", home.resolve("to")).exits(0).out())
        .contains(TestRows.space(8).model());
  }
}
