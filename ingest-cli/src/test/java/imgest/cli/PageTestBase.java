package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogType;

/**
 * Drives the page in headless Chromium, once in each language. Screenshots go to
 * target/screenshots.
 */
@ParameterizedClass
@ValueSource(strings = {"en", "zh-CN"})
abstract class PageTestBase extends CliTestBase {
  static ChromeDriver browser;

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

  @Parameter String language;

  String either(String english, String chinese) {
    return language.equals("en") ? english : chinese;
  }

  static void awaitCount(String selector, int count) throws Exception {
    eventually(() -> texts(selector).size() == count);
  }

  /** Clicks once it is there. One script does both, since a redraw may come between two calls. */
  static void click(String selector) throws Exception {
    eventually(
        () ->
            (Boolean)
                browser.executeScript(
                    "const node = document.querySelector(arguments[0]); node?.click(); return"
                        + " !!node",
                    selector));
  }

  static void choose(String selector, String value) throws Exception {
    eventually(
        () ->
            (Boolean)
                browser.executeScript(
                    """
                    const node = document.querySelector(arguments[0]), value = arguments[1];
                    return !!node && Object.assign(node, {value}).value === value && node.dispatchEvent(new Event("change"));
                    """,
                    selector,
                    value));
  }

  static void search(String words) throws Exception {
    find("#words").clear();
    find("#words").sendKeys(words, Keys.ENTER);
    awaitText("h1", words);
  }

  @BeforeEach
  void desktop() {
    browser.executeCdpCommand(
        "Emulation.setUserAgentOverride",
        Map.of("userAgent", "Chromium", "acceptLanguage", language));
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

  static void resize(int width, int height) {
    browser.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  @SuppressWarnings("unchecked")
  static List<String> texts(String selector) {
    return (List<String>)
        browser.executeScript(
            "return [...document.querySelectorAll(arguments[0])].filter(n =>"
                + " n.checkVisibility()).map(n => n.textContent)",
            selector);
  }

  static void awaitText(String selector, String words) throws Exception {
    try {
      eventually(() -> texts(selector).stream().anyMatch(text -> text.contains(words)));
    } catch (AssertionError e) {
      throw new AssertionError(
          "No \"" + words + "\" in " + selector + " of: " + find("body").getText(), e);
    }
  }

  static WebElement find(String selector) {
    return browser.findElement(By.cssSelector(selector));
  }

  static void press(CharSequence... keys) {
    new org.openqa.selenium.interactions.Actions(browser).sendKeys(keys).perform();
  }

  void screenshot(String name) throws IOException {
    Path folder = Files.createDirectories(Path.of("target/screenshots"));
    Files.write(
        folder.resolve(name + "-" + language + ".png"), browser.getScreenshotAs(OutputType.BYTES));
  }

  void give(String event, String file) throws IOException {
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
}
