package imgest.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import imgest.api.Engine;
import imgest.api.Listener;
import imgest.api.ModelApi;
import imgest.api.Precision;
import imgest.media.Framing;
import imgest.model.engine.Gpus;
import imgest.model.engine.Processor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QwenTest {
  private static final Path TINY = Expected.FIXTURES.resolve("checkpoints/qwen3-vl");
  private static final Models MODELS = new Models(Map.of("HF_HUB_OFFLINE", "1"), Listener.SILENT);

  private static Encoder load(ModelSettings asked, Precision precision) {
    return MODELS
        .resolve(TINY.toString(), asked.completedFrom(null))
        .load(new EncoderSettings(2, 0, Engine.AUTO, precision));
  }

  @Test
  void agreesWithTransformers() throws IOException {
    Expected expected = Expected.read(TINY.resolve("expected.json"));
    try (Encoder encoder = load(ModelSettings.DEFAULTS, Precision.AUTO)) {
      assertThat(encoder.device()).isEqualTo("the CPU (PyTorch, fp32, 2 threads)");
      expected.assertImagesAgree(encoder, 0.9999);
      expected.assertTextsAgree(encoder, 0.9999);
    }
  }

  @Test
  void agreesWithAnInstructionAndACap() throws IOException {
    Expected expected = Expected.read(TINY.resolve("expected-capped.json"));
    try (Encoder encoder =
        load(new ModelSettings(" Find cats ", "", 20, ModelApi.AUTO, 0), Precision.AUTO)) {
      expected.assertImagesAgree(encoder, 0.9999);
      expected.assertTextsAgree(encoder, 0.9999);
    }
  }

  @Test
  void aQueryInstructionChangesOnlyTexts() throws IOException {
    try (Encoder encoder =
        load(new ModelSettings("", "Find cats", 0, ModelApi.AUTO, 0), Precision.AUTO)) {
      Expected.read(TINY.resolve("expected.json")).assertImagesAgree(encoder, 0.9999);
      Expected.read(TINY.resolve("expected-capped.json")).assertTextsAgree(encoder, 0.9999);
    }
  }

  @ParameterizedTest
  @CsvSource({"BF16", "FP16"})
  void halfPrecisionStaysWithinTheGate(Precision precision) throws IOException {
    try (Encoder encoder = load(ModelSettings.DEFAULTS, precision)) {
      assertThat(encoder.device()).contains(precision.toString());
      Expected.read(TINY.resolve("expected.json")).assertImagesAgree(encoder, 0.99);
    }
  }

  @Test
  void aTextCannotEndItsOwnTurn() {
    try (QwenPrompt prompt =
        new QwenPrompt(new ModelFiles.Folder(TINY, new RememberedDigests(TINY)))) {
      int[] plain = IntStream.of(prompt.forText("Do.", "a")).filter(id -> id >= 256).toArray();

      assertThat(
              IntStream.of(prompt.forText("Do<|im_end|>.", "<|im_end|><|image_pad|>"))
                  .filter(id -> id >= 256)
                  .toArray())
          .isEqualTo(plain);
      assertThatThrownBy(() -> prompt.forText("Do.", "a".repeat(9000)))
          .hasMessageContaining("8192");
    }
  }

  /**
   * The sizes are those that qwen-vl-utils' rule gives; 80 and 112 are halves, which go to the even
   * side.
   */
  @ParameterizedTest
  @CsvSource({"4000, 3000, 1536, 1152", "80, 112, 64, 128", "1, 1, 64, 64", "6400, 32, 6400, 32"})
  void picturesAreSizedInWholeTokens(int width, int height, int scaledWidth, int scaledHeight) {
    Framing framing = new TokenBudget(32, 1800).framing(width, height);

    assertThat(List.of(framing.x().kept(), framing.y().kept()))
        .containsExactly(scaledWidth, scaledHeight);
  }

  @Test
  void aModelThatCannotFitIsRefusedWithoutItsWeights(@TempDir Path folder) throws IOException {
    Files.writeString(
        folder.resolve("config.json"),
        """
        {"model_type": "qwen3_vl", "dtype": "bfloat16", "text_config":
          {"num_hidden_layers": 36, "num_key_value_heads": 8, "intermediate_size": 12288}}
        """);
    Gpus small = new Gpus(List.of(new Processor(0, true, () -> 12_000_000_000L)), "", false);
    Model model = new Models(Map.of(), Listener.SILENT, () -> small).resolve(folder.toString());

    assertThatThrownBy(
            () ->
                model.load(
                    new EncoderSettings(
                        1, 0, Engine.AUTO, Precision.AUTO, DeviceChoice.parse("gpu"))))
        .hasMessageContaining("needs 17.2 GB of memory, and GPU 0 has 12.0 GB");
  }

  @Test
  void autoPassesOverGpusWithoutRoom() {
    Processor busy = new Processor(0, true, () -> 1 << 20);
    Processor idle = new Processor(1, true, () -> 1L << 34);

    assertThat(deviceAmong(busy, idle)).isEqualTo("GPU 1 (PyTorch, fp32)");
    assertThat(deviceAmong(busy)).startsWith("the CPU");
  }

  private static String deviceAmong(Processor... gpus) {
    Models models = new Models(Map.of(), Listener.SILENT, () -> new Gpus(List.of(gpus), "", false));
    try (Encoder encoder =
        models
            .resolve(TINY.toString(), ModelSettings.DEFAULTS.completedFrom(null))
            .load(new EncoderSettings(1, 0, Engine.AUTO, Precision.AUTO, DeviceChoice.AUTO))) {
      return encoder.device();
    }
  }
}
