package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import imgest.testkit.doris.ServerKind;
import imgest.testkit.doris.sql.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SparkIngestIT extends PlatformTestBase {
  @BeforeAll
  static void startSpark(@TempDir Path folder) throws IOException {
    platform = WarmPlatform.spark(folder);
  }

  private Result spark(Object... options) throws Exception {
    return warm("spark", "ingest", "--json", List.of(options));
  }

  private static List<String> pathsIn(Path folder) throws Exception {
    List<String> paths = new ArrayList<>();
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        ResultSet rows =
            duck.createStatement().executeQuery("SELECT images FROM '" + folder + "/*.parquet'")) {
      while (rows.next()) {
        paths.add(rows.getString(1));
      }
    }
    return paths;
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void archivesAndRowGroupsAreReadByTasks(boolean onDoris) throws Exception {
    if (onDoris) {
      start(ServerKind.APACHE);
      environment.put("IMGEST_STORE", store);
    }
    Path shards = home.resolve("shards");
    Containers.tar(
        shards.resolve("0.tar"),
        "a.png",
        images.resolve("house.png"),
        "a.txt",
        "a house",
        "b.png",
        "junk");
    Containers.tar(
        shards.resolve("1.tar"),
        "a.png",
        images.resolve("chessboard.png"),
        "b.png",
        images.resolve("smiley-face.png"));
    Files.copy(images.resolve("red-heart.jpg"), shards.resolve("loose.jpg"));
    Object[] archives = {shards, "--media", "archives", "--model", TEXT_MODEL, "--prune"};

    spark(archives).exits(3).counts("scanned=5 embedded=4 failed=1");
    ingestFrom(shards, "--media", "archives")
        .exits(0)
        .counts("scanned=5 unchanged=4 known_failed=1");
    Containers.tar(shards.resolve("1.tar"), "a.png", images.resolve("chessboard.png"));
    spark(archives).exits(0).counts("scanned=4 unchanged=3 known_failed=1 deleted=1");
    assertThat(columns()).hasSize(3).containsEntry("shards/0.tar/a.png", "{txt=\"a house\"}");

    change("0.png");
    String rows =
        "SELECT 'k' || (i %% 2099) AS sku, content AS image, i + %s AS price FROM range(%s) t(i),"
            + " read_blob('%s') ORDER BY i";
    Path table =
        Containers.parquet(
            home.resolve("t.parquet"),
            rows.formatted(0, 2100, images.resolve("0.png")),
            ", ROW_GROUP_SIZE 2048");
    Object[] tables = {
      table,
      "--image-column",
      "image",
      "--id-column",
      "sku",
      "--model",
      TEXT_MODEL,
      "--prune",
      "--store",
      onDoris ? doris.storeUri("ingest", "default", "shop") : home.resolve("shop")
    };
    assertThat(
            spark(tables)
                .exits(3)
                .says("row-2100: its sku k0 is repeated")
                .json("summary")
                .get(0)
                .get("rows")
                .asInt())
        .isEqualTo(2099);
    Containers.parquet(
        table,
        rows.formatted("(i = 2050)::INT", 2098, images.resolve("0.png")),
        ", ROW_GROUP_SIZE 2048");
    spark(tables).exits(0).counts("scanned=2098 updated=1 unchanged=2097 deleted=1");
    assertThat(columns("--store", tables[tables.length - 1], "--where", "price = 2051"))
        .containsOnlyKeys("k2050", "k2051");
  }

  @Test
  void doesWhatRunDoesThroughACatalogThatOnlyTheDriverReads() throws Exception {
    start(ServerKind.APACHE);
    Path password =
        Files.writeString(home.resolve("password"), environment.remove("DORIS_PASSWORD"));
    imgest(
            "catalog",
            "add",
            "c",
            "--user",
            "ingest",
            "--password-file",
            password,
            "--query",
            "127.0.0.1:" + doris.queryPort(),
            "--http",
            "127.0.0.1:" + doris.feHttpPort())
        .exits(0);
    environment.put("IMGEST_STORE", "c.default.t");
    for (int i = 0; i < 300; i++) {
      Files.createDirectories(images.resolve("d" + i % 3 + "/深" + i % 7));
      change("d" + i % 3 + "/深" + i % 7 + "/" + i + ".png");
    }
    Files.createSymbolicLink(images.resolve("d0/loop"), images);
    Files.writeString(images.resolve("bad.png"), "not a picture");
    Files.writeString(images.resolve("notes.txt"), "");

    Result first =
        packaged("spark", "ingest", "--json", images, "--dim", 64)
            .exits(3)
            .counts("scanned=313 embedded=312 skipped=1 failed=1");
    assertThat(first.json("failed"))
        .singleElement()
        .satisfies(line -> assertThat(line.get("path").asText()).endsWith("bad.png"));
    run().exits(0).counts("scanned=313 unchanged=312 skipped=1 known_failed=1");

    change("house.png");
    Files.move(images.resolve("red-heart.jpg"), images.resolve("z.jpg"));
    assertThat(
            spark(images, "--prune", "--dry-run").exits(0).json("planned").stream()
                .map(line -> line.get("reason").asText()))
        .containsExactlyInAnyOrder("changed", "new", "delete");
    spark(images, "--prune")
        .exits(0)
        .counts("scanned=313 embedded=1 reused=1 unchanged=310 skipped=1 known_failed=1 deleted=1");
    assertThat(imgest("status").out()).containsPattern("spark +succeeded");

    Files.delete(images.resolve("bad.png"));
    assertEqualsACleanRun();
    Files.move(images, home.resolve("unmounted"));
    Files.createDirectory(images);
    spark(images, "--prune", "--max-delete", "100%")
        .exits(1)
        .says("volume is mounted", "Nothing was deleted");
    assertThat(rows()).hasSize(312);
  }

  @Test
  void anExecutorThatIsKilledCostsNoRowAndDoublesNone() throws Exception {
    start(ServerKind.APACHE_4_0);
    environment.put("IMGEST_STORE", store);
    // Relative to the driver's working folder, which is not the executors'.
    environment.put("IMGEST_PATH_MAP", "images=/volume");
    Files.copy(images.resolve("house.png"), images.resolve("left-out.png"));
    for (int i = 0; i < 1500; i++) {
      change(i + ".png");
    }
    Child job =
        launch(
            "spark",
            "ingest",
            images,
            "--json",
            "--master",
            // So many that for some, the first task reads a shuffle that another wrote.
            "local-cluster[4,1,1024]",
            "--exclude",
            "images/left-out.png",
            "--load-rows",
            20,
            "--export",
            home.resolve("out"));
    eventually(
        () ->
            !job.process().isAlive()
                || doris.loads().stream()
                        .filter(load -> load.headers().containsKey("label"))
                        .count()
                    > 25);
    List<ProcessHandle> executors =
        job.process()
            .descendants()
            .filter(
                process ->
                    process
                        .info()
                        .commandLine()
                        .orElse("")
                        .contains("CoarseGrainedExecutorBackend"))
            .toList();
    assertThat(executors).as(Files.readString(job.err())).hasSize(4);
    executors.get(0).destroyForcibly();
    // As if a load of the dead executor had landed after its retry.
    assertThat(rows()).hasSizeLessThan(1500);
    eventually(() -> rows().size() > 1000);
    for (Map<String, Object> stored : rows().subList(0, 300)) {
      doris.execute(
          "INSERT INTO `default`.t (images, embedding) VALUES ('%s', %s)"
              .formatted(stored.get("images"), Arrays.toString((float[]) stored.get("embedding"))));
    }

    Result result = job.result().exits(0).says("Repaired");
    JsonNode summary = result.json("summary").get(0);
    assertThat(summary.get("embedded").asInt() + summary.get("reused").asInt()).isEqualTo(1512);
    assertThat(pathsIn(Path.of(summary.get("export").asText())))
        .hasSize(1512)
        .doesNotHaveDuplicates();
    assertThat(Path.of(summary.get("export").asText())).isDirectoryNotContaining("glob:**.tmp");
    Files.delete(images.resolve("left-out.png"));
    environment.put("IMGEST_PATH_MAP", images + "=/volume");
    assertEqualsACleanRun();

    spark(images, "--conf", "spark.speculation=true").exits(2).says("speculation", "DUPLICATE");
  }

  @Test
  void needsNoDorisForAFileAnEmbeddedStoreOrAnIcebergTable() throws Exception {
    Path file = home.resolve("rows.jsonl");
    spark(images, "--export", file, "--dim", 64).exits(0).counts("scanned=12 embedded=12");
    assertThat(home.resolve(".local/share/imgest")).doesNotExist();
    spark(images.resolve("outdoors"), images.resolve("house.png"), "--dim", 64)
        .exits(0)
        .counts("scanned=5 embedded=5");
    run("--export", home.resolve("rest.jsonl")).counts("scanned=12 embedded=7 unchanged=5");
    imgest("export", home.resolve("all.jsonl")).exits(0);
    assertThat(Files.readAllLines(file))
        .containsExactlyInAnyOrderElementsOf(Files.readAllLines(home.resolve("all.jsonl")));

    Lake lake = new Lake(platform, home.resolve("warehouse"));
    List<Object> options =
        List.of(images, "--iceberg", "lake.db.images", lake.options(), "--prune");
    spark(options).exits(0).counts("scanned=12 embedded=12");
    change("house.png");
    Files.delete(images.resolve("red-heart.jpg"));
    spark(options).exits(0).counts("scanned=11 embedded=1 unchanged=10 deleted=1");

    run("--prune").exits(0);
    Map<String, float[]> expected = rows(new Object[0]);
    JsonNode table = lake.sql("SELECT * FROM lake.db.images");
    assertThat(table)
        .hasSize(11)
        .allSatisfy(
            row ->
                assertThat(Arrays.copyOf(vector(row), 64))
                    .containsExactly(expected.get(row.get("images").asText()), within(1e-5f)));
    environment.put("IMGEST_MODEL", OTHER_MODEL);
    spark(options).exits(1).says("holds vectors of");
  }

  @Test
  void anIcebergTableWithTheUsersColumnsIsPrunedOnlyIfTheyMayBeLost() throws Exception {
    Lake lake = new Lake(platform, home.resolve("warehouse"));
    Path shop = Files.createDirectory(home.resolve("shop"));
    Files.copy(images.resolve("house.png"), shop.resolve("house.png"));
    List<Object> options = List.of(shop, "--iceberg", "lake.db.shop", lake.options(), "--prune");
    spark(options).exits(0);
    lake.sql("ALTER TABLE lake.db.shop ADD COLUMN sku STRING");
    lake.sql("UPDATE lake.db.shop SET sku = 'A-1'");
    Files.move(shop.resolve("house.png"), shop.resolve("home.png"));

    spark(options).exits(1).says("your columns (sku)", "--overwrite-columns");
    assertThat(lake.sql("SELECT sku FROM lake.db.shop").findValuesAsText("sku"))
        .containsExactly("A-1");
    spark(options, "--overwrite-columns").exits(0).counts("scanned=1 embedded=1 deleted=1");
  }

  @Test
  void foldersWithSeveralNamesGetTheRowsThatRunGives() throws Exception {
    environment.put("IMGEST_STORE", home.resolve("store").toString());
    Path outside = Files.createDirectories(home.resolve("outside/deep")).getParent();
    Path further = Files.createDirectory(home.resolve("further"));
    change("../outside/deep/a.png");
    change("../further/b.png");
    Files.createSymbolicLink(images.resolve("outdoors/second"), outside);
    Files.createSymbolicLink(images.resolve("first"), outside);
    Files.createSymbolicLink(outside.resolve("on"), further);
    Files.createSymbolicLink(further.resolve("back"), images);
    Path views = Files.createDirectory(home.resolve("views"));
    Files.createSymbolicLink(views.resolve("all"), further.resolve("back/outdoors"));
    Lake lake = new Lake(platform, home.resolve("warehouse"));
    List<Object> iceberg = List.of("--iceberg", "lake.db.linked", lake.options());

    for (List<Object> target : List.of(List.of(), iceberg)) {
      // Alone, this root takes all that its link leads to under names of its own.
      spark(views, target).exits(0).counts("scanned=14 embedded=14");
      Result both =
          spark(images, views, target, "--prune").exits(0).says("other names", "14 rows are under");
      JsonNode summary = both.json("summary").get(0);
      assertThat(List.of(summary.get("scanned").asInt(), summary.get("deleted").asInt()))
          .containsExactly(14, 14);
    }

    assertEqualsACleanRun();
    assertThat(lake.sql("SELECT images FROM lake.db.linked").findValuesAsText("images"))
        .containsExactlyInAnyOrderElementsOf(rows(new Object[0]).keySet());
  }

  @Test
  void readsABucketIntoTheReferenceTableAndExportsToIt() throws Exception {
    SeaweedFs s3 = SeaweedFs.get();
    String bucket = s3.bucketOf(images, environment);
    start(ServerKind.BAIDU);
    doris.createReferenceTable("default");
    environment.put("IMGEST_STORE", doris.storeUri("ingest", "default", "test_only_image"));
    String root = "s3://" + bucket + "/in";

    spark(root, "--exclude", "*.jpg", "--export", "s3://" + bucket + "/out")
        .exits(0)
        .counts("scanned=7 embedded=7 skipped=5");
    assertThat(s3.keys(bucket, "out/")).hasSize(2).anyMatch(key -> key.endsWith("/_report.json"));
    spark(root, "--skip-existing").exits(0).counts("scanned=12 embedded=5 unchanged=7");
    imgest("move", root, images).exits(0);
    assertEqualsACleanRun();
  }

  @Test
  void videosAndDocumentsGiveTheRowsOfARun() throws Exception {
    start(ServerKind.APACHE);
    environment.put("IMGEST_STORE", store);
    Path media = home.resolve("media");
    copy(PROJECT.resolve("examples/media"), media);
    Files.copy(PROJECT.resolve("fixtures/media/jbig2.pdf"), media.resolve("scan.pdf"));
    Object[] all = {media, "--media", "all", "--model", TEXT_MODEL, "--prune"};

    spark(all).exits(0).counts("scanned=3 embedded=3");
    ingestFrom(media, "--media", "all").exits(0).counts("scanned=3 unchanged=3");
    assertThat(imgest("search", "--words", "autumn").exits(0).out()).contains("report.pdf/#page=3");

    Files.delete(media.resolve("report.pdf"));
    spark(all).exits(0).counts("scanned=2 unchanged=2 deleted=1");
    assertThat(rows()).hasSize(4);
  }
}
