package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import imgest.api.ModelApi;
import imgest.testkit.doris.Privilege;
import imgest.testkit.doris.ServerKind;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;

/** What a worker does about unfinished and bad files, outages, other workers and signals. */
class WorkerHabitsTest extends DorisTestBase {
  private static final String FAILED = "imgest_files_total{outcome=\"failed\"}";

  @Test
  void waitsForAFileThatIsStillBeingWritten() throws Exception {
    byte[] picture = Files.readAllBytes(images.resolve("house.png"));
    try (Served server = Served.watching(this, "--settle", 3, "--scan-every", 0.1)) {
      try (OutputStream file = Files.newOutputStream(images.resolve("slow.png"))) {
        for (int at = 0; at < picture.length; at += picture.length / 20) {
          file.write(picture, at, Math.min(picture.length / 20, picture.length - at));
          Thread.sleep(200);
        }
      }
      server.awaitRows(EXAMPLES + 1);
      assertThat(server.metric(FAILED)).isZero();
    }
  }

  @Test
  void aFailedFileIsTriedAgainOnlyOnceItChanges() throws Exception {
    try (Served server = Served.watching(this, "--scan-every", 0.1)) {
      Files.writeString(images.resolve("bad.png"), "not a picture");
      eventually(() -> server.metric(FAILED) == 1);
      server.awaitRows(EXAMPLES);
      server.awaitAnotherRun();
      server.awaitAnotherRun();

      JsonNode scan =
          server.runs().stream()
              .filter(run -> run.hasNonNull("ended_at"))
              .findFirst()
              .orElseThrow();
      assertThat(scan.get("known_failed").asInt()).isOne();
      assertThat(scan.get("total").asInt()).as("files that it read").isZero();
      assertThat(
              server
                  .awaitRun(server.post("/api/runs", Map.of()).json().get("run_id").asText())
                  .findValuesAsText("path"))
          .containsExactly(images + "/bad.png");
      // Only a run over that file alone has failed.
      assertThat(server.runs())
          .filteredOn(run -> run.hasNonNull("ended_at"))
          .allMatch(
              run ->
                  run.get("state").asText().equals("failed") == (run.get("scanned").asInt() == 1));
      assertThat(server.log()).containsOnlyOnce("bad.png");
      change("bad.png");
      server.awaitRows(EXAMPLES + 1);
    }
  }

  @Test
  void aScanFindsWhatSendsNoEventAndIdleScansShareARecord() throws Exception {
    change("../target.png");
    Files.createSymbolicLink(images.resolve("link.png"), home.resolve("target.png"));
    ingest().exits(0);
    try (Served server = Served.watching(this, "--scan-every", 0.1)) {
      for (int i = 0; i < 3; i++) {
        server.awaitAnotherRun();
      }
      assertThat(server.runs())
          .filteredOn(run -> run.get("origin").asText().equals("worker"))
          .hasSizeBetween(1, 2);

      change("../target.png");
      eventually(() -> server.metric("imgest_files_total{outcome=\"embedded\"}") == 1);
    }
    assertEqualsACleanRun();
  }

  @Test
  void aNewFileDoesNotWaitBehindALongRun() throws Exception {
    for (int i = 0; i < 900; i++) {
      change(i + ".png");
      Files.setLastModifiedTime(images.resolve(i + ".png"), FileTime.fromMillis(1_000_000));
    }
    try (EmbeddingServer model = new EmbeddingServer(ModelApi.INFINITY);
        Served server =
            Served.watching(
                this,
                "--model",
                model.url(),
                "--threads",
                1,
                "--requests",
                1,
                "--batch-size",
                1,
                "--load-age",
                1,
                "--skip-existing")) {
      model.slowDown(Duration.ofMillis(100));
      eventually(() -> server.runs().stream().anyMatch(run -> run.get("total").asInt() >= 900));
      change("urgent.png");
      eventually(() -> server.paths().contains(images.resolve("urgent.png").toString()));
      Path urgent = images.resolve("urgent.png");
      JsonNode row = server.get("/api/row", "path", urgent).json();
      change("urgent.png");
      change("next.png");
      eventually(() -> server.paths().contains(images.resolve("next.png").toString()));
      assertThat(server.get("/api/row", "path", urgent).json()).isEqualTo(row);
      assertThat(server.paths()).hasSizeLessThan(900);
    }
  }

  private void assertEqualsACleanRunOn(String name) throws IOException {
    environment.put("IMGEST_STORE", name);
    assertEqualsACleanRun();
  }

  @Test
  void ridesOutAnOutageAndADroppedTable() throws Exception {
    start(ServerKind.APACHE);
    doris.beginOutage();
    try (Served server =
        new Served(
            this,
            "--watch",
            images,
            "--model",
            TEXT_MODEL,
            "--store",
            store,
            "--settle",
            0.2,
            "--retries",
            0,
            "--scan-every",
            1)) {
      eventually(() -> server.log().contains("Trying again"));
      server.get("/readyz").refuses(503, "query port");
      server.get("/api/search", "text", "a cat").refuses(503, "store_unavailable");
      assertThat(server.get("/healthz").status()).isEqualTo(200);
      doris.settle();
      server.ready().awaitRows(EXAMPLES);

      int warnings = server.log().split("Trying again").length;
      doris.beginOutage();
      change("meanwhile.png");
      eventually(() -> server.log().split("Trying again").length > warnings);
      doris.settle();
      eventually(() -> rows().size() == EXAMPLES + 1);

      doris.execute("DROP TABLE `default`.t");
      eventually(
          () ->
              server.log().split("Embedding with").length > 3
                  && server.get("/api/rows").text().split("\"path\"").length == EXAMPLES + 2);
    }
    assertEqualsACleanRunOn(store);
  }

  @Test
  void aDeletedStoreOrRootIsMadeGoodWithoutWaitingForAScan() throws Exception {
    Path index = home.resolve("index");
    try (Served server = Served.watching(this, "--store", index)) {
      server.awaitRows(EXAMPLES);
      server.awaitRun(server.post("/api/runs", Map.of()).json().get("run_id").asText());
      Path away = Files.move(index, home.resolve("away"));
      eventually(() -> server.log().contains("Filling it again"));
      eventually(() -> server.get("/api/status").text().contains("\"rows\":12"));
      assertThat(List.of(index, away)).allMatch(Files::isDirectory);

      PathUtils.deleteDirectory(images);
      Files.createDirectory(images);
      change("again.png");
      eventually(() -> server.get("/api/status").text().contains("\"rows\":13"));
    }
  }

  @Test
  void shardsSplitAVolumeAndEachHasOneWorker() throws Exception {
    start(ServerKind.APACHE);
    try (Served first = Served.watching(this, "--store", store, "--shard", "0/2");
        Served second = Served.watching(this, "--store", store, "--shard", "1/2")) {
      for (int i = 0; i < 20; i++) {
        change(i + ".png");
      }
      String embedded = "imgest_files_total{outcome=\"embedded\"}";
      eventually(() -> first.metric(embedded) + second.metric(embedded) == EXAMPLES + 20);
      assertThat(List.of(first.metric(embedded), second.metric(embedded)))
          .allMatch(count -> count > 0);
      assertThat(rows()).hasSize(EXAMPLES + 20);
      imgest("serve", "--port", 0, "--watch", images, "--store", store, "--shard", "1/2")
          .exits(1)
          .says("another run is writing");
    }
  }

  @Test
  void aReaderNeedsNoWritePrivilegeAndNoImagesAndSeesLaterRows() throws Exception {
    start(ServerKind.APACHE);
    load().exits(0);
    doris.addUser("reader", PASSWORD, Privilege.SELECT);
    try (Served server =
        new Served(
                this,
                "--store",
                doris.storeUri("reader", "default", "t"),
                "--state-dir",
                home.resolve("unused"))
            .ready()) {
      change("later.png");
      load().exits(0);
      PathUtils.deleteDirectory(images);

      assertThat(server.get("/api/search", "text", "a cat", "k", 50).json().get("hits"))
          .hasSize(EXAMPLES + 1);
      server.get("/api/thumbnail", "path", images.resolve("later.png")).refuses(404, "not mounted");
      server.post("/api/runs", Map.of()).refuses(403, "only reads");
    }
    assertThat(home.resolve("unused")).doesNotExist();
  }

  @Test
  void aReaderFollowsAStoreThatIsMadeLaterOrAnew() throws Exception {
    Path index = home.resolve("index");
    try (Served server = new Served(this, "--store", index)) {
      server.get("/readyz").refuses(503, "There is no store");
      ingest("--store", index).exits(0);
      server.ready().awaitRows(EXAMPLES);

      PathUtils.deleteDirectory(index);
      run("--store", index, "--model", OTHER_MODEL, "--include", "house.png").exits(0);
      eventually(() -> server.get("/api/status").text().contains("\"text_search\":false"));
      assertThat(
              server
                  .post("/api/search", Files.readAllBytes(images.resolve("house.png")))
                  .json()
                  .findValue("score")
                  .asDouble())
          .isGreaterThan(0.999);
      server.get("/api/search", "text", "a cat").refuses(422, "reads only images");
    }
  }

  @Test
  void mistakesEndItAtTheStart() throws Exception {
    start(ServerKind.APACHE);
    imgest("serve", "--watch", home.resolve("absent")).exits(1).says("Cannot scan", "mounted");
    imgest("serve", "--watch", images.resolve("house.png")).exits(2).says("single file");
    imgest("serve", "--prune").exits(2).says("need --watch");
    imgest("serve", "--watch", images, "--scan-every", 0).exits(2).says("--scan-every");
    imgest("serve", "--port", 0, "--watch", images, "--model", TEXT_MODEL, "--dim", 2)
        .exits(2)
        .says("--dim 2");
    imgest("serve", "--port", doris.queryPort()).exits(1).says("Cannot listen", "--port");
    environment.put("DORIS_PASSWORD", "wrong");
    environment.put("IMGEST_PORT", "tcp://127.0.0.1:1");
    imgest("serve", "--store", store).exits(1).says("Cannot log in");
  }

  @Test
  void sigtermStoresWhatIsEmbeddedAndExitsWithZero() throws Exception {
    for (int i = 0; i < 1500; i++) {
      change(i + ".png");
    }
    start(ServerKind.APACHE);
    environment.put("IMGEST_STORE", store);
    Child child =
        Child.of(
            this,
            List.of(),
            "serve",
            "--port",
            0,
            "--watch",
            images,
            "--model",
            TEXT_MODEL,
            "--settle",
            0.1,
            "--load-age",
            3600,
            "--threads",
            1);
    Callable<JsonNode> record =
        () ->
            imgest("status", "--run", "last", "--json").json("run").stream()
                .findFirst()
                .orElse(new ObjectMapper().nullNode());
    eventually(() -> record.call().path("done").asInt() > 0);
    child.process().destroy();

    child.result().exits(0);
    JsonNode last = record.call();
    assertThat(last.get("state").asText()).isIn("stopped", "succeeded");
    assertThat(rows()).isNotEmpty().hasSize(last.get("done").asInt());
  }
}
