package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import imgest.testkit.doris.Fault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Files that give several rows each, by way of {@link StripMedium}. */
class ItemsWithPartsTest extends EveryStoreTestBase {
  private Path book;

  @BeforeEach
  void ingestABook() throws IOException {
    environment.put("IMGEST_RETRY_DELAY_MS", "1");
    images = Files.createDirectory(home.resolve("shelf"));
    book = images.resolve("book.strip");
    StripMedium.write(book, 1, 2, 3);
    change("book.strip.png");
    assertThat(
            ingest()
                .exits(0)
                .counts("scanned=2 embedded=2")
                .json("summary")
                .get(0)
                .get("rows")
                .asInt())
        .isEqualTo(4);
  }

  private List<String> keys() {
    return imgest("list")
        .exits(0)
        .out()
        .lines()
        .map(key -> key.substring(key.indexOf('/', home.toString().length() + 1) + 1))
        .toList();
  }

  @Test
  void replacingAnItemReplacesAllItsRowsAndACopyReusesThemAll() throws IOException {
    run().exits(0).counts("scanned=2 unchanged=2");
    JsonNode hit =
        imgest("search", "--like", book + "/#page=2", "--json").exits(0).json("hit").get(0);
    assertThat(hit.get("path").asText()).isEqualTo(book.toString());
    assertThat(hit.get("key").asText()).isEqualTo(book + "/#page=2");

    // The old content moves to another name while its first name gets new content.
    Files.copy(book, images.resolve("copy.strip"));
    StripMedium.write(book, 4, 5);
    run().exits(0).counts("scanned=3 embedded=1 reused=1 unchanged=1");
    assertThat(keys())
        .containsExactly(
            "book.strip.png",
            "book.strip/#page=1",
            "book.strip/#page=2",
            "copy.strip/#page=1",
            "copy.strip/#page=2",
            "copy.strip/#page=3");
    assertEqualsACleanRun();
    imgest("run", book, "--json").exits(0).counts("scanned=1 unchanged=1");
  }

  @Test
  void anItemWithABadPartKeepsItsOldRowsWhole() throws IOException {
    Map<String, float[]> before = rows();
    Files.writeString(book, "7\n8\ntorn\n9\n");
    Files.writeString(images.resolve("blank.strip"), "");
    Files.writeString(images.resolve("repeats.strip"), "1\n0\n");
    Files.writeString(images.resolve("unframed.strip"), "00\n");
    run()
        .exits(3)
        .counts("scanned=5 unchanged=1 failed=4")
        .says("a page is torn", "holds no picture", "id is repeated", "not framed");
    assertThat(rows()).usingRecursiveComparison().isEqualTo(before);
  }

  @Test
  void moveRemoveAndPruneTakeAllItsRows() throws IOException {
    Path moved = home.resolve("moved");
    assertThat(
            imgest("move", images, moved, "--json")
                .exits(0)
                .json("moved")
                .get(0)
                .get("rows")
                .asInt())
        .isEqualTo(4);
    images = Files.move(images, moved);
    book = images.resolve("book.strip");
    run().exits(0).counts("scanned=2 unchanged=2");

    imgest("remove", book + "/#page=2").exits(2).says("whole item");
    imgest("remove", book).exits(0);
    assertThat(keys()).containsExactly("book.strip.png");

    run().exits(0).counts("scanned=2 embedded=1 unchanged=1");
    Files.delete(book);
    run("--prune").exits(0).counts("scanned=1 unchanged=1 deleted=1");
    assertThat(keys()).containsExactly("book.strip.png");
  }

  @Test
  void anItemThatWasLeftHalfWrittenIsDoneAgain() throws IOException {
    if (kind == Stores.EMBEDDED) {
      // Its commits are whole, so only damage can take some of an item's rows.
      DamageTest.overwrite(
          home.resolve("store/imgest-index"), DamageTest.bytesOf(rows().get(book + "/#page=2")), 8);
      imgest("doctor", "--repair").exits(0);
      assertThat(keys()).hasSize(3);
    } else if (kind == Stores.APACHE_4_0) {
      // The run ends between the removal of the old rows and the load of the new.
      StripMedium.write(book, 4, 5);
      store.doris().failNextLoads(Fault.WRONG_PASSWORD);
      run().exits(1);
      assertThat(keys()).hasSize(1);
    } else {
      // The run ends between the load of the new rows and the removal of the third old one.
      StripMedium.write(book, 4, 5);
      store.doris().failNextLoads(Fault.PUBLISH_TIMEOUT, Fault.WRONG_PASSWORD);
      run().exits(1);
      store.doris().settle();
      assertThat(keys()).hasSize(4);
    }
    run().exits(0).counts("scanned=2 embedded=1 unchanged=1");
    assertEqualsACleanRun();
  }
}
