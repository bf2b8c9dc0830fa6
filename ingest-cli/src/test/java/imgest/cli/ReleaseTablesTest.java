package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.testkit.doris.DorisStandIn;
import imgest.testkit.doris.ServerKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Uses the Doris tables, their state and the catalog that release 0.1.0 wrote. */
class ReleaseTablesTest extends ReleaseDataTestBase {
  private static final String OLD_QUERY_ADDRESS = "127.0.0.1:19030";
  private static final String OLD_HTTP_ADDRESS = "127.0.0.1:18030";
  private static final String UNCHANGED = "scanned=5 unchanged=4 known_failed=1";

  @ParameterizedTest
  @CsvSource({"APACHE, apache", "APACHE_4_0, apache_4_0", "BAIDU, baidu", "BAIDU, test_only_image"})
  void aTableIsSearchedRerunAndExtended(ServerKind kind, String table) throws IOException {
    start(kind);
    restore(table);
    environment.put("IMGEST_STORE", doris.storeUri("ingest", "default", table));
    images = images.resolve("outdoors");

    assertFindsItself(images.resolve("tree.png"));
    run().exits(0).counts(UNCHANGED);
    assertThat(doris.loads()).isEmpty();

    // For the two-column table, only the state folder knows the renamed file's hash.
    change("new.png");
    Files.move(images.resolve("tree.png"), images.resolve("oak.png"));
    run("--prune")
        .exits(0)
        .counts("scanned=6 embedded=1 reused=1 unchanged=3 known_failed=1 deleted=1");

    assertThat(doris.rows("default", table))
        .extracting(row -> row.get("images").toString().replace(Release.ROOT + "/images/", ""))
        .containsExactly(
            "outdoors/new.png",
            "outdoors/oak.png",
            "outdoors/rainbow.jpg",
            "outdoors/sailing-boat.jpg",
            "outdoors/sunset.jpg");
    assertFindsItself(images.resolve("new.png"));
    assertFindsItself(images.resolve("oak.png"));
  }

  @Test
  void theCatalogIsShownUsedSyncedAndEdited() throws IOException {
    start(ServerKind.BAIDU);
    restore("baidu");
    restore(DorisStandIn.REFERENCE_TABLE);
    restoreCatalog();
    images = images.resolve("outdoors");

    assertThat(imgest("catalog", "show", "prod.default.test_only_image", "--json").json("column"))
        .extracting(column -> column.get("name").asText())
        .containsExactly("images", "embedding");

    // The catalog names root, which has no password.
    environment.put("DORIS_PASSWORD", "");
    environment.put("IMGEST_STORE", "prod..baidu");
    assertFindsItself(images.resolve("tree.png"));
    run().exits(0).counts(UNCHANGED);

    createTable("id INT", keyed("DUPLICATE", "id"));
    assertThat(imgest("catalog", "sync", "prod", "--json").exits(0).json("change"))
        .extracting(change -> change.get("action").asText() + " " + change.get("name").asText())
        .containsExactly("added default.t");

    environment.put("DORIS_PASSWORD", PASSWORD);
    imgest("catalog", "edit", "prod", "--user", "ingest").exits(0);
    change("new.png");
    run().exits(0).counts("scanned=6 embedded=1 unchanged=4 known_failed=1");
  }

  private void restore(String table) throws IOException {
    doris.execute("CREATE DATABASE IF NOT EXISTS `default`");
    String script = Files.readString(Release.FOLDER.resolve("doris/" + table + ".sql"));
    for (String statement : script.split(";\n")) {
      doris.execute(statement.replaceFirst("`" + table + "`", "`default`.$0"));
    }
    Release.copyState(
        "doris://%s/default/%s".formatted(OLD_QUERY_ADDRESS, table),
        state,
        "doris://127.0.0.1:%s/default/%s".formatted(doris.queryPort(), table));
  }

  private void restoreCatalog() throws IOException {
    Path catalogs = Files.createDirectories(home.resolve(".config/imgest/catalogs"));
    for (String name : List.of("prod.json", "prod.synced.json")) {
      Files.writeString(
          catalogs.resolve(name),
          Files.readString(Release.FOLDER.resolve("catalogs").resolve(name))
              .replace(OLD_QUERY_ADDRESS, "127.0.0.1:" + doris.queryPort())
              .replace(OLD_HTTP_ADDRESS, "127.0.0.1:" + doris.feHttpPort()));
    }
  }
}
