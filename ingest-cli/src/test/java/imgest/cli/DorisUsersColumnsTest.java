package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.Imgest;
import imgest.api.RunOptions;
import imgest.api.RunOrigin;
import imgest.testkit.doris.ServerKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of the values in a user's own columns when files are renamed or deleted. */
class DorisUsersColumnsTest extends DorisTestBase {
  private static final String HASH = "content_hash VARCHAR(160) NULL, ";

  /** Loads the examples, and gives the house the SKU A-1. */
  private void loadAShop(String moreColumns) {
    start(ServerKind.APACHE);
    createTable(
        "images VARCHAR(900) NOT NULL, embedding ARRAY<FLOAT> NOT NULL, sku VARCHAR(9) NULL, price"
            + " DECIMAL(20,12) NULL, shop VARCHAR(9) DEFAULT 'main', "
            + moreColumns
            + index("embedding", "inner_product", 64),
        keyed("UNIQUE", "images"));
    load().exits(0);
    setSku("house.png", "A-1");
  }

  private void setSku(String name, String sku) {
    String path = images.resolve(name).toString();
    Map<String, Object> row =
        rows().stream().filter(each -> each.get("images").equals(path)).findFirst().orElseThrow();
    boolean hashed = row.containsKey("content_hash");
    doris.execute(
        "INSERT INTO `default`.t (images, embedding, sku, price%s) VALUES ('%s', %s, '%s', 9.5%s)"
            .formatted(
                hashed ? ", content_hash" : "",
                path,
                Arrays.toString((float[]) row.get("embedding")),
                sku,
                hashed ? ", '" + row.get("content_hash") + "'" : ""));
  }

  private Map<String, Object> skus() {
    return rows().stream()
        .filter(row -> row.get("sku") != null)
        .collect(
            Collectors.toMap(row -> name(row.get("images").toString()), row -> row.get("sku")));
  }

  private static String name(String path) {
    return Path.of(path).getFileName().toString();
  }

  private void rename(String from, String to) throws IOException {
    Files.move(images.resolve(from), images.resolve(to));
  }

  private List<String> plan() {
    return load("--prune", "--dry-run").exits(0).json("planned").stream()
        .map(line -> line.get("reason").asText() + ": " + name(line.get("path").asText()))
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {HASH, ""})
  void aRenamedItemsRowStaysUntilItsValuesAreCopied(String columns) throws IOException {
    loadAShop(columns);
    rename("house.png", "home.png");
    assertThat(plan())
        .contains("keep if renamed: house.png")
        .noneMatch(s -> s.startsWith("delete"));

    load("--prune")
        .exits(0)
        .says("house.png", "home.png", "sku, price", "--overwrite-columns")
        .counts("scanned=12 reused=1 unchanged=11 missing=1");
    assertThat(skus()).isEqualTo(Map.of("house.png", "A-1"));
    assertThat(plan()).containsExactly("keep: house.png");

    setSku("home.png", "A-1");
    assertThat(plan()).containsExactly("delete: house.png");
    load("--prune").exits(0).counts("scanned=12 unchanged=12 deleted=1");
    assertThat(skus()).isEqualTo(Map.of("home.png", "A-1"));
  }

  @ParameterizedTest
  @ValueSource(strings = {HASH, ""})
  void rowsWithNothingToLoseArePruned(String columns) throws IOException {
    loadAShop(columns);
    Files.delete(images.resolve("house.png"));
    rename("red-circle.png", "circle.png");
    assertThat(load("--prune").exits(0).err()).doesNotContain("--overwrite-columns");
    assertThat(rows()).hasSize(EXAMPLES - 1);
    assertThat(skus()).isEmpty();
  }

  @Test
  void rowsUnderALinksOtherNameKeepTheirValues() throws IOException {
    loadAShop(HASH);
    Path shelf = Files.createDirectory(images.resolve("shelf"));
    Files.copy(images.resolve("house.png"), shelf.resolve("lamp.png"));
    load().exits(0);
    setSku("shelf/lamp.png", "C-3");
    // The file is still at its row's path, but a scan now reaches it by the folder's real name.
    rename("shelf", "aisle");
    Files.createSymbolicLink(shelf, images.resolve("aisle"));

    load("--prune").exits(0).says("Keeping the row of " + shelf.resolve("lamp.png"));
    assertThat(skus()).isEqualTo(Map.of("house.png", "A-1", "lamp.png", "C-3"));
  }

  @Test
  void renumberingLosesNoValue() throws IOException {
    loadAShop(HASH);
    setSku("red-circle.png", "B-2");
    rename("red-circle.png", "third.png");
    rename("house.png", "red-circle.png");
    Files.setLastModifiedTime(images.resolve("red-circle.png"), FileTime.fromMillis(5000));
    load("--prune").exits(0).says("house.png");
    assertThat(skus()).isEqualTo(Map.of("house.png", "A-1", "red-circle.png", "B-2"));
  }

  @Test
  void aRowStaysWhenItsFileMayHaveGoneToAnotherShard() throws IOException {
    loadAShop(HASH);
    Files.delete(images.resolve("house.png"));
    assertThat(
            load("--prune", "--shard", "0/2").exits(0).err()
                + load("--prune", "--shard", "1/2").exits(0).err())
        .contains("house.png", "may have been renamed");
    assertThat(skus()).containsKey("house.png");
  }

  @Test
  void aWorkersScanKeepsTheRowSinceTheNewFileMayStillBeSettling() throws IOException {
    loadAShop(HASH);
    Files.delete(images.resolve("house.png"));
    Files.delete(images.resolve("red-circle.png"));
    // A default counts as a value, so this makes the one row with nothing to lose.
    doris.execute(
        "INSERT INTO `default`.t (images, embedding, shop) VALUES ('%s', %s, NULL)"
            .formatted(
                images.resolve("red-circle.png"),
                Arrays.toString((float[]) rows().get(0).get("embedding"))));
    RunOrigin worker = new RunOrigin("worker", Map.of("trigger", "scan"));
    try (Imgest library = Imgest.builder().environment(environment).store(store).open()) {
      library.run(List.of(images), new RunOptions().prune(true).origin(worker));
    }
    assertThat(rows()).hasSize(EXAMPLES - 1);
    assertThat(skus()).containsKey("house.png");
  }

  @Test
  void aRowStaysWhenItsNewFileFailed() throws IOException {
    loadAShop(HASH);
    Path deep = Files.createDirectories(images.resolve(("x".repeat(230) + "/").repeat(4)));
    Files.move(images.resolve("house.png"), deep.resolve("too-long-for-the-key.png"));
    load("--prune").exits(3).says("house.png", "may have been renamed");
    assertThat(skus()).containsKey("house.png");
  }

  @Test
  void aRowStaysWhenNothingRecordsItsContent() throws IOException {
    loadAShop("");
    rename("house.png", "home.png");
    load("--prune", "--state-dir", home.resolve("other-state")).exits(0).says("house.png");
    assertThat(skus()).containsKey("house.png");
  }

  @Test
  void onlyOverwriteColumnsLetsPruneOrMoveLoseValues() throws IOException {
    loadAShop(HASH);
    imgest("move", images, home.resolve("moved"), "--store", store)
        .exits(1)
        .says("your columns (price)", "--overwrite-columns");
    assertThat(skus()).containsKey("house.png");
    rename("house.png", "home.png");
    load("--prune", "--overwrite-columns").exits(0);
    assertThat(skus()).isEmpty();
  }
}
