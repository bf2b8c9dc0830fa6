package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import imgest.Imgest;
import imgest.testkit.doris.ServerKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RunRecordsTest extends DorisTestBase {
  private List<JsonNode> runs() {
    return imgest("status", "--json", "--runs", 1000)
        .exits(0)
        .json("status")
        .get(0)
        .get("runs")
        .valueStream()
        .toList();
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(home)) {
      return all.filter(file -> file.getFileName().toString().matches("run-.*json")).toList();
    }
  }

  @Test
  void everyRunButADryOneLeavesARecordWithoutSecrets() throws IOException {
    start(ServerKind.APACHE);
    environment.put("IMGEST_STORE", store);
    Files.writeString(images.resolve("bad.png"), "not a picture");
    String id =
        ingest("--exclude", "*.gif", "--load-header", "token:s3cret")
            .exits(3)
            .json("summary")
            .get(0)
            .get("run_id")
            .asText();
    ingest("--dry-run").exits(0);
    imgest("run", home.resolve("absent")).exits(1);
    run("--model", "http://user:s3cret@127.0.0.1:" + closedPort() + "/v1?key=s3cret");
    try (Imgest library = Imgest.builder().environment(environment).store(store).open()) {
      library.run(images);
    }

    assertThat(
            runs().stream()
                .map(run -> run.get("origin").asText() + " " + run.get("state").asText()))
        .containsExactly(
            "library succeeded", "command failed", "command failed", "command succeeded");
    assertThat(imgest("status").out())
        .containsPattern(id + " +command +succeeded .* 12 embedded, 1 failed");
    assertThat(imgest("status", "--run", id).out())
        .contains("Started", "Ended", "exclude: [\"*.gif\"]", images + "/bad.png: its content");
    for (Path file : files()) {
      assertThat(Files.readString(file)).doesNotContain("s3cr");
    }
    imgest("status", "--run", "../lock").exits(1).says("no record");
  }

  @Test
  void aRunThatMadeNoStoreStillShowsWhy() {
    run("--model", home.resolve("no-model"));
    assertThat(imgest("status").exits(1).says("There is no store").out()).contains("failed");
  }

  @Test
  void deadRunsShowAsInterruptedDamagedOnesAreLeftOutAndTheOldestGo() throws IOException {
    ingest().exits(0);
    Path real = files().get(0);
    ObjectNode dead = (ObjectNode) new ObjectMapper().readTree(real.toFile());
    dead.put("state", "running")
        .put("started_at", "2020-01-01T00:00:00Z")
        .put("updated_at", "2020-01-01T00:00:00Z")
        .putNull("ended_at");
    for (int i = 0; i < 510; i++) {
      Files.writeString(
          real.resolveSibling("run-20200101T000000Z-%06d.json".formatted(i)),
          i == 509 ? "{" : dead.toString());
    }
    ingest().exits(0);

    assertThat(files()).hasSize(500).contains(real);
    assertThat(runs().stream().map(run -> run.get("state").asText()))
        .hasSize(499)
        .startsWith("succeeded", "succeeded", "interrupted");
  }
}
