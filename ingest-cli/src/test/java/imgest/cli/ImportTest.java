package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.testkit.TestRows;
import imgest.testkit.doris.DorisStandIn;
import imgest.testkit.doris.ServerKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ImportTest extends DorisTestBase {
  private Result importRows(Path file, Object to, Object... options) {
    return imgest(
        Stream.concat(
                Stream.of("import", file, "--store", to, "--model", TEXT_MODEL, "--json"),
                Stream.of(options))
            .toArray());
  }

  private static String line(String key, int width) {
    return "{\"id\":\"%s\",\"vec\":%s,\"sku\":\"007\"}\n"
        .formatted(key, Arrays.toString(TestRows.unitVector(1, width)));
  }

  @Test
  void aRunFindsTheFilesOfAnImportedExportUnchanged() {
    start(ServerKind.BAIDU);
    doris.createReferenceTable("default");
    String reference = doris.storeUri("ingest", "default", DorisStandIn.REFERENCE_TABLE);
    Path file = home.resolve("rows.parquet");
    ingest("--dim", 64, "--export", file).exits(0);
    for (Object target : new Object[] {home.resolve("to"), reference}) {
      assertThat(importRows(file, target).exits(0).json("import").get(0).get("rows").asInt())
          .isEqualTo(EXAMPLES);
      run("--store", target).exits(0).counts("scanned=12 unchanged=12");
      assertThat(importRows(file, target).exits(0).json("import").get(0).get("rows").asInt())
          .isZero();
    }
  }

  @Test
  void vectorsThatTheModelDoesNotGiveAreRefusedEvenOnTrust() throws IOException {
    change("a.png");
    Path file =
        Files.writeString(home.resolve("a.jsonl"), line(images.resolve("a.png").toString(), 32));
    importRows(file, home.resolve("to"), "--key-column=id", "--vector-column=vec", "--trust-model")
        .exits(1)
        .says("another model");
    assertThat(home.resolve("to")).doesNotExist();
  }

  @Test
  void theFileAndTheTableHaveTheirOwnColumnNames() throws IOException {
    start(ServerKind.APACHE);
    createTable(
        "path varchar(99) NOT NULL, embedding array<float> NOT NULL, sku varchar(9)",
        keyed("UNIQUE", "path"));
    Path file = Files.writeString(home.resolve("a.jsonl"), line("a", 32));
    environment.put("IMGEST_TRUST_MODEL", "1");
    importRows(file, store, "--key-column=id", "--vector-column=vec")
        .exits(1)
        .says("--target-key-column");
    environment.put("IMGEST_KEY_COLUMN", "path");
    Files.writeString(file, line("a", 32) + line("b", 31));
    importRows(file, store, "--key-column=id", "--vector-column=vec").exits(2).says("row 2 of");
    assertThat(rows()).isEmpty();

    Files.writeString(file, line("a", 32));
    environment.remove("IMGEST_TRUST_MODEL");
    importRows(file, store, "--key-column=id", "--vector-column=vec")
        .exits(1)
        .says("--trust-model");
    importRows(file, store, "--key-column=id", "--vector-column=vec", "--trust-model")
        .exits(0)
        .says("--skip-existing");
    assertThat(rows().get(0)).containsEntry("path", "a").containsEntry("sku", "007");
  }
}
