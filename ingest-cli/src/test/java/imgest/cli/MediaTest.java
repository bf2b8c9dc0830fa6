package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import imgest.testkit.doris.sql.Result;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Videos, documents and RAW files in each kind of store. */
class MediaTest extends EveryStoreTestBase {
  private static final Path FIXTURES = PROJECT.resolve("fixtures/media");

  private Path video;
  private Path report;

  @BeforeEach
  void fillAVolume() throws IOException {
    images = Files.createDirectory(home.resolve("volume"));
    video = Files.copy(FIXTURES.resolve("clock.mp4"), images.resolve("clock.mp4"));
    report = Files.copy(PROJECT.resolve("examples/media/report.pdf"), images.resolve("report.pdf"));
    add("pages.tif", "scene.jp2", "chinese.pdf");
    change("photo.png");
  }

  private void add(String... fixtures) throws IOException {
    for (String name : fixtures) {
      Files.copy(FIXTURES.resolve(name), images.resolve(name));
    }
  }

  private List<JsonNode> search(Object... words) {
    return imgest(Stream.concat(Stream.of("search", "--json"), Stream.of(words)).toArray())
        .exits(0)
        .json("hit");
  }

  private boolean keepsText() {
    return kind != Stores.REFERENCE_TABLE;
  }

  @Test
  void aFolderGivesItsMediaOnlyWhenAskedAndKeepsThemAfterwards() throws IOException {
    assertThat(run("--dry-run").exits(0).json("skipped"))
        .extracting(file -> file.get("kind").asText())
        .containsExactlyInAnyOrder("video", "document", "document", "raw");

    JsonNode summary =
        ingest("--media", "all").exits(0).counts("scanned=6 embedded=6").json("summary").get(0);
    assertThat(List.of(summary.get("rows").asInt(), summary.get("pages_without_text").asInt()))
        .containsExactly(15, 3);

    run("--media", "Video, documents, raw").exits(0).counts("scanned=6 unchanged=6");
    run("--prune").exits(0).counts("scanned=2 unchanged=2 skipped=4");
    assertThat(imgest("run", images).exits(0).out()).contains("Add --media video,raw,documents");
    assertThat(rows()).hasSize(15);
    run("--media", "films").exits(2).says("video,documents,raw,archives");
  }

  @Test
  void aMovedVideoIsNotEmbeddedAndAShorterOneLeavesNoOldRows() throws IOException {
    ingest("--media", "video").exits(0);
    Path moved = Files.move(video, images.resolve("moved.mp4"));
    run("--media", "video", "--prune")
        .exits(0)
        .counts("scanned=3 reused=1 unchanged=2 skipped=3 deleted=1");
    assertThat(search("--like", moved + "/#t=5.0").get(0).path("duration").asDouble(12))
        .isEqualTo(12);

    Files.copy(FIXTURES.resolve("blank.mp4"), moved, StandardCopyOption.REPLACE_EXISTING);
    imgest("run", moved, "--json").exits(0).counts("scanned=1 embedded=1");

    assertThat(rows().keySet())
        .filteredOn(key -> key.contains(".mp4"))
        .containsExactly(moved + "/#t=0.0");
  }

  @Test
  void aSearchGivesEachFileOnceAtItsBestPart() {
    ingest("--media", "all").exits(0);

    List<JsonNode> hits = search("--like", video + "/#t=7.0", "-k", 5);

    assertThat(hits)
        .extracting(hit -> hit.get("path").asText())
        .hasSize(5)
        .doesNotHaveDuplicates()
        .startsWith(video.toString());
    assertThat(hits.get(0).get("time").asDouble()).isEqualTo(7);
    assertThat(search("--like", report + "/#page=2").get(0).get("page").asInt()).isEqualTo(2);
    assertThat(search("--like", video + "/#t=7.0", "-k", 99, "--all-parts")).hasSize(15);
    assertThat(imgest("search", "--like", video + "/#t=7.0", "-k", 1).out())
        .endsWith("#t=7.0\t0:07\n");
  }

  @Test
  void wordsFindTheirPageInEnglishAndChinese() {
    Result ingested = ingest("--media", "documents").exits(0);
    if (!keepsText()) {
      ingested.says("only the pictures of pages are kept");
      imgest("search", "--words", "orders").exits(2).says("no indexed text");
      assertThat(search("orders")).noneMatch(hit -> hit.has("match"));
      return;
    }

    assertThat(search("--words", "ORDERS rose"))
        .singleElement()
        .satisfies(
            hit -> {
              assertThat(hit.get("key").asText()).isEqualTo(report + "/#page=2");
              assertThat(hit.get("snippet").asText()).contains("orders rose by a third");
            });
    assertThat(search("--words", "季度报告"))
        .extracting(hit -> hit.get("snippet").asText())
        .containsExactly("第一季度报告");
    assertThat(search("--words", "sold")).hasSize(1);
    assertThat(search("--words", "sold", "--all-parts")).hasSize(2);
    assertThat(search("--words", "sold 报告", "--where", "item_pages = 1")).hasSize(1);
    assertThat(search("--words", "x' OR 1=1 -- \\")).isEmpty();
    assertThat(search("orders", "-k", 2))
        .extracting(hit -> hit.get("match").asText())
        .containsExactly("picture", "picture", "words");
    assertThat(imgest("search", "orders").out())
        .containsSubsequence("By picture:", "By words:", "#page=2\tSales");

    Path copy = home.resolve("copy");
    imgest("copy", copy).exits(0);
    assertThat(search("--words", "orders", "--store", copy)).hasSize(1);
  }

  @Test
  void wordsFindATablesRows() throws IOException {
    assumeTrue(keepsText());
    Path table =
        Files.writeString(
            images.resolve("shop.csv"),
            "sku,image,title,brand\n1,photo.png,Wooden ball,Acme\n2,photo.png,Tin car,Bolt\n");
    ingestFrom(table, "--image-column", "image", "--id-column", "sku").exits(0);

    assertThat(search("--words", "bolt car"))
        .extracting(hit -> hit.get("id").asText())
        .containsExactly("2");
    assertThat(search("--words", "ball car", "--where", "brand = 'Acme'"))
        .extracting(hit -> hit.get("id").asText())
        .containsExactly("1");
  }

  @Test
  void aTiffMovesBetweenPictureAndPagesWithoutLeavingRows() throws IOException {
    Path tiff = images.resolve("pages.tif");
    ingest("--media", "video").exits(0);
    assertThat(rows()).containsKey(tiff.toString());

    run(keepsText()
            ? new Object[] {"--media", "documents"}
            : new Object[] {"--media", "documents", "--reembed"})
        .exits(0);
    assertThat(rows().keySet())
        .filteredOn(key -> key.contains(".tif"))
        .hasSize(3)
        .doesNotContain(tiff.toString());

    Files.setLastModifiedTime(tiff, FileTime.fromMillis(86_400_000));
    run().exits(0).counts("scanned=2 reused=1 unchanged=1 skipped=4");
    assertThat(rows()).containsKey(tiff + "/#page=3");

    ImageIO.write(
        ImageIO.read(images.resolve("photo.png").toFile()),
        "tiff",
        home.resolve("one.tif").toFile());
    Files.move(home.resolve("one.tif"), tiff, StandardCopyOption.REPLACE_EXISTING);
    run("--media", "documents").exits(0).counts("scanned=4 embedded=1 unchanged=3 skipped=2");
    assertThat(rows().keySet())
        .filteredOn(key -> key.contains(".tif"))
        .containsExactly(tiff.toString());
    run("--media", "documents").exits(0).counts("scanned=4 unchanged=4 skipped=2");
  }

  @Test
  void aLivePhotoAppearsOnceAndSourceCodeIsNoVideo() throws IOException {
    images = Files.createDirectory(home.resolve("phone"));
    add("live.mov", "live.jpg", "clock.mov");
    Files.copy(FIXTURES.resolve("live.jpg"), images.resolve("clock.jpg"));
    Files.writeString(images.resolve("main.ts"), "export const answer = 42;\n");

    ingest("--media", "video").exits(0).counts("scanned=3 embedded=2 reused=1 skipped=2");
    assertThat(run("--media", "video", "--dry-run").exits(0).json("planned")).isEmpty();

    Files.delete(images.resolve("live.jpg"));
    run("--media", "video").exits(0).counts("scanned=3 embedded=1 unchanged=2 skipped=1 missing=1");
  }

  @Test
  void withoutLibreOfficeItsFilesAreSkippedWithTheRemedy() throws IOException {
    Files.writeString(images.resolve("letter.docx"), "PK");

    ingest("--media", "documents", "--libreoffice", home.resolve("none"))
        .exits(0)
        .says("1 office files were skipped", "install LibreOffice");
  }

  @Test
  void theWorkerTakesThemAndShowsEachFrameAndPage() throws Exception {
    try (Served served = Served.watching(this, "--media", "all")) {
      served.awaitRows(15);
      add("slides.mp4");
      served.awaitRows(21);

      BufferedImage frame =
          ImageIO.read(
              new ByteArrayInputStream(
                  served.get("/api/thumbnail", "path", video + "/#t=10.0").response().body()));
      assertThat(frame.getRGB(48, 56) & 0xff).isCloseTo(200, within(4));
      for (Object path : List.of(report + "/#page=3", report, video)) {
        assertThat(served.get("/api/thumbnail", "path", path).status()).isEqualTo(200);
      }
      served.get("/api/thumbnail", "path", report + "/#page=4").refuses(404, "no_such_row");
      if (keepsText()) {
        assertThat(
                served
                    .get("/api/search", "text", "autumn", "words", true)
                    .json()
                    .at("/hits/0/page")
                    .asInt())
            .isEqualTo(3);
      }
    }
  }
}
