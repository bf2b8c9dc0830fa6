package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.api.ModelApi;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** What the page says when something changes or fails, and how it recovers. */
class PageTroubleTest extends PageTestBase {
  @Test
  void saysWhatIsMissingOrWrong() throws Exception {
    Path empty = Files.createDirectory(home.resolve("empty"));
    Files.writeString(images.resolve("notes.png"), "not a picture");
    environment.put("IMGEST_TOKEN", "0123456789abcdef");
    try (Served server =
        new Served(this, "--watch", empty, "--model", TEXT_MODEL, "--settle", 0.2).ready()) {
      browser.get(server.url.toString());
      awaitText("form", either("needs its token", "需要令牌"));
      press("wrong", Keys.ENTER);
      awaitText("form", either("That token is wrong", "令牌不正确"));
      press("0123456789abcdef", Keys.ENTER);
      awaitText(".state", either("There are no images yet", "还没有图片"));
      eventually(() -> find("#store").getText().contains(either("Rows: 0", "0 行")));
      screenshot("empty");

      Files.copy(images.resolve("house.png"), empty.resolve("house.png"));
      eventually(() -> texts(".tile img").size() == 1);
      give("drop", "notes.png");
      awaitText(".error", either("cannot be read as a picture", "无法将该文件作为图片读取"));
      screenshot("error");
      Files.delete(empty.resolve("house.png"));
      browser.navigate().back();
      // The browser keeps a picture for a moment.
      browser.executeCdpCommand("Network.clearBrowserCache", Map.of());
      search("a house");
      awaitText(".tile", either("The file is gone", "文件已不存在"));
      click(".tile");
      awaitText("dialog", "imgest remove");
      press(Keys.ESCAPE);
    }
    awaitText("#problem", either("The server does not answer", "服务没有响应"));
  }

  @Test
  void showsARunsWarnings() throws Exception {
    try (Served server = Served.watching(this)) {
      server.awaitRows(EXAMPLES);
      String empty = Files.createDirectory(images.resolve("nothing-yet")).toString();
      server.post("/api/runs", Map.of("path", empty)).json();
      browser.get(server.url + "#runs");
      eventually(
          () ->
              texts("summary").stream()
                  .anyMatch(s -> s.matches(either("Succeeded.*Requested.*", "成功.*手动触发.*"))));
      find("summary").click();
      awaitText(".run p", "nothing-yet");
    }
  }

  @Test
  void showsARunsProgressAsItGoes() throws Exception {
    try (EmbeddingServer model = new EmbeddingServer(ModelApi.INFINITY);
        Served server =
            Served.watching(this, "--model", model.url(), "--requests", 1, "--batch-size", 1)) {
      server.awaitRows(EXAMPLES);
      browser.get(server.url + "#runs");
      click("main .bar button");
      awaitText("summary", either("Requested", "手动触发"));

      model.slowDown(Duration.ofMillis(600));
      server.post("/api/runs", Map.of("reembed", true)).json();
      eventually(
          () ->
              texts("summary")
                  .get(0)
                  .matches(either("Running.* [1-9]\\d* of 12.*", "运行中.* [1-9]\\d* / 12.*")));
      screenshot("runs");
      model.slowDown(Duration.ZERO);
      eventually(
          () ->
              texts("summary").get(0).matches(either("Succeeded.*12 embedded.*", "成功.*已入库 12.*")));
    }
  }

  @Test
  void goesOnByItselfAfterAnOutageOfTheStore() throws Exception {
    environment.put("IMGEST_RETRY_DELAY_MS", "1");
    try (Stores.Started store = Stores.APACHE.start(home);
        Served server = Served.watching(this, "--store", store.name())) {
      server.awaitRows(EXAMPLES);
      store.doris().beginOutage();
      browser.get(server.url + "#runs");
      awaitText("#problem", either("The table", "数据表"));
      awaitText("button", either("Scan now", "立即扫描"));
      click("nav a");
      awaitText(".error", either("cannot be reached", "无法连接数据表"));
      server.get("/api/rows").refuses(503, "store_unavailable");
      store.doris().settle();

      awaitCount(".tile img", EXAMPLES);
      awaitCount("#problem", 0);
      assertThat(server.paths()).hasSize(EXAMPLES);
    }
  }

  @Test
  void namesAMissingFolderUntilItIsBack() throws Exception {
    try (Served server = Served.watching(this)) {
      server.awaitRows(EXAMPLES);
      browser.get(server.url + "#runs");
      Files.move(images, home.resolve("away"));
      click("main .bar button");
      awaitText("#problem", either("is missing: ", "找不到被监视的文件夹：") + images);
      Files.move(home.resolve("away"), images);
      click("main .bar button");
      awaitCount("#problem", 0);
      assertThat(server.paths()).hasSize(EXAMPLES);
    }
  }

  @Test
  void asksAgainWhenTheTokenHasChanged() throws Exception {
    ingest().exits(0);
    environment.put("IMGEST_TOKEN", "0123456789abcdef");
    int port;
    try (Served server = new Served(this).ready()) {
      port = server.url.getPort();
      browser.get(server.url + "#runs");
      awaitCount("#token", 1);
      press("0123456789abcdef", Keys.ENTER);
      awaitCount(".run", 1);
    }
    environment.put("IMGEST_TOKEN", "fedcba9876543210");
    try (Served server = new Served(this, "--port", port).ready()) {
      awaitCount("#token", 1);
      assertThat(texts(".run")).isEmpty();
      press("fedcba9876543210", Keys.ENTER);
      awaitCount(".run", 1);
    }
  }
}
