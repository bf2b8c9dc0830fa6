package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import imgest.row.Vectors;
import imgest.testkit.doris.DorisStandIn;
import imgest.testkit.doris.ServerKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** The main job, alike on every kind of store. */
class MainJobTest {
  abstract static class OnAStore extends CliTestBase {
    abstract String store();

    @BeforeEach
    void nameTheStore() {
      environment.put("IMGEST_STORE", store());
    }

    @Test
    void ingestsSearchesListsAndExports() throws IOException {
      ingest("--dim", 4096)
          .exits(0)
          .counts("scanned=12 embedded=12")
          .says("padded with zeros", "4096", "on the CPU");
      Path circle = images.resolve("red-circle.png");

      List<JsonNode> hits =
          imgest("search", "--image", circle, "-k", 3, "--json").exits(0).json("hit");
      assertThat(hits).hasSize(3);
      assertThat(hits.get(0).get("path").asText()).isEqualTo(circle.toString());
      assertThat(hits.get(0).get("score").asDouble()).isCloseTo(1, within(1e-4));
      assertThat(imgest("list", images.resolve("outdoors")).exits(0).out().lines()).hasSize(4);
      assertThat(imgest("status", "--json").exits(0).json("status").get(0).get("rows").asInt())
          .isEqualTo(EXAMPLES);

      imgest("export", home.resolve("rows.jsonl")).exits(0);
      float[] query =
          vector(imgest("embed", "a red circle", "--json").exits(0).json("vector").get(0));
      Map<String, Double> cosines = new HashMap<>();
      for (String line : Files.readAllLines(home.resolve("rows.jsonl"))) {
        JsonNode row = new ObjectMapper().readTree(line);
        assertThat(vector(row)).hasSize(4096).endsWith(new float[4096 - 32]);
        cosines.put(row.get("images").asText(), Vectors.dot(query, vector(row)));
      }
      assertThat(imgest("search", "a", "red", "circle", "-k", 99, "--json").exits(0).json("hit"))
          .hasSize(EXAMPLES)
          .allSatisfy(
              hit ->
                  assertThat(hit.get("score").asDouble())
                      .isCloseTo(cosines.get(hit.get("path").asText()), within(1e-5)));
    }

    @Test
    void aSecondRunDoesOnlyWhatChanged() throws IOException {
      ingest().exits(0);
      change("red-circle.png");
      change("new.PNG");
      Files.delete(images.resolve("blue-square.png"));
      Files.writeString(images.resolve("notes.txt"), "");

      assertThat(run("--dry-run").exits(0).json("planned"))
          .extracting(line -> line.get("reason").asText())
          .containsExactlyInAnyOrder("new", "changed");
      run("--export", home.resolve("new.csv"))
          .exits(0)
          .counts("scanned=12 embedded=2 unchanged=10 skipped=1 missing=1");
      assertThat(Files.readAllLines(home.resolve("new.csv"))).hasSize(3);
      assertThat(home.resolve("new.report.json")).content().contains("\"embedded\" : 2");
      assertThat(imgest("list").out().lines()).hasSize(13).doesNotHaveDuplicates();
      assertThat(imgest("search", "--image", images.resolve("new.PNG"), "-k", 1).out())
          .isEqualTo("1.0000\t" + images.resolve("new.PNG") + "\n");
      run("--reembed").exits(0).counts("scanned=12 embedded=12 skipped=1 missing=1");
    }

    @Test
    void aRunWithNothingToEmbedNeedsNoModel() throws IOException {
      Path model = home.resolve("model");
      copy(Path.of(TEXT_MODEL), model);
      run("--model", model).exits(0);
      Files.delete(model.resolve("model.safetensors"));
      run().exits(0).counts("scanned=12 unchanged=12");
      run("--model", model).exits(0).counts("scanned=12 unchanged=12");
      change("new.png");
      run().exits(1).says("no model.safetensors");
    }

    @Test
    void aBadFileIsNamedOnceAndTheRestGoOn() throws IOException {
      Path bad = Files.writeString(images.resolve("bad\n图.jpg"), "<html>");
      Result first =
          ingest()
              .exits(3)
              .counts("scanned=13 embedded=12 failed=1")
              .says("bad\\n图.jpg: its content is");
      assertThat(first.json("failed").get(0).get("path").asText()).isEqualTo(bad.toString());
      run().exits(0).counts("scanned=13 unchanged=12 known_failed=1");
      run("--retry-failed").exits(3).counts("scanned=13 unchanged=12 failed=1");
      change("bad\n图.jpg");
      run().exits(0).counts("scanned=13 embedded=1 unchanged=12");
    }

    @Test
    void anotherModelOrWidthIsRefused() {
      ingest().exits(0);
      run("--model", OTHER_MODEL).exits(1).says("Cannot use", OTHER_MODEL);
      imgest("search", "--image", images.resolve("house.png"), "--model", OTHER_MODEL)
          .exits(1)
          .says(OTHER_MODEL);
      run("--dim", 64).exits(1).says("--dim 64", "wide");
      run().exits(0).counts("scanned=12 unchanged=12");
    }

    @Test
    void anEmptyRootThatHasRowsFailsAndLosesNothing() throws IOException {
      ingest().exits(0);
      Files.move(images, home.resolve("unmounted"));
      run().exits(1).says("no such file or folder", "mounted");
      Files.createDirectory(images);
      run().exits(1).counts("missing=12").says("Found no image", "mounted");
      assertThat(imgest("list").out().lines()).hasSize(EXAMPLES);
    }

    @Test
    void aPathMapLetsAnotherMountShareTheRows() throws IOException {
      ingest("--path-map", images + "=/Volumes/day=1").exits(0);
      assertThat(imgest("list").out().lines()).allMatch(path -> path.startsWith("/Volumes/day=1/"));
      images = Files.move(images, home.resolve("elsewhere"));
      environment.put("IMGEST_PATH_MAP", images + "=/Volumes/day=1");
      run().exits(0).counts("scanned=12 unchanged=12");
      assertThat(imgest("search", "cat").exits(0).out().lines())
          .hasSize(10)
          .allMatch(line -> line.contains("\t" + images));
    }
  }

  abstract static class OnDoris extends OnAStore {
    final DorisStandIn doris;

    OnDoris(ServerKind kind) {
      doris = DorisStandIn.start(kind);
    }

    @Override
    String store() {
      return doris.storeUri("root", "default", DorisStandIn.REFERENCE_TABLE);
    }

    @AfterEach
    void stop() {
      doris.close();
    }
  }

  @Nested
  class Embedded extends OnAStore {
    @Override
    String store() {
      return home.resolve("store").toString();
    }
  }

  @Nested
  class Apache extends OnDoris {
    Apache() {
      super(ServerKind.APACHE);
    }

    @Test
    void thePrintedSqlRunsAsItIs() {
      ingest().exits(0);
      String sql = imgest("search", "cat", "--print-sql").exits(0).out();
      assertThat(sql).contains("inner_product_approximate", "`default`.", "LIMIT 10;");
      doris.execute(sql);
      assertThat(doris.loads()).hasSize(1);
    }
  }

  @Nested
  class Apache40 extends OnDoris {
    Apache40() {
      super(ServerKind.APACHE_4_0);
    }
  }

  @Nested
  class ReferenceTable extends OnDoris {
    ReferenceTable() {
      super(ServerKind.BAIDU);
      doris.createReferenceTable("default");
    }

    @Test
    void losingTheStateCostsOnlyRepeatedWork() {
      ingest().exits(0);
      assertThat(doris.statements()).noneMatch(sql -> sql.matches("(?s)(CREATE|ALTER|DROP).*"));
      ingest("--state-dir", home.resolve("s1"), "--skip-existing")
          .exits(0)
          .counts("scanned=12 unchanged=12");
      run("--state-dir", home.resolve("s2"), "--model", OTHER_MODEL)
          .exits(1)
          .says("another model filled it");
      ingest("--state-dir", home.resolve("s2")).exits(0).counts("scanned=12 embedded=12");
      assertThat(doris.rows("default", DorisStandIn.REFERENCE_TABLE)).hasSize(EXAMPLES);
    }

    @Test
    void aTruncatedTableRefillsItself() {
      ingest().exits(0);
      doris.execute("TRUNCATE TABLE `default`.test_only_image");
      run().exits(0).counts("scanned=12 embedded=12");
    }

    @Test
    void rowsWhoseFilesAreOutOfReachNeedTheUsersWord() throws IOException {
      ingest().exits(0);
      Files.move(images, home.resolve("gone"));
      environment.put("IMGEST_STATE_DIR", home.resolve("another-machine").toString());
      imgest("search", "cat", "--model", TEXT_MODEL).exits(1).says("--trust-model");
      imgest("search", "cat", "--trust-model").exits(2).says("--model");
      assertThat(
              imgest("search", "cat", "--model", TEXT_MODEL, "--trust-model")
                  .exits(0)
                  .out()
                  .lines())
          .hasSize(10);
    }

    @Test
    void replacingEveryFileIsNotTakenForAnotherModel() throws IOException {
      images = Files.createDirectory(home.resolve("one"));
      Files.copy(PROJECT.resolve("examples/images/house.png"), images.resolve("a.png"));
      ingest().exits(0);
      change("a.png");
      run().exits(0).counts("scanned=1 embedded=1");
    }
  }
}
