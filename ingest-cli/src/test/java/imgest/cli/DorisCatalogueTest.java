package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.testkit.doris.ServerKind;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tables of the user's own making, and the one that imgest makes for a catalogue. */
class DorisCatalogueTest extends DorisTestBase {
  private static final String CATALOGUE =
      "sku,image_url,Price,stock,colour\n"
          + "007,images/house.png,19.999,3,red\n"
          + "008,images/red-circle.png,120,4,blue\n";

  @BeforeEach
  void startDoris() {
    start(ServerKind.APACHE);
    environment.put("IMGEST_STORE", store);
  }

  private Result catalogue(String text, Object... options) throws IOException {
    return ingestFrom(
        Files.writeString(home.resolve("catalog.csv"), text),
        Stream.concat(
                Stream.of("--image-column", "image_url", "--id-column", "sku"), Stream.of(options))
            .toArray());
  }

  @Test
  void aTableKeyedBySkuIsFilledByNameAndNeverAltered() throws IOException {

    createTable(
        "sku VARCHAR(20) NOT NULL, embedding ARRAY<FLOAT> NOT NULL, image_url STRING NULL, PRICE"
            + " DECIMAL(9,2) NULL, stock TINYINT NULL, shop VARCHAR(9) DEFAULT 'main', "
            + index("embedding", "inner_product", 64),
        keyed("UNIQUE", "sku"));
    ingest().exits(1).says("no column images", "--key-column");

    catalogue(CATALOGUE).exits(0).says("never alters a table: colour");
    catalogue(CATALOGUE).exits(0).counts("scanned=2 unchanged=2");
    assertThat(columns("--where", "price < 100 AND sku LIKE '00%' AND stock < 1000"))
        .isEqualTo(
            Map.of("007", "{PRICE=20, image_url=\"images/house.png\", shop=\"main\", stock=3}"));
    assertThat(imgest("search", "--like", "007", "--where", "price > 100").exits(0).out())
        .endsWith("008\n")
        .doesNotContain("007\n");

    catalogue(CATALOGUE.replace("120", "80").replace(",3,", ",300,"))
        .exits(3)
        .counts("scanned=2 updated=1 failed=1")
        .says("TINYINT");
    catalogue(CATALOGUE.replaceAll("008.*", ""), "--prune")
        .exits(0)
        .counts("scanned=1 unchanged=1 deleted=1");
    assertThat(rows())
        .singleElement()
        .satisfies(row -> assertThat(row).containsEntry("sku", "007"));
    imgest("remove", "007").exits(0);
    assertThat(rows()).isEmpty();
    assertThat(doris.statements()).noneMatch(sql -> sql.contains("ALTER"));
  }

  /** The stand-in refuses an approximate search whose filter Doris would answer by a full scan. */
  @Test
  void aNewTableHasTheIndexesThatAFilteredSearchNeeds() throws IOException {

    catalogue(CATALOGUE).exits(0);

    for (String where :
        List.of("colour = 'red' AND price < 100", "stock IN (3, 5)", "sku LIKE '007%'")) {
      assertThat(imgest("search", "--like", "008", "--where", where).exits(0).out())
          .endsWith("007\n")
          .hasLineCount(1);
      assertThat(doris.statements()).last().asString().contains("_approximate");
    }
    assertThat(
            imgest("search", "--like", "008", "--where", "stock = 3 OR stock = 9").exits(0).out())
        .hasLineCount(1);
    assertThat(doris.statements()).last().asString().contains("cosine_distance");
  }
}
