package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** Searching and browsing on the page, whose address is its state. */
class PageTest extends PageTestBase {
  private static final String MARKUP = "<img src=x onerror=alert(1)>.jpg";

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
      awaitText("h1", either("Results for “a red circle”", "“a red circle”的搜索结果"));
      List<String> expected =
          server
              .get("/api/search", "text", "a red circle", "k", 60)
              .json()
              .findValuesAsText("path");
      assertThat(texts(".name"))
          .isEqualTo(
              expected.stream().map(path -> Path.of(path).getFileName().toString()).toList());
      press(Keys.TAB, Keys.TAB, Keys.TAB, Keys.TAB, Keys.TAB, Keys.ARROW_RIGHT, Keys.ENTER);
      awaitText("dialog dd", "sha256:");
      assertThat(texts("dialog dd").get(0)).isEqualTo(expected.get(1));
      eventually(() -> texts("dialog img").size() == 1);
      screenshot("detail");
      press(Keys.ESCAPE);
      awaitCount("dialog", 0);
      press(Keys.ENTER);
      awaitText("dialog", either("More like this", "查找相似图片"));
      press(Keys.ENTER);
      awaitText("h1", Path.of(expected.get(1)).getFileName().toString());

      give("drop", "house.png");
      awaitFirstHit("house.png");
      give("paste", "red-heart.jpg");
      awaitFirstHit("red-heart.jpg");
      find("#file").sendKeys(images.resolve("chessboard.png").toString());
      awaitFirstHit("chessboard.png");
    }
  }

  private static void awaitFirstHit(String name) throws Exception {
    awaitText("h1", name);
    assertThat(texts(".caption").get(0)).isEqualTo(name);
    awaitCount(".asked img", 1);
  }

  @Test
  void everyViewShowsNamesAsTextAndFitsAPhone() throws Exception {
    Files.copy(images.resolve("red-heart.jpg"), images.resolve(MARKUP));
    Files.writeString(images.resolve("outdoors").resolve(MARKUP), "not a picture");
    Files.copy(images.resolve("red-heart.jpg"), images.resolve("a\u202egnp.jpg"));
    ingest().exits(3);
    resize(360, 740);
    try (Served server = new Served(this).ready()) {
      browser.get(server.url.toString());
      for (String view : List.of("duplicates", "table", "runs", "images")) {
        find("nav a[href='#" + view + "']").click();
        eventually(
            () ->
                texts("nav a[aria-current][href='#" + view + "']").size() == 1
                    && !texts("h1").isEmpty());
        if (view.equals("runs")) {
          find(".run summary").sendKeys(Keys.ENTER);
        }
        awaitText(view.equals("runs") ? "li" : "td, .name, .whole-name", MARKUP);
        assertThat(texts("img[src=x]")).isEmpty();
        if (!view.equals("runs")) {
          awaitText("td, .name, .whole-name", "a\\u202egnp.jpg");
        }
        assertThat(
                browser.executeScript("return document.documentElement.scrollWidth <= innerWidth"))
            .isEqualTo(true);
        assertThat(find("body").getText()).doesNotContain("undefined", "null");
        assertThat(
                browser.executeScript(
                    """
                    return [...document.querySelectorAll("a, button, select, summary, label.choice, #words")]
                      .filter(node => node.checkVisibility() && Math.min(node.offsetWidth, node.offsetHeight) < 44).map(node => node.outerHTML)
                    """))
            .isEqualTo(List.of());
        screenshot("phone-" + view);
      }
      find(".tile").click();
      awaitText("dialog h2", MARKUP);
      screenshot("phone-detail");
      press(Keys.ESCAPE);
      assertThat(find("html").getDomAttribute("lang")).isEqualTo(language);
      assertThat(texts("nav a").get(0)).isEqualTo(either("Images", "图片"));
      assertThat(
              (List<?>)
                  browser.executeScript(
                      "return performance.getEntriesByType('resource').map(entry => entry.name)"))
          .isNotEmpty()
          .allMatch(address -> address.toString().contains(server.url.toString()));
    }
  }

  @Test
  void backAndAReloadGiveWhatWasThere() throws Exception {
    ingest().exits(0);
    resize(500, 600);
    try (Served server = new Served(this).ready()) {
      browser.get(server.url.toString());
      search("a house");
      search("a tree");
      browser.navigate().back();
      awaitText("h1", "a house");
      assertThat(find("#words").getDomProperty("value")).isEqualTo("a house");

      browser.executeScript("scrollTo(0, 300)");
      click("li:nth-child(7) .tile");
      awaitText("dialog dd", "sha256:");
      String opened = texts("dialog h2").get(0);
      click("dialog .primary");
      awaitText("h1", opened);
      browser.navigate().back();
      for (int visit = 0; visit < 2; visit++) {
        awaitText("h1", "a house");
        awaitText("dialog h2", opened);
        eventually(() -> browser.executeScript("return scrollY").equals(300L));
        browser.navigate().refresh();
      }
      awaitText("dialog h2", opened);
      browser.navigate().back();
      awaitCount("dialog", 0);
      awaitText("h1", "a house");

      give("drop", "house.png");
      awaitFirstHit("house.png");
      search("a star");
      give("drop", "chessboard.png");
      awaitFirstHit("chessboard.png");
      browser.navigate().back();
      browser.navigate().back();
      awaitFirstHit("house.png");
      browser.navigate().refresh();
      awaitFirstHit("house.png");

      find("#words").sendKeys("half typed");
      click("#language");
      awaitText("h1", either("相似的图片", "Like house.png"));
      assertThat(find("#words").getDomProperty("value")).isEqualTo("half typed");
    }
  }

  @Test
  void pastedWordsAreWordsAndAFolderIsNoPicture() throws Exception {
    ingest().exits(0);
    try (Served server = new Served(this).ready()) {
      browser.get(server.url.toString());
      awaitCount(".tile", EXAMPLES);
      Map<String, Object> dragged =
          Map.of("items", List.of(), "files", List.of(images.toString()), "dragOperationsMask", 1);
      // Chromium drops only once the page has answered the drag, which it does not wait for.
      eventually(
          () -> {
            for (String type : List.of("dragEnter", "dragOver", "drop")) {
              browser.executeCdpCommand(
                  "Input.dispatchDragEvent",
                  Map.of("type", type, "x", 300, "y", 300, "data", dragged));
            }
            return !texts(".error").isEmpty();
          });
      awaitText(".error", either("Drop one picture", "请只拖入一张图片"));
      browser.executeScript(
          """
          const data = new DataTransfer();
          data.items.add(new File(["a picture of the words"], "image.png"));
          data.setData("text/plain", "a yellow star");
          document.body.dispatchEvent(new ClipboardEvent("paste", {clipboardData: data, bubbles: true}));
          """);
      awaitText("h1", "a yellow star");
    }
  }

  @Test
  void resultsGoOnPastTheFirstPageAndLongNamesKeepTheirEnds() throws Exception {
    for (int i = 10; i < 65; i++) {
      change("IMG_20240517_a_very_long_name_from_a_phone_" + i + ".png");
    }
    ingest().exits(0);
    try (Served server = new Served(this).ready()) {
      browser.get(server.url + "#images?text=noise");
      awaitCount(".tile", 60);
      click(".more");
      awaitCount(".tile", EXAMPLES + 55);
      assertThat(
              browser.executeScript(
                  "return [...document.querySelectorAll('.name')].every(name =>"
                      + " name.lastChild.getBoundingClientRect().right <="
                      + " name.closest('.tile').getBoundingClientRect().right)"))
          .isEqualTo(true);
    }
  }
}
