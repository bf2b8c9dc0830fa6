package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import imgest.Imgest;
import imgest.api.RunReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A run that ingests nothing must not look like one that did its job. */
class NothingIngestedTest extends CliTestBase {
  private Path papers;
  private Path catalog;

  @BeforeEach
  void aFolderWithoutImages() throws IOException {
    environment.put("IMGEST_STORE", home.resolve("store").toString());
    papers = Files.createDirectory(home.resolve("papers"));
    catalog = Files.writeString(papers.resolve("catalog.csv"), "sku,path\n");
  }

  @Test
  void namedItemsThatAreNoImagesFailTheRun() throws IOException {
    imgest("run", catalog).exits(1).says("catalog.csv", "--from");
    imgest("run", catalog, "--dry-run").exits(1);
    imgest("run", "--from", Files.writeString(home.resolve("list"), catalog.toString())).exits(1);
    assertThat(imgest("status").out()).contains("failed").doesNotContain("succeeded");
  }

  @Test
  void anEmptyListOrAFilterIsOnlyAWarning() throws IOException {
    imgest("run", "--from", Files.createFile(home.resolve("list"))).exits(0).says("list is empty");
    imgest("run", images.resolve("house.png"), "--exclude", "*.png").exits(0).says("--exclude");
  }

  @Test
  void aFolderWithoutImagesGetsAWarningInItsRecord() {
    imgest("run", papers).exits(0).says("Found no image under " + papers);
    Result result = ingest(papers).exits(0).says("Found no image under " + papers);
    JsonNode summary = result.json("summary").get(0);

    assertThat(summary.get("warnings")).hasSize(1);
    assertThat(imgest("status", "--run", summary.get("run_id").asText()).out())
        .contains("succeeded", "Warning: Found no image under " + papers);
  }

  @Test
  void theLibraryReportsBoth() {
    try (Imgest library =
        Imgest.builder().environment(environment).store(home.resolve("store").toString()).open()) {
      assertThat(library.run(catalog).succeeded()).isFalse();
      RunReport folder = library.run(papers);
      assertThat(folder.succeeded()).isTrue();
      assertThat(folder.warnings()).singleElement().asString().contains(papers.toString());
    }
  }

  @Test
  void aWorkflowFollowsTheSameRules() {
    Path file = home.resolve("workflow.yaml");
    imgest("workflow", "init", file).exits(0);
    String store = "store=" + home.resolve("store");
    String export = "export_path=" + home.resolve("export");

    imgest(
            "workflow",
            "run",
            file,
            "--set",
            store,
            "--set",
            export,
            "--set",
            "data_path=" + catalog)
        .exits(1)
        .says("catalog.csv is not an image file");
    imgest("workflow", "run", file, "--set", store, "--set", export, "--set", "data_path=" + papers)
        .exits(0)
        .says("Found no image under " + papers);
  }

  @Test
  void aWorkersRunInWhichEveryFileFailsHasFailed() throws Exception {
    Path bad = Files.createDirectory(images.resolve("bad"));
    Path empty = Files.createDirectory(images.resolve("empty"));
    Files.setLastModifiedTime(
        Files.writeString(bad.resolve("a.png"), "not a picture"), FileTime.fromMillis(1000));
    try (Served server = Served.watching(this)) {
      assertThat(runOver(server, bad).get("state").asText()).isEqualTo("failed");
      JsonNode idle = runOver(server, empty);
      assertThat(idle.get("state").asText()).isEqualTo("succeeded");
      assertThat(idle.get("warnings")).hasSize(1);
    }
  }

  private static JsonNode runOver(Served server, Path folder) throws Exception {
    return server.awaitRun(
        server.post("/api/runs", Map.of("path", folder.toString())).json().get("run_id").asText());
  }
}
