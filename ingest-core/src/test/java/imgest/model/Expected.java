package imgest.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import imgest.media.picture.ImageDecoder;
import imgest.row.Vectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What transformers computed from the test pictures and some texts. */
record Expected(JsonNode json) {
  static final Path FIXTURES = Path.of(System.getProperty("imgest.project"), "fixtures");

  static Expected read(Path file) throws IOException {
    return new Expected(new ObjectMapper().readTree(file.toFile()));
  }

  static Encoder.Input input(Encoder encoder, String picture) throws IOException {
    byte[] bytes = Files.readAllBytes(FIXTURES.resolve("pictures").resolve(picture));
    return encoder.prepare(ImageDecoder.decode(bytes, encoder::framing).pixels());
  }

  /** Checks each picture alone, and all of them as one batch. */
  void assertImagesAgree(Encoder encoder, double cosine) throws IOException {
    List<String> pictures =
        json.get("images").properties().stream().map(Map.Entry::getKey).toList();
    List<Encoder.Input> inputs = new ArrayList<>();
    for (String picture : pictures) {
      inputs.add(input(encoder, picture));
    }
    List<float[]> batched = encoder.embed(inputs);
    assertThat(batched).hasSize(5);
    for (int i = 0; i < pictures.size(); i++) {
      JsonNode expected = json.get("images").get(pictures.get(i));
      assertAgrees(pictures.get(i), batched.get(i), expected, cosine);
      assertAgrees(pictures.get(i), encoder.embed(List.of(inputs.get(i))).get(0), expected, cosine);
    }
  }

  /** Checks each text alone, and all of them as one batch. */
  void assertTextsAgree(Encoder encoder, double cosine) {
    List<String> texts = json.get("texts").findValuesAsText("text");
    List<float[]> batched = encoder.embedTexts(texts);
    assertThat(batched).isNotEmpty();
    for (int i = 0; i < texts.size(); i++) {
      JsonNode expected = json.get("texts").get(i).get("vector");
      assertAgrees(texts.get(i), batched.get(i), expected, cosine);
      assertAgrees(texts.get(i), encoder.embedText(texts.get(i)), expected, cosine);
    }
  }

  private static void assertAgrees(String what, float[] actual, JsonNode expected, double cosine) {
    float[] reference = new ObjectMapper().convertValue(expected, float[].class);
    assertThat(actual).as(what).hasSameSizeAs(reference);
    assertThat(Vectors.dot(actual, actual)).as(what).isCloseTo(1, within(1e-5));
    assertThat(Vectors.cosine(actual, reference)).as(what).isGreaterThan(cosine);
  }
}
