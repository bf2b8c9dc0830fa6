package imgest.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import imgest.api.Engine;
import imgest.api.Listener;
import imgest.api.Precision;
import imgest.io.Sha256;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FirstUseCheckTest {
  private static final int WIDTH = 128;

  @TempDir Path folder;
  @TempDir Path cache;
  private final List<String> notices = new ArrayList<>();

  /** Writes a random ViT. With sharp attention, the least rounding changes what a token sees. */
  private Path vit(String name, double sharpness) throws IOException {
    ObjectNode header = new ObjectMapper().createObjectNode();
    ByteBuffer data = ByteBuffer.allocate(8 << 20).order(ByteOrder.LITTLE_ENDIAN);
    Tensors tensors = new Tensors(header, data, new Random(1));
    tensors.layer("embeddings.patch_embeddings.projection", 1, WIDTH, 3, 8, 8);
    tensors.add("embeddings.cls_token", 0, 1, 1, 1, WIDTH);
    tensors.add("embeddings.position_embeddings", 0, 1, 1, 17, WIDTH);
    tensors.norm("layernorm");
    for (int block = 0; block < 4; block++) {
      String at = "encoder.layer." + block + ".";
      tensors.norm(at + "layernorm_before");
      tensors.norm(at + "layernorm_after");
      tensors.layer(at + "attention.attention.query", sharpness, WIDTH, WIDTH);
      for (String layer :
          List.of(
              "attention.attention.key",
              "attention.attention.value",
              "attention.output.dense",
              "intermediate.dense",
              "output.dense")) {
        tensors.layer(at + layer, 1, WIDTH, WIDTH);
      }
    }
    Path model = Files.createDirectory(folder.resolve(name));
    byte[] json = header.toString().getBytes(UTF_8);
    ByteBuffer file =
        ByteBuffer.allocate(Long.BYTES + json.length + data.position())
            .order(ByteOrder.LITTLE_ENDIAN);
    Files.write(
        model.resolve("model.safetensors"),
        file.putLong(json.length).put(json).put(data.flip()).array());
    Files.writeString(
        model.resolve("config.json"),
        """
        {"model_type": "vit", "hidden_size": 128, "intermediate_size": 128, "patch_size": 8,
         "num_hidden_layers": 4, "num_attention_heads": 4}\
        """);
    Files.writeString(model.resolve("preprocessor_config.json"), "{\"size\": 32}");
    return model;
  }

  private record Tensors(ObjectNode header, ByteBuffer data, Random random) {
    void add(String name, double mean, double spread, int... shape) {
      ObjectNode entry = header.putObject(name).put("dtype", "F32");
      Arrays.stream(shape).forEach(entry.putArray("shape")::add);
      int start = data.position();
      for (int i = Arrays.stream(shape).reduce(1, Math::multiplyExact); i > 0; i--) {
        data.putFloat((float) (mean + spread * random.nextGaussian()));
      }
      entry.putArray("data_offsets").add(start).add(data.position());
    }

    void layer(String name, double gain, int... shape) {
      add(name + ".weight", 0, gain / Math.sqrt(WIDTH), shape);
    }

    void norm(String name) {
      add(name + ".weight", 1, 0.1, WIDTH);
      add(name + ".bias", 0, 0.1, WIDTH);
    }
  }

  private String deviceOf(Path model) {
    notices.clear();
    Listener listener =
        new Listener() {
          @Override
          public void notice(String message) {
            notices.add(message);
          }
        };
    try (Encoder encoder =
        new Models(Map.of("XDG_CACHE_HOME", cache.toString()), listener)
            .resolve(model.toString())
            .load(new EncoderSettings(1, 0, Engine.AUTO, Precision.AUTO))) {
      return encoder.device();
    }
  }

  @Test
  void anUnknownModelEarnsInt8OnceWhereverItsFilesAre() throws IOException {
    Path model = vit("sturdy", 1);

    assertThat(deviceOf(model)).contains("int8");
    assertThat(notices).singleElement().asString().startsWith("Checking once");

    FileUtils.copyDirectory(model.toFile(), folder.resolve("copy").toFile());
    assertThat(deviceOf(folder.resolve("copy"))).contains("int8");
    assertThat(notices).isEmpty();
  }

  @Test
  void aModelThatInt8ChangesStaysInFp32AndIsNotCheckedAgain() throws IOException {
    assertThat(deviceOf(vit("sturdy", 1))).contains("int8");
    Path model = vit("touchy", 100);

    assertThat(deviceOf(model)).contains("fp32");
    assertThat(notices).last().asString().contains("worst 0.", "not used");

    assertThat(deviceOf(model)).contains("fp32");
    assertThat(notices).isEmpty();
  }

  @Test
  void aDamagedVerdictIsNotBelieved() throws IOException {
    Path model = vit("touchy", 100);
    deviceOf(model);
    try (Stream<Path> files = Files.walk(cache)) {
      for (Path verdict : files.filter(file -> file.toString().endsWith(".verdict")).toList()) {
        Files.writeString(verdict, "passed");
      }
    }

    assertThat(deviceOf(model)).contains("fp32");
    assertThat(notices).first().asString().startsWith("Checking once");
  }

  @Test
  void aNamedModelIsKnownByItsWeights() {
    Descriptor named = Descriptor.all().get(0);

    assertThat(Descriptor.gateOf(Sha256.PREFIX + named.sha256().get("model.safetensors")).images())
        .contains("int8");
    assertThat(Descriptor.gateOf(Sha256.PREFIX + Sha256.hex("other")).images()).isEmpty();
  }
}
