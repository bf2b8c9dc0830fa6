package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The review of duplicates. */
class PageDuplicatesTest extends PageTestBase {

  @Test
  void aPersonChoosesWhatToKeepAndGetsTheListOfTheOthers() throws Exception {
    Path twin = Files.copy(images.resolve("house.png"), images.resolve("outdoors/twin.png"));
    for (int i = 0; i < 101; i++) {
      Files.copy(images.resolve("chessboard.png"), images.resolve("chessboard-" + i + ".png"));
    }
    ingest().exits(0);
    browser.executeCdpCommand(
        "Browser.setDownloadBehavior",
        Map.of("behavior", "allow", "downloadPath", home.toString()));
    try (Served server = new Served(this).ready()) {
      browser.get(server.url + "#duplicates");
      awaitText("h2", either("102 identical files", "102 个完全相同的文件"));
      assertThat(texts(".copy")).hasSize(104);
      assertThat(texts(".kept").get(1))
          .contains("house.png", images.toString(), " kB · ", " × ", either("suggested", "建议"))
          .containsPattern("\\d{4}-\\d\\d-\\d\\d");
      click("[id='keep-" + twin + "']");
      awaitText(".kept", "twin.png");
      click(".download");

      Path list = home.resolve("duplicates.txt");
      eventually(() -> Files.exists(list) && Files.size(list) > 0);
      assertThat(Files.readAllLines(list))
          .hasSize(102)
          .contains(images + "/house.png")
          .doesNotContain(twin.toString(), images + "/chessboard.png");
      awaitText("#announcement", "102");
    }
  }

  @Test
  void theGroupsFollowTheFilesAndTheTable() throws Exception {
    try (Served server = Served.watching(this)) {
      server.awaitRows(EXAMPLES);
      eventually(() -> server.get("/api/status").json().get("run_id").isNull());
      browser.get(server.url + "#duplicates");
      awaitText(".state", either("No duplicates.", "没有重复图片"));
      Path twin = Files.copy(images.resolve("house.png"), images.resolve("twin.png"));
      server.awaitRows(EXAMPLES + 1);
      browser.navigate().refresh();
      awaitText(".divider", either("The table has changed", "数据表已有变化"));
      click(".again");
      awaitCount(".copy img", 2);
      screenshot("duplicates");

      Files.delete(twin);
      browser.navigate().refresh();
      awaitText(".state", either("No duplicates.", "没有重复图片"));
    }
  }

  @Test
  void aGroupThatHasChangedSinceItsReviewIsNotListed() throws Exception {
    Path first = Files.copy(images.resolve("house.png"), images.resolve("a.png"));
    Files.copy(first, images.resolve("b.png"));
    Files.createSymbolicLink(images.resolve("link.png"), images.resolve("chessboard.png"));
    ingest().exits(0);
    try (Served server = new Served(this).ready()) {
      browser.get(server.url + "#duplicates");
      awaitText("h2", either("One file under 2 names", "同一个文件的 2 个名称"));
      awaitText(".copy strong", images + "/chessboard.png");
      assertThat(texts(".copy .choice")).hasSize(3);
      click("#keep-0");
      awaitCount(".kept", 0);

      Files.delete(first);
      click(".download");
      awaitText("#announcement", either("nothing was downloaded", "没有下载清单"));
      awaitCount(".copy", 4);
      assertThat(texts(".kept")).isEmpty();
      click(".download:enabled");
      awaitText("#announcement", either("no file to list", "没有可列入清单的文件"));
    }
  }
}
