package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import imgest.testkit.doris.sql.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** A catalogue's life in each kind of store that imgest makes. */
@ParameterizedClass
@EnumSource(names = {"EMBEDDED", "APACHE", "APACHE_4_0"})
class TablesTest extends CliTestBase {
  private static final String CATALOGUE =
      """
      sku,image,category,price,added
      007,images/house.png,pets,19.5,2024-05-17
      008,images/house.png,toys,120,2024-05-18
      009,images/red-circle.png,pets,,
      010,images/outdoors/tree.png,pets,99.99,2024-06-01
      """;

  @Parameter Stores kind;
  private Stores.Started store;

  @BeforeEach
  void startStore() {
    store = kind.start(home.resolve("store"));
    environment.put("IMGEST_STORE", store.name());
  }

  @AfterEach
  void stopStore() {
    store.close();
  }

  private Result catalogue(String text, Object... options) throws IOException {
    return ingestFrom(
        Files.writeString(home.resolve("catalog.csv"), text),
        Stream.concat(
                Stream.of("--image-column", "image", "--id-column", "sku"), Stream.of(options))
            .toArray());
  }

  @Test
  void rowsKeepTheirIdsAndTypesAndCanBeFiltered() throws IOException {
    catalogue(CATALOGUE).exits(0).counts("scanned=4 embedded=3 reused=1");

    assertThat(columns())
        .containsOnlyKeys("007", "008", "009", "010")
        .containsEntry("007", "{added=\"2024-05-17\", category=\"pets\", price=19.5, sku=\"007\"}")
        .containsEntry("009", "{category=\"pets\", sku=\"009\"}");
    List<JsonNode> hits =
        imgest("search", "--like", "008", "--where", "category = 'pets' AND price < 100", "--json")
            .exits(0)
            .json("hit");
    assertThat(hits).extracting(hit -> hit.get("id").asText()).containsExactly("007", "010");
    assertThat(hits.get(0).get("path").asText()).isEqualTo(images.resolve("house.png").toString());
    assertThat(columns("--where", "path LIKE '" + images + "/outdoors/%'")).containsOnlyKeys("010");
    assertThat(rows("--where", "added >= '2024-05-18'")).containsOnlyKeys("008", "010");
    assertThat(imgest("duplicates", "--min-score", 1, "--where", "price > 1").exits(0).out())
        .contains("007", "008");
    assertThat(imgest("duplicates", "--min-score", 1, "--where", "price < 100").exits(0).out())
        .isEmpty();

    Path copy = home.resolve("copy");
    imgest("copy", copy, "--where", "sku <> '008'").exits(0);
    assertThat(columns("--store", copy))
        .isEqualTo(columns("--where", "NOT sku = '008'"))
        .hasSize(3);
    catalogue(CATALOGUE, "--store", copy).exits(0).counts("scanned=4 reused=1 unchanged=3");
  }

  @Test
  void aRerunEmbedsChangedPicturesAndUpdatesChangedColumns() throws IOException {
    catalogue(CATALOGUE).exits(0);
    Map<String, float[]> before = rows();
    catalogue(CATALOGUE).exits(0).counts("scanned=4 unchanged=4");

    change("red-circle.png");
    String changed = CATALOGUE.replace("19.5", "17").replace("toys", "");
    assertThat(catalogue(changed, "--dry-run").exits(0).json("planned"))
        .extracting(line -> line.get("reason").asText())
        .containsExactly("update", "update", "changed");
    catalogue(changed).exits(0).counts("scanned=4 embedded=1 updated=2 unchanged=1");

    assertThat(columns().get("007")).contains("price=17.0");
    assertThat(columns().get("008")).doesNotContain("category");
    assertThat(rows().get("007")).containsExactly(before.get("007"), within(1e-6f));
    assertThat(rows().get("009")).isNotEqualTo(before.get("009"));
    catalogue(changed).exits(0).counts("scanned=4 unchanged=4");
  }

  @Test
  void onlyTheEmbeddedStoreGainsAColumnOrWidensOne() throws IOException {
    catalogue("sku,image,stock\n1,images/house.png,3\n2,images/red-circle.png,4\n").exits(0);
    Result second =
        catalogue(
            "sku,image,stock,colour\n1,images/house.png,3.5,red\n2,images/red-circle.png,4,\n");

    if (kind == Stores.EMBEDDED) {
      second.exits(0).counts("scanned=2 updated=1 unchanged=1");
      assertThat(columns("--where", "stock > 3.2").values())
          .containsExactly("{colour=\"red\", sku=\"1\", stock=3.5}", "{sku=\"2\", stock=4}");
      imgest("export", home.resolve("rows.parquet")).exits(0);
    } else {
      second.exits(3).says("never alters a table: colour", "\"3.5\", is not a whole number");
      assertThat(columns().get("1")).contains("stock=3");
    }
  }

  @Test
  void pruningTakesOnlyThisTablesRowsUnderTheUsualGuards() throws IOException {
    ingest().exits(0);
    ingestFrom(
            Files.writeString(home.resolve("other.csv"), "sku,image\nX,images/house.png\n"),
            "--image-column",
            "image",
            "--id-column",
            "sku")
        .exits(0);
    catalogue(CATALOGUE).exits(0);
    String shorter = CATALOGUE.replaceAll("(?m)^00[78].*\n", "");

    catalogue(shorter).exits(0).counts("scanned=2 unchanged=2 missing=2");
    catalogue(shorter, "--prune", "--max-delete", 1).exits(1).says("Nothing was deleted");
    catalogue("sku,image\n", "--prune").exits(1).says("Found no row");
    run("--prune").exits(0).counts("scanned=12 unchanged=12");
    assertThat(rows()).hasSize(EXAMPLES + 5);

    catalogue(shorter, "--prune").exits(0).counts("scanned=2 unchanged=2 deleted=2");
    assertThat(rows()).hasSize(EXAMPLES + 3).containsKeys("X", "009", "010");
  }

  @Test
  void replacingAnotherTablesRowsIsNoSecretAndLeadingZerosAreNotDropped() throws IOException {
    ingestFrom(
            Files.writeString(
                home.resolve("train.csv"), "sku,image,zip\n1,images/house.png,10115\n"),
            "--image-column",
            "image",
            "--id-column",
            "sku")
        .exits(0);

    catalogue("sku,image,zip\n1,images/chessboard.png,10115\n2,images/house.png,01067\n")
        .exits(3)
        .says(
            "1 rows replace rows with the same keys that came from " + home.resolve("train.csv"),
            "would lose its leading zeros");
  }

  @Test
  void aBadRowFailsAloneAndByName() throws IOException {
    String uneven =
        CATALOGUE
            + "011,,pets,1,\n"
            + "012,images/none.png,pets,1,\n"
            + "007,images/chessboard.png,x,1,\n"
            + ",images/house.png,,,\n"
            + "013,images/house.png,a,b,1,2024-05-17\n";

    Result first = catalogue(uneven).exits(3).counts("scanned=9 embedded=3 reused=1 failed=5");

    assertThat(first.json("failed"))
        .extracting(
            line ->
                line.get("path").asText().replace(home + "/", "")
                    + ": "
                    + line.get("reason").asText().replaceFirst(" \\(.*", ""))
        .containsExactlyInAnyOrder(
            "011: its image is empty",
            "012: no such file or folder",
            "catalog.csv/row-8: its sku 007 is repeated from an earlier row, which has the key",
            "catalog.csv/row-9: it has no sku",
            "catalog.csv/row-10: it has more cells than the header");
    assertThat(columns().get("007")).contains("pets");
    catalogue(uneven).exits(0).counts("scanned=9 unchanged=4 known_failed=5");

    catalogue(CATALOGUE.replace("010,", "Ball, red,010,"), "--prune")
        .exits(1)
        .says("no key that can be read", "Nothing was deleted");
    assertThat(rows()).containsKey("010");
  }

  @Test
  void parquetKeepsItsTypesThroughAnExportAndAnImport() throws Exception {
    Path table =
        Containers.parquet(
            home.resolve("a.parquet"),
            "SELECT 7 AS sku, content AS image, 19.99::DECIMAL(9,2) AS price, DATE '2024-05-17' AS"
                + " day, TIMESTAMP '2024-05-17 09:30:00.25' AS seen, true AS sold, 0.1::FLOAT AS"
                + " share, [1] AS tags FROM read_blob('"
                + images.resolve("house.png")
                + "')",
            ", COMPRESSION zstd");
    Object[] options = {"--image-column", "image", "--id-column", "sku"};
    String expected =
        "{day=\"2024-05-17\", price=19.99, seen=\"2024-05-17 09:30:00.25\", share=0.1, sku=\"7\","
            + " sold=true}";

    ingestFrom(table, options).exits(0).says("Leaving out", "tags");
    ingestFrom(table, options).exits(0).counts("scanned=1 unchanged=1");

    assertThat(columns("--where", "price = 19.99 AND sold AND seen > '2024-05-17 09:30'"))
        .containsEntry("7", expected);
    imgest("export", home.resolve("out.parquet")).exits(0);
    imgest(
            "import",
            home.resolve("out.parquet"),
            "--store",
            home.resolve("back"),
            "--model",
            TEXT_MODEL,
            "--trust-model")
        .exits(0);
    assertThat(columns("--store", home.resolve("back"))).containsEntry("7", expected);
  }

  @Test
  void aStrayCellIsWarnedOfAndACutFilePrunesNothing() throws IOException {
    catalogue(CATALOGUE.replace("120", "TBD"))
        .exits(0)
        .says("price is stored as text", "\"TBD\" in line 3");
    Map<String, String> before = columns();

    catalogue(CATALOGUE.substring(0, CATALOGUE.indexOf("20,2024-05-18")), "--prune")
        .exits(1)
        .says("cut short");

    assertThat(columns()).isEqualTo(before);
  }
}
