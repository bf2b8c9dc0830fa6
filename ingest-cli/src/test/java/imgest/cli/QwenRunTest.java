package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import imgest.row.Vectors;
import imgest.testkit.WideCheckpoint;
import imgest.testkit.doris.sql.Result;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;

/** Qwen3-VL-Embedding from the command line. */
class QwenRunTest extends CliTestBase {
  private static final Path CHECKPOINTS = PROJECT.resolve("fixtures/checkpoints");
  private static final Path PICTURES = PROJECT.resolve("fixtures/pictures");
  private static final Path TINY = CHECKPOINTS.resolve("qwen3-vl");

  private static float[] floats(JsonNode values, int count) {
    return Arrays.copyOf(new ObjectMapper().convertValue(values, float[].class), count);
  }

  private void assertRowsAgree(JsonNode expected, int width) throws IOException {
    assertThat(rows())
        .hasSize(5)
        .allSatisfy(
            (path, vector) -> {
              assertThat(vector).hasSize(width);
              assertThat(Vectors.dot(vector, vector)).isCloseTo(1, within(1e-5));
              assertThat(
                      Vectors.cosine(
                          vector,
                          floats(
                              expected.get("images").get(Path.of(path).getFileName().toString()),
                              width)))
                  .as(path)
                  .isGreaterThan(0.9999);
            });
  }

  @Test
  void aWideModelFillsTheReferenceTableAndIsSearched() throws IOException {
    Path model = WideCheckpoint.write(CHECKPOINTS.resolve("qwen3-vl-wide"), home.resolve("wide"));
    JsonNode expected = new ObjectMapper().readTree(model.resolve("expected.json").toFile());
    try (Stores.Started table = Stores.REFERENCE_TABLE.start(home)) {
      environment.put("IMGEST_STORE", table.name());

      Result run =
          imgest("run", PICTURES, "--model", model, "--batch-size", 3, "--json")
              .exits(0)
              .counts("scanned=5 embedded=5")
              .says("on the CPU (PyTorch, fp32");

      assertThat(run.err()).doesNotContain("padded");
      assertRowsAgree(expected, 4096);
      JsonNode alone =
          imgest("search", "--image", PICTURES.resolve("portrait.png"), "--json")
              .exits(0)
              .json("hit")
              .get(0);
      assertThat(alone.get("path").asText()).endsWith("portrait.png");
      assertThat(alone.get("score").asDouble()).isGreaterThan(0.9999);
      for (JsonNode text : expected.get("texts")) {
        float[] query = floats(text.get("vector"), 4096);
        assertThat(
                Vectors.cosine(
                    vector(
                        imgest("embed", text.get("text").asText(), "--json")
                            .exits(0)
                            .json("vector")
                            .get(0)),
                    query))
            .isGreaterThan(0.9999);
        assertThat(imgest("search", text.get("text").asText(), "--json").exits(0).json("hit"))
            .hasSize(5)
            .allSatisfy(
                hit -> {
                  JsonNode stored =
                      expected
                          .get("images")
                          .get(Path.of(hit.get("path").asText()).getFileName().toString());
                  assertThat(hit.get("score").asDouble())
                      .isCloseTo(Vectors.cosine(query, floats(stored, 4096)), within(1e-3));
                });
      }
    }
  }

  @ParameterizedTest
  @org.junit.jupiter.params.provider.EnumSource(names = {"EMBEDDED", "APACHE"})
  void aStoreRemembersItsInstructionCapAndCut(Stores kind) throws IOException {
    JsonNode expected = new ObjectMapper().readTree(TINY.resolve("expected-capped.json").toFile());
    try (Stores.Started store = kind.start(home.resolve("store"))) {
      environment.put("IMGEST_STORE", store.name());
      imgest("run", PICTURES, "--model", TINY, "--dim", 32).exits(2).says("Use 64 or more");
      imgest(
              "run",
              PICTURES.resolve("tiny.png"),
              "--model",
              TINY,
              "--dim",
              64,
              "--instruction",
              "Find cats",
              "--max-image-tokens",
              20)
          .exits(0);

      imgest("run", PICTURES, "--json").exits(0).counts("scanned=5 embedded=4 unchanged=1");

      assertRowsAgree(expected, 64);
      JsonNode text = expected.get("texts").get(0);
      assertThat(
              Vectors.cosine(
                  vector(
                      imgest("embed", text.get("text").asText(), "--json").json("vector").get(0)),
                  floats(text.get("vector"), 64)))
          .isGreaterThan(0.9999);
      imgest("search", "猫", "--query-instruction", "Find dogs").exits(0);
      imgest("run", PICTURES, "--instruction", "Find dogs")
          .exits(1)
          .says("\"Find dogs.\"", "\"Find cats.\"");
      imgest("run", PICTURES, "--max-image-tokens", 30).exits(1).says("tokens30", "tokens20");
    }
  }

  @Test
  void anInstructionSurvivesATableComment() {
    String instruction = "找 \"猫\", it's 100% (a\\b)\n=x。";
    try (Stores.Started store = Stores.APACHE.start(home)) {
      environment.put("IMGEST_STORE", store.name());
      run("--model", TINY, "--instruction", instruction).exits(0);

      imgest("search", "cat", "--instruction", instruction).exits(0);
    }
  }

  @Test
  void aSliverFailsAlone() throws IOException {
    ImageIO.write(
        new BufferedImage(1, 300, BufferedImage.TYPE_INT_RGB),
        "png",
        images.resolve("sliver.png").toFile());

    run("--model", TINY, "--max-image-tokens", 16)
        .exits(3)
        .counts("scanned=13 embedded=12 failed=1")
        .says("200 times as long");
  }

  @Test
  void optionsThatDoNotFitTheModelAreRefused() {
    ingest("--instruction", "Find cats").exits(2).says("takes none");
    ingest("--max-image-tokens", 64).exits(2).says("one size");
    ingest("--device", "tpu").exits(2).says("gpu:0,1");
    ingest("--device", "gpu:99").exits(1).says("Cannot use");
    run("--model", TINY, "--precision", "int8").exits(2).says("only on PyTorch");
    imgest("status").exits(1).says("no store");
  }

  @Test
  void compareHoldsAPrecisionToTheReference() {
    JsonNode found =
        imgest("compare", images, "--model", TINY, "--precision", "bf16", "--limit", 3, "--json")
            .exits(0)
            .json("agreement")
            .get(0);

    assertThat(found.get("images").asInt()).isEqualTo(3);
    assertThat(found.get("worst").asDouble()).isBetween(0.97, 0.9999999);
    imgest("compare", home.resolve("nothing"), "--model", TINY).exits(1).says("no such file");
  }
}
