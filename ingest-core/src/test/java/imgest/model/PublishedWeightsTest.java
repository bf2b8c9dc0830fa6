package imgest.model;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.api.Engine;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.Precision;
import imgest.media.Framing;
import imgest.media.Pixels;
import imgest.row.Vectors;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Compares real weights, which it downloads, with transformers. -Dimgest.requiredModels=a,b adds
 * those models, and fails where it would skip them. The name "default" stands for the default
 * model.
 */
class PublishedWeightsTest {
  private static final List<String> USUAL = List.of(Models.defaultName(), "dinov2-small");
  private static final List<String> REQUIRED =
      Stream.of(System.getProperty("imgest.requiredModels", "").split(","))
          .filter(name -> !name.isEmpty())
          .map(name -> name.equals("default") ? Models.defaultName() : name)
          .toList();

  static Stream<String> models() {
    return Stream.concat(USUAL.stream(), REQUIRED.stream()).distinct();
  }

  @ParameterizedTest
  @MethodSource("models")
  void agreesWithTransformers(String name) throws IOException {
    Expected expected =
        Expected.read(Expected.FIXTURES.resolve("published").resolve(name + ".json"));
    Model checkpoint = new Models(System.getenv(), Listener.SILENT).resolve(name);
    try (Encoder fp32 = checkpoint.load(new EncoderSettings(1, 0, Engine.AUTO, Precision.FP32));
        Encoder eager = checkpoint.load(new EncoderSettings(1, 0, Engine.PYTORCH, Precision.FP32));
        Encoder auto = checkpoint.load(new EncoderSettings(1, 0, Engine.AUTO, Precision.AUTO))) {
      expected.assertImagesAgree(fp32, 0.9999);
      expected.assertImagesAgree(eager, 0.9999);
      expected.assertImagesAgree(auto, 0.99);
      assertThat(auto.device()).contains("int8");
      assertThat(Vectors.cosine(flatColour(auto), flatColour(fp32))).isGreaterThan(0.97);
      if (!expected.json().get("texts").isEmpty()) {
        expected.assertTextsAgree(fp32, 0.9999);
        expected.assertTextsAgree(auto, 0.99);
      }
    } catch (ImgestException e) {
      if (REQUIRED.contains(name) || e.code() != ErrorCode.MODEL_UNAVAILABLE) {
        throw e;
      }
      Assumptions.abort("The hub is out of reach: " + e.getMessage());
    }
  }

  private static float[] flatColour(Encoder encoder) {
    Framing framing = encoder.framing(224, 224);
    Pixels picture = Samples.pictures(framing.x().kept(), framing.y().kept()).get(0);
    return encoder.embed(List.of(encoder.prepare(picture))).get(0);
  }
}
