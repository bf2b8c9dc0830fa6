package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import imgest.row.Vectors;
import imgest.source.table.DuckDbEntries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Many queries at once, labels, and what a date filter leaves out. */
class QueriesTest extends EveryStoreTestBase {
  @BeforeEach
  void ingestTheExamples() {
    ingest().exits(0);
  }

  private Path file(String text) throws IOException {
    return Files.writeString(home.resolve("lines.txt"), text);
  }

  private static List<String> paths(List<JsonNode> lines) {
    return lines.stream().map(line -> line.get("path").asText()).toList();
  }

  @Test
  void eachQueryGetsTheHitsThatItWouldAlone() throws IOException {
    Path queries =
        file("\uFEFFa red circle\r\n\r\nimages/house.png\r\nnone.jpg\r\n\"=tree, green\"\r\n");

    List<JsonNode> hits =
        imgest("search", "--queries", queries, "-k", 3, "--json")
            .exits(3)
            .says("none.jpg", "no such file")
            .json("hit");

    assertThat(hits)
        .extracting(hit -> hit.get("query").asText())
        .hasSize(9)
        .containsOnly("a red circle", images + "/house.png", "=tree, green");
    assertThat(paths(hits.subList(0, 3)))
        .isEqualTo(paths(imgest("search", "a red circle", "-k", 3, "--json").json("hit")));
    assertThat(paths(hits).get(3)).endsWith("house.png");
    assertThat(hits).noneMatch(hit -> hit.has("strong"));
    imgest("search", "a", "--strong").exits(2).says("no calibration");

    Path export = home.resolve("hits.csv");
    imgest("search", "--queries", queries, "-k", 3, "--export", export).exits(3);
    assertThat(Files.readAllLines(export))
        .hasSize(10)
        .startsWith("query,rank,score,strong,snippet,path,key,time,page")
        .last()
        .asString()
        .startsWith("\"'=tree, green\",3,");
    imgest("search", "--queries", queries, "--export", export).exits(2).says("--overwrite");
  }

  @Test
  void eachRowGetsTheLabelsWhosePromptsAreNearest() throws Exception {
    List<String> names = List.of("house", "red circle", "tree");
    Map<String, float[]> prompts = new HashMap<>();
    names.forEach(
        name ->
            prompts.put(
                name,
                vector(imgest("embed", "an icon of " + name, "--json").json("vector").get(0))));
    Map<String, float[]> rows = rows();

    List<JsonNode> labels =
        imgest(
                "classify",
                "--labels",
                file(String.join("\n", names)),
                "--template",
                "an icon of {}",
                "-k",
                2,
                "--json")
            .exits(0)
            .json("label");

    assertThat(labels)
        .hasSize(2 * EXAMPLES)
        .allSatisfy(
            label -> {
              float[] row = rows.get(label.get("path").asText());
              List<Double> scores =
                  prompts.values().stream()
                      .map(prompt -> Vectors.cosine(prompt, row))
                      .sorted(Comparator.reverseOrder())
                      .toList();
              assertThat(label.get("score").asDouble())
                  .isCloseTo(scores.get(label.get("rank").asInt() - 1), within(1e-4))
                  .isCloseTo(
                      Vectors.cosine(prompts.get(label.get("label").asText()), row), within(1e-4));
            });
    Path export = home.resolve("labels.parquet");
    imgest("classify", "--labels", home.resolve("lines.txt"), "--export", export).exits(0);
    try (Connection duck = DuckDbEntries.connect();
        ResultSet count =
            duck.createStatement()
                .executeQuery("SELECT count(label) FROM '" + export + "' WHERE rank = 1")) {
      assertThat(count.next()).isTrue();
      assertThat(count.getInt(1)).isEqualTo(EXAMPLES);
    }
  }

  @Test
  void labelsAreReadAsPeopleSaveThem() throws IOException {
    assumeTrue(kind == Stores.EMBEDDED);
    String clean = imgest("classify", "--labels", file("cat, wild\ndog\n"), "-k", 9).exits(0).out();

    for (String text :
        List.of(
            "Label\r\n\"cat, wild\",\r\n,\r\n dog \r\ndog",
            "Our classes\n\nid;LABEL\n1;cat, wild\n2;dog\n",
            "synset\tlabel\nn1\tcat, wild\nn2\tdog")) {
      assertThat(imgest("classify", "--labels", file(text), "-k", 9).exits(0).out())
          .as(text)
          .isEqualTo(clean);
    }
    imgest("classify", "--labels", file("n1\tcat\nn2\tdog"))
        .exits(2)
        .says("several cells", "header label");
    for (String text : List.of("cat\ndog\nlabel, tag\njar", "cat\ndog\n\nlabel\njar")) {
      assertThat(imgest("classify", "--labels", file(text), "-k", 9).exits(0).out().lines())
          .hasSize(4 * EXAMPLES);
    }
    imgest(
            "classify",
            "--labels",
            Files.writeString(home.resolve("l.csv"), "id,name\n1,cat\n2,dog"))
        .exits(2)
        .says("several columns");
    imgest("classify", "--labels", file("cat, dog")).exits(2).says("at least two labels");
    imgest("classify", "--labels", file("cat\ndog"), "--template", "a pet").exits(2).says("{}");
  }

  @Test
  void theApiTakesAListAndADateFilterCountsWhatItLeavesOut() throws Exception {
    try (Served served = new Served(this).ready()) {
      JsonNode results =
          served
              .post("/api/search", Map.of("queries", List.of("a house", "/etc/a.png"), "k", 2))
              .json()
              .get("results");

      assertThat(results.findValuesAsText("query")).containsExactly("a house", "/etc/a.png");
      assertThat(results.get(0).findValuesAsText("path"))
          .isEqualTo(
              served.get("/api/search", "text", "a house", "k", 2).json().findValuesAsText("path"));
      served.post("/api/search", Map.of("queries", List.of(""))).refuses(400, "queries");
    }
    if (kind != Stores.REFERENCE_TABLE) {
      Files.copy(
          PROJECT.resolve("fixtures/misread/cases/date-xmp-only.jpg"), images.resolve("dated.jpg"));
      run().exits(0);
      int undated = imgest("list", "--where", "captured_at IS NULL").out().lines().toList().size();
      assertThat(
              imgest("search", "a", "--since", "2021", "--until", "2021")
                  .exits(0)
                  .says("leave out " + undated + " rows")
                  .out())
          .contains("dated.jpg");
    }
  }
}
