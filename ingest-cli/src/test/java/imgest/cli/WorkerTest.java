package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;

/** A worker follows its folder, on every kind of store. */
class WorkerTest extends EveryStoreTestBase {
  @Test
  void eventsBringNewChangedAndMovedInFiles() throws Exception {
    try (Served server = Served.watching(this)) {
      server.awaitRows(EXAMPLES);
      JsonNode before = server.get("/api/row", "path", images.resolve("house.png")).json();
      change("house.png");
      change("新 图.png");
      change(".hidden.png");
      Files.createDirectories(images.resolve("a/b"));
      change("a/b/deep.png");
      Files.createDirectories(home.resolve("elsewhere/inner"));
      change("../elsewhere/inner/moved.png");
      Files.move(home.resolve("elsewhere"), images.resolve("moved"));
      Files.createSymbolicLink(images.resolve("a/loop"), images);
      server.awaitRows(EXAMPLES + 3);
      change("moved/inner/later.png");
      server.awaitRows(EXAMPLES + 4);
      eventually(
          () ->
              !server
                  .get("/api/row", "path", images.resolve("house.png"))
                  .json()
                  .get("embedding")
                  .equals(before.get("embedding")));

      assertThat(
              server
                  .post("/api/search?k=1", Files.readAllBytes(images.resolve("新 图.png")))
                  .json()
                  .findValuesAsText("path"))
          .containsExactly(images.resolve("新 图.png").toString());
      assertThat(server.log()).containsOnlyOnce("Embedding with");
    }
    assertEqualsACleanRun();
  }

  @Test
  void deletesOnlyWithPruneAndUnderItsGuards() throws Exception {
    ingest().exits(0);
    Files.delete(images.resolve("house.png"));
    try (Served server = Served.watching(this, "--scan-every", 0.1)) {
      server.awaitAnotherRun();
      assertThat(server.paths()).hasSize(EXAMPLES);
    }
    try (Served server = Served.watching(this, "--scan-every", 0.1, "--prune")) {
      server.awaitRows(EXAMPLES - 1);
      Files.move(images, home.resolve("unmounted"));
      Files.createDirectory(images);
      eventually(
          () ->
              server
                  .get("/api/status")
                  .json()
                  .get("problem")
                  .asText()
                  .contains("volume is mounted"));
      PathUtils.deleteDirectory(images);
      server.awaitAnotherRun();
      assertThat(server.paths()).hasSize(EXAMPLES - 1);

      Files.move(home.resolve("unmounted"), images);
      eventually(() -> server.get("/api/status").json().get("problem").isNull());
    }
  }
}
