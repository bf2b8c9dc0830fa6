package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import imgest.api.ModelApi;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;

/** The page in headless Chromium. It leaves its screenshots in target/screenshots. */
class PageTest extends CliTestBase {
  private static final String MARKUP = "<img src=x onerror=alert(1)>.jpg";

  private static ChromeDriver browser;

  @BeforeAll
  static void openBrowser() {
    Optional<File> driver = Child.onPath("chromedriver");
    Optional<File> chromium = Child.onPath("chromium", "chromium-browser", "google-chrome");
    assumeTrue(
        Boolean.getBoolean("imgest.requireBrowser") || (driver.isPresent() && chromium.isPresent()),
        "chromium and chromedriver are not on PATH");
    ChromeOptions options =
        new ChromeOptions()
            .setBinary(chromium.orElseThrow())
            .addArguments(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--disable-dev-shm-usage",
                "--no-proxy-server",
                "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
                "--accept-lang=en");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox");
    }
    options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "ALL"));
    browser =
        new ChromeDriver(
            new ChromeDriverService.Builder().usingDriverExecutable(driver.orElseThrow()).build(),
            options);
  }

  @AfterAll
  static void closeBrowser() {
    if (browser != null) {
      browser.quit();
    }
  }

  @BeforeEach
  void desktop() {
    resize(1200, 800);
  }

  /** A script's error shows in the log, and so does anything that the content policy blocks. */
  @AfterEach
  void onlyRefusedRequestsWereLogged() {
    browser.get("about:blank");
    assertThat(browser.manage().logs().get(LogType.BROWSER).getAll())
        .filteredOn(entry -> entry.getLevel().equals(Level.SEVERE))
        .allMatch(
            entry ->
                entry
                    .getMessage()
                    .matches("http://127.0.0.1:\\d+/api/.*Failed to load resource.*"));
  }

  private static void resize(int width, int height) {
    browser.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  @SuppressWarnings("unchecked")
  private static List<String> texts(String selector) {
    return (List<String>)
        browser.executeScript(
            "return [...document.querySelectorAll(arguments[0])].filter(n =>"
                + " n.checkVisibility()).map(n => n.textContent)",
            selector);
  }

  private static void awaitText(String selector, String words) throws Exception {
    eventually(() -> texts(selector).stream().anyMatch(text -> text.contains(words)));
  }

  private static WebElement find(String selector) {
    return browser.findElement(By.cssSelector(selector));
  }

  private static void press(CharSequence... keys) {
    new org.openqa.selenium.interactions.Actions(browser).sendKeys(keys).perform();
  }

  private static void screenshot(String name) throws IOException {
    Path folder = Files.createDirectories(Path.of("target/screenshots"));
    Files.write(folder.resolve(name + ".png"), browser.getScreenshotAs(OutputType.BYTES));
  }

  private void give(String event, String file) throws IOException {
    browser.executeScript(
        """
        const [kind, name, bytes] = arguments, data = new DataTransfer();
        data.items.add(new File([Uint8Array.from(atob(bytes), c => c.charCodeAt(0))], name));
        document.body.dispatchEvent(kind === "drop"
            ? new DragEvent(kind, {dataTransfer: data, bubbles: true, cancelable: true})
            : new ClipboardEvent(kind, {clipboardData: data, bubbles: true, cancelable: true}));
        """,
        event,
        file,
        Base64.getEncoder().encodeToString(Files.readAllBytes(images.resolve(file))));
  }

  @Test
  void searchesByKeyboardAloneAndByEveryWayOfGivingAPicture() throws Exception {
    for (int i = 0; i < 50; i++) {
      change("z" + i + ".png");
    }
    ingest().exits(0);
    try (Served server = new Served(this).ready()) {
      browser.get(server.url.toString());
      eventually(() -> texts(".tile img").size() > EXAMPLES);
      screenshot("grid");
      find(".more").sendKeys(Keys.ENTER);
      eventually(() -> texts(".tile").size() == EXAMPLES + 50 && texts(".more").isEmpty());

      press("/", "a red circle", Keys.ENTER);
      awaitText("h1", "Results for “a red circle”");
      List<String> expected =
          server
              .get("/api/search", "text", "a red circle", "k", 60)
              .json()
              .findValuesAsText("path");
      assertThat(texts(".name"))
          .isEqualTo(
              expected.stream().map(path -> Path.of(path).getFileName().toString()).toList());
      press(Keys.TAB, Keys.TAB, Keys.TAB, Keys.TAB, Keys.ARROW_RIGHT, Keys.ENTER);
      awaitText("dialog dd", "sha256:");
      assertThat(texts("dialog dd").get(0)).isEqualTo(expected.get(1));
      eventually(() -> texts("dialog img").size() == 1);
      screenshot("detail");
      press(Keys.ESCAPE, Keys.ENTER);
      awaitText("dialog", "More like this");
      press(Keys.ENTER);
      awaitText("h1", "Like " + Path.of(expected.get(1)).getFileName());

      give("drop", "house.png");
      awaitFirstHit("house.png");
      give("paste", "red-heart.jpg");
      awaitFirstHit("red-heart.jpg");
      find("#file").sendKeys(images.resolve("chessboard.png").toString());
      awaitFirstHit("chessboard.png");
    }
  }

  private static void awaitFirstHit(String name) throws Exception {
    awaitText("h1", "Like " + name);
    assertThat(texts(".caption").get(0)).isEqualTo(name + "1.000");
  }

  @Test
  void everyViewShowsNamesAsTextAndFitsAPhoneInBothLanguages() throws Exception {
    Files.copy(images.resolve("red-heart.jpg"), images.resolve(MARKUP));
    Files.writeString(images.resolve("outdoors").resolve(MARKUP), "not a picture");
    Files.copy(images.resolve("red-heart.jpg"), images.resolve("a\u202egnp.jpg"));
    ingest().exits(3);
    resize(360, 740);
    try (Served server = new Served(this).ready()) {
      browser.get(server.url.toString());
      for (String language : List.of("en", "zh-CN")) {
        for (String view : List.of("duplicates", "table", "runs", "images")) {
          find("nav a[href='#" + view + "']").click();
          eventually(
              () ->
                  texts("nav a[aria-current][href='#" + view + "']").size() == 1
                      && !texts("h1").isEmpty());
          if (view.equals("runs")) {
            find("summary").sendKeys(Keys.ENTER);
          }
          awaitText(view.equals("runs") ? "li" : "td, .name", MARKUP);
          assertThat(texts("img[src=x]")).isEmpty();
          if (!view.equals("runs")) {
            awaitText("td, .name", "a\\u202egnp.jpg");
          }
          assertThat(
                  browser.executeScript(
                      "return document.documentElement.scrollWidth <= innerWidth"))
              .isEqualTo(true);
          assertThat(find("body").getText()).doesNotContain("undefined", "null");
          screenshot("phone-" + view + "-" + language);
        }
        find(".tile").click();
        awaitText("dialog h2", MARKUP);
        screenshot("phone-detail-" + language);
        press(Keys.ESCAPE);
        assertThat(find("html").getDomAttribute("lang")).isEqualTo(language);
        assertThat(texts("nav a").get(0)).isEqualTo(language.equals("en") ? "Images" : "图片");
        find("#language").click();
      }
      assertThat(
              (List<?>)
                  browser.executeScript(
                      "return performance.getEntriesByType('resource').map(entry => entry.name)"))
          .isNotEmpty()
          .allMatch(address -> address.toString().contains(server.url.toString()));
    }
  }

  @Test
  void saysWhatIsMissingOrWrong() throws Exception {
    Path empty = Files.createDirectory(home.resolve("empty"));
    Files.writeString(images.resolve("notes.png"), "not a picture");
    environment.put("IMGEST_TOKEN", "0123456789abcdef");
    try (Served server =
        new Served(this, "--watch", empty, "--model", TEXT_MODEL, "--settle", 0.2).ready()) {
      browser.get(server.url.toString());
      awaitText("form", "needs its token");
      press("wrong", Keys.ENTER);
      awaitText("form", "That token is wrong");
      press("0123456789abcdef", Keys.ENTER);
      awaitText(".state", "There are no images yet");
      eventually(() -> find("#store").getText().contains("Rows: 0"));
      screenshot("empty");

      Files.copy(images.resolve("house.png"), empty.resolve("house.png"));
      eventually(() -> texts(".tile img").size() == 1);
      give("drop", "notes.png");
      awaitText(".error", "cannot be read as a picture");
      screenshot("error");
      Files.delete(empty.resolve("house.png"));
      find("nav a").click();
      awaitText(".name", "house.png");
      find(".tile").click();
      awaitText("dialog", "No preview");
      press(Keys.ESCAPE);
    }
    awaitText("#problem", "The server does not answer");
  }

  @Test
  void showsARunsWarnings() throws Exception {
    try (Served server = Served.watching(this)) {
      server.awaitRows(EXAMPLES);
      String empty = Files.createDirectory(images.resolve("nothing-yet")).toString();
      server.post("/api/runs", Map.of("path", empty)).json();
      browser.get(server.url + "#runs");
      eventually(
          () -> texts("summary").stream().anyMatch(s -> s.matches("Succeeded.*Requested.*")));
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
      awaitText("button", "Scan now");
      find("main button").click();
      awaitText("summary", "Requested");

      model.slowDown(Duration.ofMillis(600));
      server.post("/api/runs", Map.of("reembed", true)).json();
      eventually(() -> texts("summary").get(0).matches(".*Running.* [1-9]\\d* of 12.*"));
      screenshot("runs");
      model.slowDown(Duration.ZERO);
      eventually(() -> texts("summary").get(0).matches("Succeeded.*12 embedded.*"));
    }
  }
}
