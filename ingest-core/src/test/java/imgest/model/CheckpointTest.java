package imgest.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import imgest.api.Engine;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.Precision;
import imgest.api.VectorSpace;
import imgest.media.Framing;
import imgest.model.engine.onednn.OneDnn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheckpointTest {
  private static final Path CHECKPOINTS = Expected.FIXTURES.resolve("checkpoints");
  private static final EncoderSettings AUTO =
      new EncoderSettings(1, 0, Engine.AUTO, Precision.AUTO);
  private static final EncoderSettings EAGER =
      new EncoderSettings(1, 0, Engine.PYTORCH, Precision.AUTO);

  private static final EncoderSettings ONNX_INT8 =
      new EncoderSettings(1, 0, Engine.ONNX, Precision.INT8);
  private static final EncoderSettings FASTEST =
      new EncoderSettings(1, 0, OneDnn.isOffered() ? Engine.ONEDNN : Engine.ONNX, Precision.INT8);

  @TempDir static Path cache;

  @TempDir Path folder;

  private static Models models() {
    return new Models(
        Map.of("HF_HUB_OFFLINE", "1", "XDG_CACHE_HOME", cache.toString()), Listener.SILENT);
  }

  private static Checkpoint fixture(String name) {
    return (Checkpoint) models().resolve(CHECKPOINTS.resolve(name).toString());
  }

  private static Expected expected(String name) throws IOException {
    return Expected.read(CHECKPOINTS.resolve(name).resolve("expected.json"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"clip", "clip-gelu", "siglip", "siglip2", "dinov2", "dinov2-swiglu", "vit"})
  void imagesAgreeWithTransformers(String name) throws IOException {
    try (Encoder compiled = fixture(name).load(AUTO);
        Encoder eager = fixture(name).load(EAGER);
        Encoder int8 = fixture(name).load(ONNX_INT8);
        Encoder fastest = fixture(name).load(FASTEST)) {
      assertThat(compiled.device()).contains("ONNX Runtime, fp32");
      assertThat(eager.device()).contains("PyTorch, fp32");
      assertThat(int8.device()).contains("ONNX Runtime, int8");
      expected(name).assertImagesAgree(compiled, 0.9999);
      expected(name).assertImagesAgree(eager, 0.9999);
      expected(name).assertImagesAgree(int8, 0.99);
      expected(name).assertImagesAgree(fastest, 0.99);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"clip", "siglip", "dinov2-swiglu", "vit"})
  void bfloat16StaysWithinTheGate(String name) throws IOException {
    try (Encoder encoder =
        fixture(name).load(new EncoderSettings(1, 0, Engine.AUTO, Precision.BF16))) {
      assertThat(encoder.device()).contains("bf16");
      expected(name).assertImagesAgree(encoder, 0.99);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"clip", "dinov2"})
  void float16StaysWithinTheGate(String name) throws IOException {
    try (Encoder encoder =
        fixture(name).load(new EncoderSettings(1, 0, Engine.AUTO, Precision.FP16))) {
      assertThat(encoder.device()).contains("PyTorch, fp16");
      expected(name).assertImagesAgree(encoder, 0.999);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"clip", "clip-gelu", "siglip", "siglip2"})
  void textsAgreeWithTransformers(String name) throws IOException {
    Checkpoint checkpoint = fixture(name);
    try (Encoder encoder = checkpoint.load(AUTO);
        Encoder eager = checkpoint.load(EAGER);
        Encoder int8 = checkpoint.load(ONNX_INT8);
        Encoder fastest = checkpoint.load(FASTEST);
        Tokenizer tokenizer = checkpoint.tokenizer(name.startsWith("clip") ? 77 : 64)) {
      expected(name).assertTextsAgree(encoder, 0.9999);
      expected(name).assertTextsAgree(eager, 0.9999);
      expected(name).assertTextsAgree(int8, 0.99);
      expected(name).assertTextsAgree(fastest, 0.99);
      for (JsonNode text : expected(name).json().get("texts")) {
        assertThat(tokenizer.encode(text.get("text").asText()))
            .containsExactly(new ObjectMapper().convertValue(text.get("ids"), int[].class));
      }
    }
  }

  @Test
  void anImageModelRefusesText() {
    try (Encoder encoder = fixture("vit").load(AUTO)) {
      assertThatThrownBy(() -> encoder.embedText("a cat"))
          .hasMessageContainingAll("reads only images", "--image");
    }
  }

  @Test
  void djlIsToldNotToReportHomeOrDownload() {
    System.clearProperty("ai.djl.offline");
    try (Encoder encoder = fixture("vit").load(AUTO)) {
      encoder.loadImageTower();
    }
    assertThat(ai.djl.util.Utils.isOfflineMode()).isTrue();
  }

  @Test
  void theSpaceFollowsWeightsAndPreprocessingButNotTheFolder() throws IOException {
    VectorSpace original = fixture("siglip").space();
    assertThat(copyOf("siglip").space().isSameAs(original)).isTrue();
    assertThat(fixture("siglip2").space().isSameAs(original)).isFalse();

    edit("preprocessor_config.json", "\"resample\": 3", "\"resample\": 2");
    assertThat(models().resolve(folder.toString()).space().isSameAs(original)).isFalse();
  }

  /** Stores record this text, so another one would lock users out of theirs. */
  @Test
  void theDefaultModelsPreprocessingKeepsItsIdentity() throws IOException {
    JsonNode config =
        new ObjectMapper().readTree("{\"resample\":3,\"size\":{\"height\":224,\"width\":224}}");
    assertThat(Preprocessing.read(config, "siglip").identity()).isEqualTo("1-7aca47e0");
  }

  @Test
  void theCropIsFlooredAsTransformersFloorsIt() {
    Framing framing =
        Preprocessing.read(new ObjectMapper().createObjectNode(), "clip").framing(640, 427);
    assertThat(framing.x()).isEqualTo(new Framing.Span(335, 55, 224));
    assertThat(framing.y()).isEqualTo(Framing.Span.whole(224));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          config.json | "model_type": "vit" | "model_type": "resnet" | model_type is "resnet"
          config.json | "num_hidden_layers": 2 | "num_hidden_layers": 3 | has no tensor encoder.layer.2
          config.json | "hidden_size": 32 | "hidden_size": 64 | its configuration implies
          config.json | "model_type" | model_type | config.json is not JSON
          """)
  void aFaultyCheckpointIsExplained(String file, String before, String after, String message)
      throws IOException {
    Checkpoint checkpoint = copyOf("vit");
    edit(file, before, after);
    assertThatThrownBy(() -> checkpoint.load(AUTO).loadImageTower())
        .isInstanceOf(ImgestException.class)
        .hasMessageContainingAll(folder.toString(), message);
  }

  @Test
  void weightsThatAreCutShortOrMissingAreExplained() throws IOException {
    Checkpoint checkpoint = copyOf("vit");
    Path weights = folder.resolve("model.safetensors");
    Files.write(weights, Arrays.copyOf(Files.readAllBytes(weights), 50_000));
    assertThatThrownBy(() -> checkpoint.load(AUTO).loadImageTower())
        .hasMessageContaining("cut short");
    Files.writeString(weights, "version 1 of a pointer file, as a clone without Git LFS has");
    assertThatThrownBy(() -> checkpoint.load(AUTO).loadImageTower())
        .hasMessageContaining("not a safetensors file");
    Files.delete(weights);
    assertThatThrownBy(() -> checkpoint.load(AUTO).loadImageTower())
        .hasMessageContaining("no model.safetensors");
  }

  @Test
  void namesAndRepositoriesFindTheSameModel() {
    assertThat(models().resolve("Facebook/DINOv2-small").name()).isEqualTo("dinov2-small");
    assertThatThrownBy(() -> models().resolve("dinov2-smal"))
        .hasMessageContainingAll("dinov2-smal", "imgest models");
  }

  @Test
  void everyDescriptorIsInTheIndex() throws IOException {
    try (Stream<Path> files = Files.list(Expected.FIXTURES.resolveSibling("models"))) {
      assertThat(
              files
                  .map(file -> file.getFileName().toString())
                  .filter(name -> !name.matches("index.json|README.md")))
          .containsExactlyInAnyOrderElementsOf(
              models().list().stream().map(model -> model.name() + ".json").toList());
    }
  }

  private Checkpoint copyOf(String name) throws IOException {
    try (Stream<Path> files = Files.list(CHECKPOINTS.resolve(name))) {
      for (Path file : files.toList()) {
        Files.copy(file, folder.resolve(file.getFileName()));
      }
    }
    return (Checkpoint) models().resolve(folder.toString());
  }

  private void edit(String file, String before, String after) throws IOException {
    String text = Files.readString(folder.resolve(file));
    assertThat(text).contains(before);
    Files.writeString(folder.resolve(file), text.replace(before, after));
  }
}
