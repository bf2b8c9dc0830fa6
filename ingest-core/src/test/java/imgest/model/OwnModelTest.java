package imgest.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ai.onnx.proto.OnnxMl;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import imgest.api.Engine;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.Precision;
import imgest.api.VectorSpace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OwnModelTest {
  private static final Path EXAMPLES = Expected.FIXTURES.resolve("own-models");
  private static final EncoderSettings AUTO =
      new EncoderSettings(1, 0, Engine.AUTO, Precision.AUTO);

  @TempDir Path folder;

  private static Model resolve(Path model) {
    return new Models(Map.of(), Listener.SILENT).resolve(model.toString());
  }

  /** Both are exports of the tiny CLIP, so transformers' vectors for that hold. */
  @ParameterizedTest
  @ValueSource(strings = {"onnx", "torchscript"})
  void givesTheVectorsOfTheModelThatWasExported(String kind) throws IOException {
    Expected expected = clipVectors();
    try (Encoder encoder = resolve(EXAMPLES.resolve(kind)).load(AUTO)) {
      expected.assertImagesAgree(encoder, 0.9999);
      expected.assertTextsAgree(encoder, 0.9999);
    }
  }

  private Model edited(String kind, String before, String after) throws IOException {
    FileUtils.copyDirectory(EXAMPLES.resolve(kind).toFile(), folder.toFile());
    String text = Files.readString(folder.resolve(OwnModel.FILE));
    assertThat(text).containsPattern(before);
    Files.writeString(folder.resolve(OwnModel.FILE), text.replaceFirst(before, after));
    return resolve(folder);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          onnx | "mean" | "means" | unknown key image.means
          onnx | "dimension": \\d+ | "dimension": 7 | but the dimension is 7
          onnx | "image_embeds" | "pooled" | tokens (1,
          onnx | "size": \\d+ | "size": 20 | image.onnx refuses its input
          onnx | "size": \\d+ | "size": "big" | image.size must be a whole number
          onnx | "std": \\[[^,]+ | "std": [58.4 | divide by 255
          onnx | "format": 1 | "format": 2 | later format
          onnx | image.onnx | gone.onnx | has no gone.onnx
          onnx | "mask": true | "mask": false | needs "mask": true
          torchscript | "size": \\d+ | "size": 20 | image.pt refuses its input
          torchscript | "mask": true | "mask": false | text.pt refuses its input
          torchscript | "output": 1, | '' | must name one of the outputs
          """)
  void aMistakeInTheDescriptorIsNamed(String kind, String before, String after, String message)
      throws IOException {
    Model model = edited(kind, before, after);

    assertThatThrownBy(
            () -> {
              try (Encoder encoder = model.load(AUTO)) {
                encoder.loadImageTower();
                encoder.embedText("a cat");
              }
            })
        .isInstanceOf(ImgestException.class)
        .hasMessageContainingAll(message, OwnModel.FILE)
        .hasMessageNotContaining("\n");
  }

  @Test
  void aStateDictIsNotTakenForTorchScript() throws IOException {
    Model model = edited("torchscript", "image.pt", "weights.pt");
    Files.writeString(folder.resolve("weights.pt"), "a pickle");

    try (Encoder encoder = model.load(AUTO)) {
      assertThatThrownBy(encoder::loadImageTower).hasMessageContaining("torch.jit.save");
    }
  }

  @Test
  void theSpaceFollowsTheImageSideAlone() throws IOException {
    VectorSpace original = resolve(EXAMPLES.resolve("onnx")).space();

    assertThat(
            edited("onnx", "(?s)^(.*),\\s+\"text\".*", "\uFEFF$1}\r\n").space().isSameAs(original))
        .isTrue();
    assertThat(edited("onnx", "\"crop\"", "\"Stretch\"").space().isSameAs(original)).isFalse();
  }

  @Test
  void theManualShowsTheExampleAsItIs() throws IOException {
    assertThat(Files.readString(Expected.FIXTURES.resolveSibling("models/README.md")))
        .contains(Files.readString(EXAMPLES.resolve("onnx").resolve(OwnModel.FILE)));
  }

  private Path rewriteImageFile(Consumer<OnnxMl.GraphProto.Builder> change) throws IOException {
    FileUtils.copyDirectory(EXAMPLES.resolve("onnx").toFile(), folder.toFile());
    Path file = folder.resolve("image.onnx");
    ModelProto.Builder model = ModelProto.parseFrom(Files.readAllBytes(file)).toBuilder();
    change.accept(model.getGraphBuilder());
    return Files.write(file, model.build().toByteArray());
  }

  @Test
  void weightsBesideAnOnnxFileArePartOfTheSpace() throws IOException {
    AtomicReference<byte[]> weights = new AtomicReference<>();
    rewriteImageFile(
        graph -> {
          TensorProto.Builder tensor = graph.getInitializerBuilder(0);
          weights.set(tensor.getRawData().toByteArray());
          tensor
              .clearRawData()
              .setDataLocation(TensorProto.DataLocation.EXTERNAL)
              .addExternalDataBuilder()
              .setKey("location")
              .setValue("weights.bin");
        });
    Path beside = Files.write(folder.resolve("weights.bin"), weights.get());
    VectorSpace before = resolve(folder).space();
    try (Encoder encoder = resolve(folder).load(AUTO)) {
      clipVectors().assertImagesAgree(encoder, 0.9999);
    }

    weights.get()[0]++;
    Files.write(beside, weights.get());

    assertThat(resolve(folder).space().isSameAs(before)).isFalse();
  }

  @Test
  void anExportThatTakesOnePictureGetsBatchesOneByOne() throws IOException {
    rewriteImageFile(
        graph ->
            graph
                .getInputBuilder(0)
                .getTypeBuilder()
                .getTensorTypeBuilder()
                .getShapeBuilder()
                .getDimBuilder(0)
                .setDimValue(1));

    try (Encoder encoder =
        resolve(folder).load(new EncoderSettings(1, 4, Engine.AUTO, Precision.AUTO))) {
      clipVectors().assertImagesAgree(encoder, 0.9999);
    }
  }

  private static Expected clipVectors() throws IOException {
    return Expected.read(Expected.FIXTURES.resolve("checkpoints/clip/expected.json"));
  }
}
