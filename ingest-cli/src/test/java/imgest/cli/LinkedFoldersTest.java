package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What becomes of rows and watches when links give a folder several names. */
class LinkedFoldersTest extends CliTestBase {
  @BeforeEach
  void aStore() {
    environment.put("IMGEST_STORE", home.resolve("store").toString());
  }

  /** Gives the store rows under a link, as release 0.1.0 wrote them, by naming it as a root. */
  private void storeUnderALink() throws IOException {
    Path link = Files.createSymbolicLink(images.resolve("alias"), images.resolve("outdoors"));
    imgest("run", link, "--model", TEXT_MODEL).exits(0);
  }

  @Test
  void pruningDropsRowsUnderAnotherNameOnceThePictureHasItsOwn() throws IOException {
    storeUnderALink();

    run().exits(0).counts("scanned=12 embedded=8 reused=4 missing=4").says("4 rows are under");
    run("--prune").exits(0).counts("scanned=12 unchanged=12 deleted=4");

    assertEqualsACleanRun();
  }

  @Test
  void pruningKeepsTheOnlyRowOfAPicture() throws IOException {
    change("outdoors/only.png");
    storeUnderALink();
    Files.writeString(images.resolve("outdoors/only.png"), "damaged since");

    run("--prune").exits(3);

    assertThat(rows()).hasSize(EXAMPLES + 1).containsKey(images + "/alias/only.png");
  }

  @Test
  void aRootThatOnlyLinksToAnotherIsNotTakenForUnmounted() throws IOException {
    Path views = Files.createDirectory(home.resolve("views"));
    Files.createSymbolicLink(views.resolve("all"), images);
    imgest("run", views, "--model", TEXT_MODEL).exits(0);

    run(views, "--prune").exits(0).counts("scanned=12 reused=12 deleted=12").says("other names");
  }

  @Test
  void aWorkerGivesNewFilesAndLinksOneName() throws Exception {
    Path outside = Files.createDirectory(home.resolve("outside"));
    change("../outside/a.png");
    Files.createSymbolicLink(outside.resolve("back"), images);
    Files.createSymbolicLink(images.resolve("alias"), images.resolve("outdoors"));
    try (Served server = Served.watching(this, "--scan-every", 3600, "--settle", 0.1)) {
      server.awaitRows(EXAMPLES);
      Files.createSymbolicLink(images.resolve("first"), outside);
      server.awaitRows(EXAMPLES + 1);
      Files.createSymbolicLink(images.resolve("second"), outside);
      change("outdoors/new.png");
      server.awaitRows(EXAMPLES + 2);
      change("../outside/b.png");
      server.awaitRows(EXAMPLES + 3);
    }
    assertEqualsACleanRun();
  }
}
