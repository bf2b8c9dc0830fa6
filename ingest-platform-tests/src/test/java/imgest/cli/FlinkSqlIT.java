package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import imgest.testkit.doris.Privilege;
import imgest.testkit.doris.sql.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FlinkSqlIT extends FlinkTestBase {
  /** Starts the packaged command. */
  private Child flink(Object... options) throws Exception {
    return withNoStore(() -> launch(COMMAND, List.of(options)));
  }

  private void assertTheExamplesPrinted(Result result) {
    assertThat(result.exits(0).out().lines().filter(line -> line.startsWith("+I[")))
        .hasSize(23)
        .contains("+I[1, user 1, Android]", "+I[2, user 2, iOS]")
        .contains("+I[19, user 19, Android]", "+I[20, user 20, iOS]", "+I[21, null, null]");
  }

  @Test
  void jsonLinesKeepTheFieldsOfTheRelease() throws Exception {
    String statements =
        "SELECT 1 AS n; CREATE TEMPORARY TABLE p (n INT) WITH ('connector' = 'print');"
            + " INSERT INTO p VALUES (1)";
    JsonFields.assertLinesKeep(
        "json-flink", "flink sql", sql("--json", "-e", statements).exits(0).out());
  }

  @Test
  void sinkSourceAndLookupRunInOrderWithNoConnectionInTheSql() throws Exception {
    save("away", "ingest", closedPort(), closedPort());
    doris.execute(
        "CREATE TABLE demo.log (id INT, note STRING, at DATETIME(3)) " + keyed("DUPLICATE", "id"));
    String append =
        "INSERT INTO doris.demo.log VALUES (1, U&'tab\\0009\\000A行', TIMESTAMP '2024-05-17"
            + " 01:02:03.456');";
    Result result =
        sql(
            "-f",
            SQL.resolve("1-sink.sql"),
            "-f",
            SQL.resolve("2-source.sql"),
            "-f",
            SQL.resolve("3-lookup.sql"),
            "-e",
            append
                + append
                + "INSERT INTO doris.demo.users (name, id) VALUES ('new', 1); SHOW CURRENT CATALOG;"
                + " SHOW CREATE TABLE doris.demo.users; SET 'execution.runtime-mode' = 'streaming';"
                + " SELECT id, name FROM doris.demo.users WHERE id = 1");

    assertTheExamplesPrinted(result);
    assertThat(result.out())
        .contains("default_catalog\n", "`user_info` VARCHAR")
        .endsWith("id\tname\n1\tnew\n");
    assertThat(doris.rows("demo", "users"))
        .hasSize(20)
        .first()
        .satisfies(
            row ->
                assertThat(row.get("user_info").toString())
                    .contains("\"device\":{\"os\":\"Android\"}"));
    Map<String, Object> logged =
        Map.of("id", 1, "note", "tab\t\n行", "at", LocalDateTime.parse("2024-05-17T01:02:03.456"));
    assertThat(doris.rows("demo", "log")).containsExactly(logged, logged);
  }

  /**
   * Makes the table with one file, and returns the shipped SQL with this test's folder of lists.
   */
  private Path streamingSql() throws IOException {
    imgest("run", images.resolve("house.png"), "--dim", 4096).exits(0);
    String lists = Files.createDirectory(home.resolve("lists")).toString();
    return Files.writeString(
        home.resolve("stream.sql"),
        Files.readString(SQL.resolve("4-streaming-ingest.sql"))
            .replace("/var/spool/imgest", lists));
  }

  private void announce(Stream<Object> paths) throws IOException {
    Path list =
        Files.writeString(
            home.resolve("list"), paths.map(path -> path + "\r\n").collect(Collectors.joining()));
    Files.move(list, home.resolve("lists/" + UUID.randomUUID()));
  }

  private void awaitRows(Child job, int count) throws Exception {
    eventually(() -> !job.process().isAlive() || doris.rows("demo", "images").size() == count);
    assertThat(job.process().isAlive()).as(Files.readString(job.err())).isTrue();
  }

  private void streamEverything(Child job) throws Exception {
    Path bad = Files.writeString(home.resolve("bad.png"), "not a picture");
    announce(Stream.of(images + "/outdoors/../red-circle.png", bad, home.resolve("absent.png")));
    awaitRows(job, 2);
    try (Stream<Path> files = Files.walk(images)) {
      announce(files.filter(Files::isRegularFile).map(file -> file));
    }
    awaitRows(job, EXAMPLES);
  }

  @Test
  void anEndlessStreamStoresWhatRunWouldAndGoesPastBadPaths() throws Exception {
    Path stream = streamingSql();
    environment.remove("IMGEST_MODEL");
    Child job = flink("-f", stream);
    streamEverything(job);
    job.process().destroy();

    assertThat(job.result().exits(143).says("has committed its rows").err())
        .containsOnlyOnce("bad.png: its content")
        .containsOnlyOnce("absent.png");
    run().exits(0).counts("scanned=12 unchanged=12");
    assertEqualsACleanRun();

    sql("-f", stream, "--model", OTHER_MODEL)
        .exits(1)
        .says("stream.sql, line 11", "holds vectors of");
    String hidden =
        """
        CREATE TEMPORARY TABLE src (n INT, e AS EMBED_IMAGE('a.png')) WITH ('connector' = 'datagen', 'number-of-rows' = '1');
        CREATE TEMPORARY VIEW v AS SELECT 'a.png' AS p, e FROM src;
        INSERT INTO doris.demo.images (images, embedding) SELECT p, e FROM v
        """;
    sql("-e", hidden, "--model", OTHER_MODEL).exits(1).says("-e, line 3", "holds vectors of");
    JsonNode text =
        sql(
                "--json",
                "--store",
                "doris.demo.images",
                "-e",
                "SELECT EMBED_TEXT('a cat') AS embedding, EMBED_IMAGE('absent') AS nothing")
            .exits(0)
            .json("result")
            .get(0)
            .get("values");
    assertThat(vector(text))
        .containsExactly(
            vector(imgest("embed", "a cat", "--json").json("vector").get(0)), within(1e-5f));
    assertThat(text.get("nothing").isNull()).isTrue();

    Path heavy = Files.write(home.resolve("heavy.png"), new byte[2 << 20]);
    sql(
            "--model",
            TEXT_MODEL,
            "--max-file-mb",
            1,
            "-e",
            "SELECT EMBED_IMAGE('%s')".formatted(heavy))
        .exits(0)
        .says("heavy.png", "max-file-mb");
  }

  @Test
  void aSignalCommitsWhatNoCheckpointHasAndLeavesARecord() throws Exception {
    Child job =
        flink(
            "-f",
            streamingSql(),
            "--threads",
            1,
            "--conf=execution.checkpointing.interval=1000h",
            "--conf=execution.checkpointing.min-pause=1000h",
            "--conf=execution.checkpointing.savepoint-dir=" + home.resolve("kept").toUri());
    announce(
        Stream.of(
            images.resolve("red-circle.png"),
            images.resolve("chessboard.png"),
            home.resolve("absent.png")));
    job.await("absent.png");
    assertThat(doris.rows("demo", "images")).hasSize(1);
    job.process().destroy();

    job.result()
        .exits(143)
        .says("has committed its rows", home.resolve("kept/savepoint-").toString());
    assertThat(doris.rows("demo", "images")).hasSize(3);
    assertThat(imgest("status", "--run", "last").exits(0).out())
        .containsPattern("flink +stopped")
        .contains("stream.sql, line 11");
  }

  @Test
  void aSessionClusterRunsThemAllAndCountsEachFileOnce() throws Exception {
    Path stream = streamingSql();
    try (SessionCluster cluster = new SessionCluster(this)) {
      Child job =
          flink(
              "--cluster",
              cluster.address,
              "-f",
              SQL.resolve("1-sink.sql"),
              "-f",
              SQL.resolve("2-source.sql"),
              "-f",
              SQL.resolve("3-lookup.sql"),
              "-f",
              stream);
      streamEverything(job);
      eventually(() -> cluster.metric("imgest.embedded") >= EXAMPLES + 1);
      assertThat(List.of(cluster.metric("imgest.embedded"), cluster.metric("imgest.failed")))
          .containsExactly(EXAMPLES + 1L, 2L);
      job.process().destroy();
      Result result = job.result().exits(143).says("has committed its rows");
      assertTheExamplesPrinted(new Result(0, result.out(), result.err()));
      eventually(
          () ->
              cluster.get("/jobs").findValuesAsText("status").stream()
                  .noneMatch("RUNNING"::equals));

      // As on a user's own cluster. This job has a new class loader, and the native libraries are
      // loaded already.
      String own =
          """
          SET 'pipeline.global-job-parameters' = 'imgest.store:"%s"';
          CREATE TEMPORARY SYSTEM FUNCTION mine AS 'imgest.flink.EmbedImage' USING JAR '%s';
          SELECT CAST(mine('%s') AS STRING) AS embedding
          """
              .formatted(
                  doris.storeUri("ingest", "demo", "images"),
                  FLINK.resolve("imgest-flink.jar"),
                  images.resolve("house.png"));
      float[] vector =
          new ObjectMapper()
              .readValue(
                  sql("--cluster", cluster.address, "-e", own).exits(0).out(), float[].class);
      assertThat(vector)
          .containsExactly(
              rows(new Object[0]).get(images.resolve("house.png").toString()), within(1e-5f));
    }
    run().exits(0).counts("scanned=12 unchanged=12");
  }

  @Test
  void aWrongJobParameterIsNamedAsTheScriptSetIt() throws Exception {
    sql(
            "--conf=restart-strategy.type=none",
            "-e",
            """
            SET 'pipeline.global-job-parameters' = 'imgest.store:index,imgest.dim:wide';
            SELECT EMBED_TEXT('a cat');
            """)
        .exits(2)
        .says("Cannot use imgest.dim wide. Give a whole number.");
  }

  @Test
  void eachFailureIsOneMessageThatSaysWhichItIs() throws Exception {
    save("away", "ingest", closedPort(), doris.feHttpPort());
    save("half", "ingest", doris.queryPort(), closedPort());
    save("stranger", "nobody", doris.queryPort(), doris.feHttpPort());
    doris.addUser("reader", PASSWORD, Privilege.SELECT);
    save("reader", "reader", doris.queryPort(), doris.feHttpPort());
    String row = ".demo.users VALUES (1, 'a', 2, '{}')";
    Map<String, String> failures =
        Map.of(
            "SELECT * FROM away.demo.users",
            "Cannot reach Doris's query port",
            "INSERT INTO half" + row,
            "HTTP port",
            "SELECT * FROM stranger.demo.users",
            "Cannot log in",
            "INSERT INTO reader" + row,
            "LOAD_PRIV",
            "INSERT INTO doris.demo.users VALUES (1, 'a')",
            "differ in number",
            "INSERT INTO doris.demo.users SELECT 2 AS score, 'a' AS name, 1 AS id, '{}' AS"
                + " user_info",
            "differ in order",
            "INSERT INTO doris.demo.users VALUES ('one', 'a', 2, '{}')",
            "differ in type",
            "SELECT * FROM doris.demo.user",
            "Flink refuses",
            "SELECT * FROM doris.demo.absent",
            "Check the name",
            "SET 'restart-strategy.type' = 'none'; INSERT INTO doris.demo.users VALUES (1, 'a', 2,"
                + " 'no JSON')",
            "too many filtered rows");
    for (Map.Entry<String, String> failure : failures.entrySet()) {
      Result result = sql("-e", failure.getKey()).says("-e, line 1: ", failure.getValue());
      assertThat(result.exitCode()).isPositive();
      assertThat(result.err().lines().filter(line -> !line.startsWith("Picked up"))).hasSize(1);
    }
    quiet(
            flink(
                    "--cluster",
                    "127.0.0.1:" + closedPort(),
                    "--conf=rest.retry.delay=10",
                    "-e",
                    "SELECT 1")
                .result())
        .exits(1)
        .says("Cannot reach the Flink cluster");
    assertThat(doris.rows("demo", "users")).isEmpty();
  }
}
