package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import imgest.testkit.doris.sql.Result;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;

/** The page's filters, and each kind of row. */
class PageRowsTest extends PageTestBase {

  @Test
  void filtersNarrowBrowsingAndSearchesAndSayWhyNothingIsLeft() throws Exception {
    Files.copy(
        PROJECT.resolve("fixtures/misread/cases/date-xmp-only.jpg"), images.resolve("dated.jpg"));
    ingest().exits(0);
    try (Served server = new Served(this).ready()) {
      browser.get(server.url.toString());
      click("#filters summary");
      choose("#filter-folder", images + "/outdoors");
      awaitCount(".tile", 4);
      search("a boat");
      browser.navigate().refresh();
      awaitText("h1", "a boat");
      assertThat(texts(".name"))
          .containsExactlyInAnyOrder("rainbow.jpg", "sailing-boat.jpg", "sunset.jpg", "tree.png");
      choose("#filter-kind", "video");
      awaitText(".state", either("Nothing passes these filters", "没有内容符合这些筛选条件"));
      assertThat(texts(".state").get(0)).contains("outdoors", either("Videos", "视频"));
      screenshot("filters");
      click(".state a");
      awaitCount(".tile", EXAMPLES + 1);
      click("#filters summary");
      find("#filter-since").sendKeys("01012021", Keys.ENTER);
      awaitCount(".tile", 1);
      awaitText("main p", either("no capture time: 12", "因没有拍摄时间而未显示：12"));
    }
  }

  @Test
  void aTablesRowsShowTheirColumnsAndAreFilteredByThem() throws Exception {
    StringBuilder table = new StringBuilder("sku,image,title,unit price,late\n");
    for (int row = 100; row < 160; row++) {
      table.append(
          "S%s,images/house.png,%s,%s,%s%n"
              .formatted(
                  row,
                  row == 100 ? "long".repeat(200) : "it's " + row,
                  row,
                  row == 159 ? "9007199254740993" : ""));
    }
    ingestFrom(
            Files.writeString(home.resolve("shop.csv"), table),
            "--image-column",
            "image",
            "--id-column",
            "sku")
        .exits(0);
    try (Served server = new Served(this).ready()) {
      browser.get(server.url + "#table");
      awaitCount("tbody tr", 50);
      assertThat(texts("th")).contains("late", "title");
      assertThat(
              browser.executeScript(
                  "return [...document.querySelectorAll('th')].every(th => th.offsetWidth < 400)"))
          .isEqualTo(true);
      screenshot("table");
      click(".more");
      awaitText("td", "9007199254740993");

      click("nav a");
      awaitText(".caption", "S101");
      assertThat(texts(".caption").get(1)).contains("title: it's 101");
      click("#filters summary");
      addCondition("unit price", "<", "103");
      awaitCount(".tile", 3);
      addCondition("title", "=", "it's 101");
      awaitCount(".tile", 1);
      screenshot("columns");
      click(".chip:last-child");
      awaitCount(".tile", 3);
    }
  }

  private static void addCondition(String column, String operator, String value) throws Exception {
    choose("#if-column", column);
    choose("#if-operator", operator);
    find("#if-value").sendKeys(value, Keys.ENTER);
  }

  @Test
  void aVideoShowsItsFramesAndADocumentItsWords() throws Exception {
    ingestFrom(PROJECT.resolve("examples/media"), "--media", "all").exits(0);
    try (Served server = new Served(this).ready()) {
      browser.get(server.url.toString());
      awaitCount(".tile img", 2);
      search("quarterly report");
      assertThat(texts("mark")).map(String::toLowerCase).contains("quarterly", "report");
      assertThat(texts(".badge").get(0)).isEqualTo(either("Page 1", "第 1 页"));
      awaitCount(".tile img", 3);
      screenshot("media");
      search("a report about penguins skating");
      assertThat(texts("h2")).containsExactly(either("With only some of the words", "仅匹配部分文字"));
      choose("#filter-kind", "video");
      awaitCount(".tile", 1);
      assertThat(texts(".badge").get(0)).matches("0:\\d\\d");
      click(".tile");
      eventually(() -> texts(".strip img").size() > 2);
      screenshot("strip");
      click(".strip button:first-child");
      awaitText(".strip [aria-current]", "0:00");
    }
  }

  @Test
  void weakHitsLieBelowADivider() throws Exception {
    environment.clear();
    environment.putAll(System.getenv());
    environment.putAll(
        Map.of(
            "IMGEST_STORE",
            home.resolve("store").toString(),
            "IMGEST_STATE_DIR",
            home.resolve("state").toString()));
    Result run = run();
    assumeTrue(
        run.exitCode() == 0 || System.getProperty("imgest.requiredModels", "").contains("default"),
        "The default model cannot be downloaded");
    assertThat(imgest("search", "a red circle", "--strong", "--paths-only").exits(0).out())
        .contains("red-circle.png")
        .doesNotContain("tree.png");
    try (Served server = new Served(this).ready()) {
      browser.get(server.url.toString());
      search("a red circle");
      assertThat(texts(".divider")).containsExactly(either("Weaker matches", "匹配度较低的结果"));
      assertThat(texts(".grid:has(+ .divider) .name")).startsWith("red-circle.png");
      awaitCount(".tile img", EXAMPLES);
      screenshot("search");
      search("a snowman wearing a hat");
      awaitText(".divider", either("Nothing matches well", "没有很匹配的结果"));
      assertThat(texts(".divider + .grid .tile")).hasSize(EXAMPLES);
    }
  }
}
