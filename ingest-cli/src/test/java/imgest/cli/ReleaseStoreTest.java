package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import imgest.Imgest;
import imgest.api.Hit;
import imgest.testkit.doris.sql.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Uses the embedded store, state folder, workflow and manifests that release 0.1.0 wrote. */
class ReleaseStoreTest extends ReleaseDataTestBase {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String UNCHANGED = "scanned=13 unchanged=12 known_failed=1";

  private Path folder;

  @BeforeEach
  void storeAndState() throws IOException {
    folder = useStore("store");
    Release.copyState(Release.ROOT + "/store", state, folder.toString());
  }

  @Test
  void readingGivesEveryRowAndChangesNoByte() throws Exception {
    assertHoldsTheReleasesRows();
    assertThat(imgest("list", "--json").exits(0).json("row")).hasSize(12);
    assertThat(imgest("status", "--json").exits(0).json("status").get(0).get("rows").asInt())
        .isEqualTo(12);
    assertFindsItself(images.resolve("house.png"));
    assertThat(found("a tree", "-k", 100)).hasSize(12).doesNotContain(local("gone.png"));
    assertThat(found("a tree", "--folder", images.resolve("outdoors"))).hasSize(4);
    assertThat(found("a tree", "--since", "2023-05", "--until", "2023-05"))
        .containsExactly(local("outdoors/sunset.jpg"));
    assertThat(imgest("duplicates", "--min-score", -1, "--json").exits(0).json("group"))
        .singleElement()
        .satisfies(group -> assertThat(group.get("paths")).hasSize(12));
    imgest("doctor").exits(0);
    // The broken file is planned, since this decoder has not tried it.
    run("--dry-run").exits(0).counts("scanned=13 unchanged=12");
    try (Served server = new Served(this).ready()) {
      JsonNode hits = server.get("/api/search", "path", local("house.png"), "k", 100).json();
      assertThat(hits.findValuesAsText("path")).contains(local("red-circle.png"));
    }

    assertThat(Release.hashes(folder)).isEqualTo(Release.hashes(Release.FOLDER.resolve("store")));
  }

  @Test
  void theLibraryFindsEachRowByItsVector() throws IOException {
    try (Imgest library =
        Imgest.builder().environment(Map.of("HOME", "" + home)).store("" + folder).open()) {
      exported(Release.FOLDER.resolve("rows.jsonl"))
          .forEach(
              (path, row) ->
                  assertThat(library.search(vector(row), 1))
                      .extracting(Hit::path)
                      .containsExactly(path));
    }
  }

  @Test
  void aRerunEmbedsNothingAndKeepsEveryRow() throws IOException {
    run().exits(0).counts(UNCHANGED);
    run().exits(0).counts(UNCHANGED);

    assertHoldsTheReleasesRows();
    assertFindsItself(images.resolve("house.png"));
  }

  @Test
  void aRunAddsChangesReusesAndDeletesRows() throws IOException {
    change("new.png");
    change("house.png");
    Files.move(images.resolve("red-circle.png"), images.resolve("renamed.png"));
    Files.delete(images.resolve("outdoors/broken.png"));

    run("--prune").exits(0).counts("scanned=13 embedded=2 reused=1 unchanged=10 deleted=1");

    assertFindsItself(images.resolve("new.png"));
    assertFindsItself(images.resolve("renamed.png"));
    assertFindsItself(images.resolve("outdoors/tree.png"));
    assertEqualsACleanRun();
  }

  @Test
  void rowsCanBeMovedAndRemoved() throws IOException {
    Files.move(images.resolve("outdoors"), images.resolve("outside"));
    imgest("move", images.resolve("outdoors"), images.resolve("outside")).exits(0);
    imgest("remove", images.resolve("house.png")).exits(0);

    assertFindsItself(images.resolve("outside/tree.png"));
    assertThat(found("a tree", "-k", 100)).hasSize(11).doesNotContain(local("house.png"));
  }

  @Test
  void runRecordsAreShownBesideNewOnes() throws IOException {
    JsonNode report = JSON.readTree(Release.FOLDER.resolve("run.report.json").toFile());
    run().exits(0);

    JsonNode runs = imgest("status", "--json").exits(0).json("status").get(0).get("runs");
    assertThat(runs.findValuesAsText("origin"))
        .containsExactlyInAnyOrder("command", "command", "command", "workflow", "workflow");
    JsonNode shown =
        imgest("status", "--run", report.get("run_id").asText(), "--json").json("run").get(0);
    for (String field : List.of("scanned", "embedded", "failed", "deleted", "skipped_by_kind")) {
      assertThat(shown.get(field)).as(field).isEqualTo(report.required(field));
    }
    assertThat(shown.get("state").asText()).isEqualTo("succeeded");
    assertThat(shown.at("/failures/0/path").asText()).endsWith("outdoors/broken.png");
  }

  @Test
  void theWorkflowRunsAgainAndTakesANewFile() throws IOException {
    workflow().exits(0).counts(UNCHANGED);
    change("new.png");
    workflow().exits(0).counts("scanned=14 embedded=1 unchanged=12 known_failed=1");

    assertThat(exported(home.resolve("out.jsonl"))).hasSize(13);
  }

  private Result workflow() {
    return imgest(
        "workflow",
        "run",
        Release.FOLDER.resolve("workflow.yaml"),
        "--json",
        "--set=data_path=" + images,
        "--set=store=" + folder,
        "--set=dim=",
        "--set=max_failed=1",
        "--set=overwrite=true",
        "--set=export_path=" + home.resolve("out.jsonl"));
  }

  @Test
  void eachManifestFeedsTheNextStep() throws IOException {
    imgest(
            "workflow",
            "step",
            "multimodal_ingest",
            "--json",
            "--set=store=" + folder,
            "--set=dim=",
            "--set=max_failed=1",
            "--input=" + manifest("files.jsonl"),
            "--output=" + home.resolve("next.jsonl"))
        .exits(0)
        .counts(UNCHANGED);
    Path out = home.resolve("out.jsonl");
    imgest(
            "workflow",
            "step",
            "data_exporter",
            "--set=export_path=" + out,
            "--input=" + manifest("ingested.jsonl"))
        .exits(0);

    assertThat(exported(out).keySet())
        .isEqualTo(exported(Release.FOLDER.resolve("rows.jsonl")).keySet());
  }

  /** Copies a manifest, whose paths are those of the machine that reads it. */
  private Path manifest(String name) throws IOException {
    String text = Files.readString(Release.FOLDER.resolve(name));
    return Files.writeString(home.resolve(name), text.replace(Release.ROOT, home.toString()));
  }

  private void assertHoldsTheReleasesRows() throws IOException {
    Path file = home.resolve("now.jsonl");
    imgest("export", file).exits(0);
    Map<String, JsonNode> now = exported(file);
    Map<String, JsonNode> then = exported(Release.FOLDER.resolve("rows.jsonl"));
    assertThat(now).containsOnlyKeys(then.keySet());
    then.forEach(
        (path, row) -> {
          assertThat(vector(now.get(path))).containsExactly(vector(row), within(1e-6f));
          ((ObjectNode) row).remove("embedding");
          assertThat(now.get(path).properties()).containsAll(row.properties());
        });
  }

  private static Map<String, JsonNode> exported(Path file) throws IOException {
    Map<String, JsonNode> rows = new HashMap<>();
    for (String line : Files.readAllLines(file)) {
      JsonNode row = JSON.readTree(line);
      assertThat(rows.put(row.get("images").asText(), row)).isNull();
    }
    return rows;
  }

  private List<String> found(Object... query) {
    Object[] words = Stream.concat(Stream.of("search", "--paths-only"), Stream.of(query)).toArray();
    return imgest(words).exits(0).out().lines().toList();
  }

  private String local(String picture) {
    return images.resolve(picture).toString();
  }
}
