package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.cli.platform.PlatformLibraries;
import imgest.testkit.doris.Fault;
import imgest.testkit.doris.Privilege;
import imgest.testkit.doris.ServerKind;
import imgest.testkit.doris.sql.Result;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SparkSyncIT extends PlatformTestBase {
  /** Not UTC, so that a time which goes by the machine's zone shows. */
  private static final String ZONE = "Asia/Shanghai";

  private static Lake lake;

  @BeforeAll
  static void startLake(@TempDir Path folder) throws IOException {
    platform = WarmPlatform.spark(folder, "-Duser.timezone=" + ZONE);
    lake = new Lake(platform, folder.resolve("warehouse"));
  }

  /** As the script's users set it up: by variables. */
  @BeforeEach
  void startDoris() {
    start(ServerKind.APACHE);
    environment.putAll(
        Map.of(
            "ICEBERG_CATALOG",
            "lake",
            "ICEBERG_NAMESPACE",
            "db",
            "DORIS_FENODES",
            "127.0.0.1:" + doris.feHttpPort(),
            "DORIS_USER",
            "ingest",
            "DORIS_DB",
            "default",
            "DORIS_TABLE",
            "t",
            "BIZ_DATE",
            "",
            "TZ",
            ZONE));
  }

  private Result sync(String table, Object... options) throws Exception {
    return warm(
        "spark",
        "sync",
        "--json",
        "--iceberg-table",
        table,
        "--doris-query-port",
        doris.queryPort(),
        "--conf=doris.sink.retry.interval.ms=10",
        lake.options(),
        List.of(options));
  }

  private static long copied(Result result) throws IOException {
    JsonFields.assertLinesKeep("json-spark", "spark sync", result.exits(0).out());
    return result.json("sync").get(0).get("rows").asLong();
  }

  @Test
  void batchesAreRetriedWithTheirOwnRowsAndNeverDoubled() throws Exception {
    lake.sql(
        "CREATE TABLE lake.db.plain USING iceberg AS SELECT CAST(id AS INT) id, CONCAT('行 ', id)"
            + " data FROM range(0, 25000, 1, 1)");
    createTable("id INT, data STRING", keyed("DUPLICATE", "id"));
    doris.failNextLoads(
        Fault.TOO_MANY_VERSIONS,
        Fault.RESET_AFTER_COMMIT,
        Fault.PUBLISH_TIMEOUT,
        Fault.WRONG_PASSWORD,
        Fault.RESET_BEFORE_COMMIT,
        Fault.LOST_REPLY);

    assertThat(copied(sync("plain", "--doris-catalog", "baidus"))).isEqualTo(25_000);
    doris.settle();
    assertThat(doris.injectedFaults()).hasSizeGreaterThan(3);
    assertThat(rows())
        .isEqualTo(
            IntStream.range(0, 25_000)
                .mapToObj(id -> Map.of("id", id, "data", "行 " + id))
                .toList());
    assertThat(doris.loads())
        .allSatisfy(
            load ->
                assertThat(load.headers())
                    .containsEntry("format", "json")
                    .containsEntry("read_json_by_line", "true"));
    assertThat(
            doris.loads().stream()
                .map(load -> load.headers().get("label"))
                .filter(Objects::nonNull)
                .map(label -> label.replaceFirst(".*-", ""))
                .distinct())
        .containsExactly("0", "10000", "20000");
  }

  @Test
  void everyTypeArrivesAsItWasAndADayIsPushedDown() throws Exception {
    lake.sql(
        """
        CREATE TABLE lake.db.rich (id INT, price DECIMAL(20,8), at TIMESTAMP, wall TIMESTAMP_NTZ, day DATE, ok BOOLEAN,
          who STRUCT<Zed: STRING, age: INT, seen: TIMESTAMP>, tags MAP<STRING, INT>, words ARRAY<STRING>, embedding ARRAY<FLOAT>)
        USING iceberg PARTITIONED BY (days(at))
        """);
    lake.sql(
        """
        INSERT INTO lake.db.rich
          SELECT 1, 123456789012.00000001, TIMESTAMP '2024-05-17 23:59:59.999999', TIMESTAMP_NTZ '2024-01-02 03:04:05.6', DATE '2024-02-29', true,
           named_struct('Zed', 'a, "b"\\n\\\\', 'age', CAST(NULL AS INT), 'seen', TIMESTAMP '2024-05-17 01:02:03'), map('k:1', 1, '键', NULL),
           array('x,y', 'null', NULL, '\\'q\\'', '{"to":"a,b"}', '"q"', '6" nail', 'it\\'s "so"', REPEAT('\\\\a', 20000)),
           transform(sequence(1, 4096), i -> CAST(1 / i AS FLOAT))
          UNION ALL SELECT 2, NULL, TIMESTAMP '2024-05-17 00:00:00', NULL, NULL, NULL, NULL, NULL, NULL, NULL
          UNION ALL SELECT 3, 0, TIMESTAMP '2024-05-18 00:00:00', NULL, NULL, NULL, NULL, map(), array(), array()
        """);
    createTable(
        "id INT, price DECIMAL(20,8), at DATETIME(6), wall DATETIME(6), day DATE, ok BOOLEAN, who"
            + " STRUCT<zed:STRING, age:INT, seen:DATETIME(6)>, tags MAP<STRING, INT>, words"
            + " ARRAY<STRING>, embedding ARRAY<FLOAT>",
        keyed("UNIQUE", "id"));
    // Were the filter not pushed down, the scan would stumble over the other day's file.
    Files.delete(
        Path.of(
            lake.sql("SELECT _file FROM lake.db.rich WHERE id = 3").findValue("_file").asText()));

    Result result = sync("rich", "--biz-date", "2024-05-17", "--date-column", "AT");
    assertThat(copied(result.says("Warning: Strings inside words hold both"))).isEqualTo(2);
    Map<String, Object> full = rows().get(0);
    assertThat(full)
        .containsEntry("price", new BigDecimal("123456789012.00000001"))
        .containsEntry("at", LocalDateTime.parse("2024-05-17T23:59:59.999999"))
        .containsEntry("wall", LocalDateTime.parse("2024-01-02T03:04:05.6"))
        .containsEntry("day", LocalDate.parse("2024-02-29"))
        .containsEntry("ok", true)
        .containsEntry(
            "words",
            Arrays.asList(
                "x,y",
                "null",
                null,
                "'q'",
                "{\"to\":\"a,b\"}",
                "\"q\"",
                "6\" nail",
                "it's \"so\"",
                "\\a".repeat(20_000)));
    assertThat(full.get("who"))
        .hasToString("{zed=a, \"b\"\n\\, age=null, seen=2024-05-17T01:02:03}");
    assertThat(full.get("tags")).hasToString("{k:1=1, 键=null}");
    float[] vector = (float[]) full.get("embedding");
    assertThat(vector).hasSize(4096);
    assertThat(IntStream.range(0, 4096)).allMatch(i -> vector[i] == (float) (1.0 / (i + 1)));
    assertThat(rows().get(1).values().stream().filter(Objects::nonNull))
        .containsExactly(2, LocalDateTime.parse("2024-05-17T00:00"));
  }

  @Test
  void incrementalCopiesAppendsOnlyAndMovesOnOnlyAfterSuccess() throws Exception {
    lake.sql("CREATE TABLE lake.db.growing (id INT, data STRING) USING iceberg");
    lake.sql("INSERT INTO lake.db.growing VALUES (1, 'a')");
    createTable("id INT, data VARCHAR(5)", keyed("DUPLICATE", "id"));
    assertThat(copied(sync("growing", "--incremental"))).isOne();
    sync("growing", "--incremental", "--state-dir", home.resolve("lost"))
        .exits(1)
        .says("would double");

    lake.sql("INSERT INTO lake.db.growing VALUES (2, 'far too long')");
    sync("growing", "--incremental").exits(1).says("too many filtered rows");
    doris.execute("DROP TABLE `default`.t");
    createTable("id INT, data STRING", keyed("DUPLICATE", "id"));
    lake.sql("INSERT INTO lake.db.growing VALUES (3, 'c')");
    lake.sql(
        "CALL lake.system.rewrite_data_files(table => 'db.growing', options => map('rewrite-all',"
            + " 'true'))");

    Path workflow =
        Files.writeString(
            home.resolve("sync.yaml"),
            """
            steps:
              - operator: iceberg_to_doris
                parameters:
                  iceberg_table: growing
                  doris_query_port: %s
                  incremental: yes
                  conf: |
                    %s
            """
                .formatted(doris.queryPort(), String.join("\n        ", lake.settings())));
    assertThat(packaged("workflow", "run", workflow).exits(0).out())
        .contains("iceberg_to_doris: copied 2 rows");
    assertThat(rows()).extracting(row -> row.get("id")).containsExactly(2, 3);

    lake.sql("DELETE FROM lake.db.growing WHERE id = 2");
    sync("growing", "--incremental").exits(1).says("\"overwrite\"", "without --incremental");
    assertThat(rows()).hasSize(2);
  }

  @Test
  void eachMismatchIsNamedAndColumnsGetRoundThem() throws Exception {
    lake.sql("CREATE TABLE lake.db.other USING iceberg AS SELECT 1L id, 'a' data, 2 extra");
    createTable("id INT, data INT", keyed("UNIQUE", "id"));
    sync("other")
        .exits(1)
        .says(
            "data is string in Iceberg, and int",
            "extra is int in Iceberg, and missing in Doris",
            "Warning: id is bigint");
    assertThat(rows()).isEmpty();
    environment.putAll(Map.of("SYNC_COLUMNS", " ID, ", "DORIS_USER", "root", "DORIS_PASSWORD", ""));
    assertThat(copied(sync("other"))).isOne();
    sync("other", "--catalog", "lak").exits(2).says("no catalog lak");
  }

  @Test
  void theClusterJarTakesTheScriptsArgumentsAndLeavesThePlatformsSettings() throws Exception {
    lake.sql("CREATE TABLE lake.db.submitted USING iceberg AS SELECT 1 id, 'a' data");
    createTable("id INT, data STRING", keyed("UNIQUE", "id"));
    try (ZipFile jar = new ZipFile(SPARK.resolve("imgest-spark.jar").toFile())) {
      assertThat(jar.stream().map(ZipEntry::getName))
          .noneMatch(name -> name.matches(".*(iceberg-|doris-connector|org/apache).*"));
    }
    PlatformLibraries platform = new PlatformLibraries(SPARK, Map.of());
    List<String> submit =
        new ArrayList<>(
            List.of(
                "--master",
                "local[1]",
                "--conf",
                "spark.ui.enabled=false",
                "--jars",
                platform.jars("connectors").stream()
                    .map(Path::toString)
                    .collect(Collectors.joining(","))));
    lake.settings().forEach(setting -> submit.addAll(List.of("--conf", setting)));
    submit.addAll(
        List.of(
            SPARK + "/imgest-spark.jar",
            "--iceberg-table",
            "submitted",
            "--doris-password",
            PASSWORD.replace("密", ""),
            "--doris-query-port",
            "" + closedPort(),
            "--conf",
            "spark.sql.catalog.lake.warehouse=/elsewhere"));
    doris.addUser("ingest", PASSWORD.replace("密", ""), Privilege.SELECT, Privilege.LOAD);
    List<String> command =
        platform.java(List.of("jars"), "org.apache.spark.deploy.SparkSubmit", submit).command();
    command.removeIf(word -> word.startsWith("-Dimgest.libraries"));
    environment.put("SPARK_LOCAL_IP", "127.0.0.1");

    assertThat(
            Child.ofCommand(this, command)
                .result()
                .exits(0)
                .says("lake.warehouse is ignored", "not compared")
                .out())
        .contains("Copied 1 rows");
    assertThat(rows()).containsExactly(Map.of("id", 1, "data", "a"));
  }

  @Test
  void settingsAreCheckedBeforeSparkStarts() {
    environment.putAll(Map.of("ICEBERG_CATALOG", "", "DORIS_DB", " "));
    imgest("spark", "sync", "--biz-date", "2024-05-17")
        .exits(2)
        .says(
            "--catalog (ICEBERG_CATALOG), --iceberg-table (ICEBERG_TABLE), --doris-db (DORIS_DB),"
                + " --date-column");
    environment.putAll(
        Map.of(
            "ICEBERG_CATALOG",
            "lake",
            "DORIS_DB",
            "d",
            "ICEBERG_TABLE",
            "t",
            "DATE_COLUMN",
            "day"));
    imgest("spark", "sync", "--iceberg-table", "t; DROP TABLE t").exits(2).says("no identifier");
    imgest("spark", "sync", "--columns", "a,b c").exits(2).says("\"b c\"");
    imgest("spark", "sync", "--biz-date", "2024-02-30").exits(2).says("no such day");
    imgest("spark", "sync", "--biz-date", "05/06/2024").exits(2).says("yyyy-MM-dd");
  }

  @Test
  void aSavedCatalogsTableIsTheTargetAndGetsARecord() throws Exception {
    lake.sql("CREATE TABLE lake.db.named USING iceberg AS SELECT 1 id, 'a' data");
    createTable("id INT, data STRING", keyed("UNIQUE", "id"));

    environment
        .keySet()
        .removeAll(List.of("DORIS_FENODES", "DORIS_USER", "DORIS_DB", "DORIS_TABLE"));
    imgest(
            "catalog",
            "add",
            "prod",
            "--user",
            "ingest",
            "--query",
            "127.0.0.1:" + doris.queryPort(),
            "--http",
            "127.0.0.1:" + doris.feHttpPort(),
            "--be",
            "127.0.0.1:" + doris.beHttpPort())
        .exits(0);

    assertThat(copied(sync("named", "--store", "prod.default.t").says("BE addresses are ignored")))
        .isOne();
    assertThat(rows()).containsExactly(Map.of("id", 1, "data", "a"));
    assertThat(imgest("status", "--store", "prod.default.t", "--run", "last").exits(0).out())
        .containsPattern("sync +succeeded.* 1 rows")
        .contains("lake.db.named");
    sync("absent", "--store", "prod.default.t").exits(1);
    assertThat(imgest("status", "--store", "prod.default.t", "--run", "last").out())
        .contains("failed", "Iceberg has no table");
    sync("named", "--store", "prod.default.t", "--doris-db", "other")
        .exits(2)
        .says("both --store and --doris-db");
    environment.put("IMGEST_STORE", "prod.default.t");
    sync("named").exits(2).says("--doris-fenodes");
  }
}
