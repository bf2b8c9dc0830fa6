package imgest.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import imgest.api.Engine;
import imgest.api.Listener;
import imgest.api.Precision;
import imgest.io.AtomicFiles;
import imgest.io.Sha256;
import imgest.model.engine.CompiledCache;
import imgest.model.engine.onednn.OneDnn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompiledEngineTest {
  private static final Path SIGLIP = Expected.FIXTURES.resolve("checkpoints/siglip");

  @TempDir Path cache;
  private final List<String> warnings = new ArrayList<>();

  private Encoder load(Path checkpoint, Precision precision) {
    return load(checkpoint, Engine.ONNX, precision);
  }

  private Encoder load(Path checkpoint, Engine engine, Precision precision) {
    Listener listener =
        new Listener() {
          @Override
          public void warning(String message) {
            warnings.add(message);
          }
        };
    return new Models(Map.of("XDG_CACHE_HOME", cache.toString()), listener)
        .resolve(checkpoint.toString())
        .load(new EncoderSettings(1, 0, engine, precision));
  }

  private float[] embed(Path checkpoint, Precision precision) throws IOException {
    try (Encoder encoder = load(checkpoint, precision)) {
      return encoder.embed(inputs(encoder).subList(0, 1)).get(0);
    }
  }

  private static List<Encoder.Input> inputs(Encoder encoder) throws IOException {
    List<Encoder.Input> inputs = new ArrayList<>();
    for (String name :
        Expected.read(SIGLIP.resolve("expected.json")).json().get("images").properties().stream()
            .map(Map.Entry::getKey)
            .toList()) {
      inputs.add(Expected.input(encoder, name));
    }
    return inputs;
  }

  private List<Path> cached(String suffix) throws IOException {
    try (Stream<Path> files = Files.walk(cache)) {
      return files.filter(file -> file.toString().endsWith(suffix)).sorted().toList();
    }
  }

  @Test
  void anInt8VectorDoesNotDependOnItsBatch() throws IOException {
    try (Encoder encoder = load(SIGLIP, Precision.INT8)) {
      List<Encoder.Input> inputs = inputs(encoder);
      List<float[]> together = encoder.embed(inputs);
      for (int i = 0; i < inputs.size(); i++) {
        assertThat(together.get(i))
            .containsExactly(encoder.embed(List.of(inputs.get(i))).get(0), within(1e-5f));
      }
    }
  }

  @Test
  void aGraphIsCompiledOnceForItsWeightsAndSettings(@TempDir Path edited) throws IOException {
    float[] first = embed(SIGLIP, Precision.FP32);
    Path graph = cached(".onnx").get(0);
    Files.setLastModifiedTime(graph, FileTime.fromMillis(0));

    assertThat(embed(SIGLIP, Precision.FP32)).isEqualTo(first);
    assertThat(Files.getLastModifiedTime(graph).toMillis()).isZero();

    FileUtils.copyDirectory(SIGLIP.toFile(), edited.toFile());
    Files.writeString(
        edited.resolve("config.json"),
        Files.readString(SIGLIP.resolve("config.json"))
            .replace("\"vision_config\": {", "\"vision_config\": {\"x\": 1,"));
    embed(edited, Precision.FP32);
    assertThat(embed(SIGLIP, Precision.INT8)).isNotEqualTo(first);
    assertThat(embed(SIGLIP.resolveSibling("siglip2"), Precision.FP32)).isNotEqualTo(first);
    assertThat(cached(".onnx")).hasSize(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {".onnx", ".weights"})
  void aDamagedGraphIsCompiledAgain(String suffix) throws IOException {
    float[] first = embed(SIGLIP, Precision.FP32);
    Path file = cached(suffix).get(0);
    byte[] whole = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(whole, whole.length / 2));

    assertThat(embed(SIGLIP, Precision.FP32)).isEqualTo(first);
    assertThat(file).isNotEmptyFile().hasBinaryContent(whole);

    byte[] zeroed = whole.clone();
    Arrays.fill(zeroed, whole.length / 3, whole.length / 2, (byte) 0);
    Files.write(file, zeroed);

    assertThat(embed(SIGLIP, Precision.FP32)).isEqualTo(first);
    assertThat(file).hasBinaryContent(whole);
  }

  private float[] embedText() {
    return embedText(Engine.ONNX, Precision.FP32);
  }

  private float[] embedText(Engine engine, Precision precision) {
    try (Encoder encoder = load(SIGLIP, engine, precision)) {
      return encoder.embedText("a red circle");
    }
  }

  @ParameterizedTest
  @CsvSource({"ONNX, .onnx", "ONNX, .weights", "ONEDNN, .layers", "ONEDNN, .weights"})
  void aTextTowerWithOneWrongBitOrCutShortIsCompiledAgain(Engine engine, String suffix)
      throws IOException {
    assumeTrue(engine == Engine.ONNX || OneDnn.isOffered());
    float[] first = embedText(engine, Precision.INT8);
    Path file = cached(suffix).get(0);
    byte[] whole = Files.readAllBytes(file);

    for (int place : new int[] {0, whole.length / 2, whole.length - 1, -1}) {
      byte[] damaged = Arrays.copyOf(whole, place < 0 ? whole.length / 2 : whole.length);
      damaged[Math.max(0, place)] ^= 0x40;
      // A failing disk need not change the time.
      FileTime time = Files.getLastModifiedTime(file);
      Files.setLastModifiedTime(Files.write(file, damaged), time);

      assertThat(embedText(engine, Precision.INT8)).isEqualTo(first);
      assertThat(file).hasBinaryContent(whole);
    }
    assertThat(embedText(engine, Precision.INT8)).isEqualTo(first);
    assertThat(warnings).hasSize(4).allMatch(warning -> warning.contains("is damaged"));
  }

  @Test
  void aGraphWithoutChecksumsIsCompiledAgainAndDraftsAreCleared() throws IOException {
    float[] first = embedText();
    for (Path checksum : cached(".crc")) {
      Files.delete(checksum);
    }
    Path weights = cached(".weights").get(0);
    Files.write(weights, new byte[(int) Files.size(weights)]);
    Path draft = Files.createFile(weights.resolveSibling(AtomicFiles.draftName()));

    assertThat(embedText()).isEqualTo(first);
    assertThat(draft).doesNotExist();
    assertThat(warnings).isEmpty();
  }

  @Test
  void aCacheThatCannotBeWrittenOnlyCostsTime() throws IOException {
    Files.writeString(cache.resolve("imgest"), "in the way");

    assertThat(embed(SIGLIP, Precision.FP32)).isNotEmpty();
    assertThat(warnings).singleElement().asString().contains("XDG_CACHE_HOME");
  }

  /** Users' caches would otherwise go on serving the old graph. */
  @Test
  void aChangedGraphNeedsANewRecipe() throws IOException {
    embed(SIGLIP, Precision.FP32);
    System.setProperty("imgest.sevenBitWeights", "true");
    try {
      embed(SIGLIP, Precision.INT8);
    } finally {
      System.clearProperty("imgest.sevenBitWeights");
    }
    List<String> hashes = new ArrayList<>();
    for (Path graph : cached(".onnx")) {
      hashes.add(Sha256.hex(Files.readAllBytes(graph)));
    }

    assertThat(CompiledCache.RECIPE + " " + Sha256.hex(hashes.toString()).substring(0, 12))
        .isEqualTo("6 d41c83c2a443");
  }
}
