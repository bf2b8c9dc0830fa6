package imgest.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import imgest.model.arch.Architecture;
import imgest.model.arch.Tower;
import imgest.model.arch.Weight;
import imgest.model.arch.Weights;
import imgest.model.engine.Runner;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** A tower of a tiny checkpoint, with three inputs of noise. */
public record TinyTower(String name, Tower tower, long... shape) {
  /** Returns every tower of the checkpoints that cover the architectures' variants. */
  public static List<TinyTower> all() {
    List<TinyTower> towers = new ArrayList<>();
    for (String name : List.of("clip", "clip-gelu", "siglip", "dinov2", "dinov2-swiglu", "vit")) {
      Path folder = Expected.FIXTURES.resolve("checkpoints").resolve(name);
      ModelFiles files = new ModelFiles.Folder(folder, new RememberedDigests(folder));
      JsonNode config = files.json("config.json");
      Preprocessing.Size size =
          Preprocessing.read(
                  files.json("preprocessor_config.json"), config.path("model_type").asText())
              .kept();
      Architecture architecture = Architecture.of(config);
      Weights weights = new Safetensors(files).map();
      Tower images = architecture.imageTower(weights, size.width(), size.height());
      towers.add(new TinyTower(name + "-image", images, 3, size.height(), size.width()));
      architecture
          .textTower(weights)
          .ifPresent(text -> towers.add(new TinyTower(name + "-text", text, 13, text.width())));
    }
    towers.add(wideEnoughForEveryKernel());
    return towers;
  }

  /**
   * The checkpoints' layers are too narrow for AVX-512's tiles and AMX's heads, so this is a random
   * ViT.
   */
  private static TinyTower wideEnoughForEveryKernel() {
    JsonNode config =
        JsonNodeFactory.instance
            .objectNode()
            .put("model_type", "vit")
            .put("hidden_size", 128)
            .put("intermediate_size", 512)
            .put("patch_size", 8)
            .put("num_hidden_layers", 3)
            .put("num_attention_heads", 2);
    Tower tower = Architecture.of(config).imageTower(new RandomWeights(new Random(1)), 32, 32);
    return new TinyTower("vit-wide", tower, 3, 32, 32);
  }

  /** Makes up each tensor that is asked for by its shape. There are no optional ones. */
  private record RandomWeights(Random random) implements Weights {
    @Override
    public Optional<Weight> find(String name) {
      return Optional.empty();
    }

    @Override
    public Weights alsoUnder(String prefix) {
      return this;
    }

    @Override
    public Weight get(String name, long... shape) {
      long count = Arrays.stream(shape).reduce(1, (a, b) -> a * b);
      boolean gain = shape.length == 1 && name.endsWith(".weight");
      double spread = shape.length == 1 ? 0.1 : Math.sqrt((double) shape[0] / count);
      ByteBuffer bytes =
          ByteBuffer.allocateDirect((int) count * Float.BYTES).order(ByteOrder.LITTLE_ENDIAN);
      while (bytes.hasRemaining()) {
        bytes.putFloat((float) ((gain ? 1 : 0) + spread * random.nextGaussian()));
      }
      return new Weight(bytes.flip(), Weight.Type.F32, shape);
    }
  }

  public List<float[]> inputs() {
    Random random = new Random(1);
    List<float[]> inputs = new ArrayList<>();
    while (inputs.size() < 3) {
      float[] input = new float[(int) Arrays.stream(shape).reduce(1, (a, b) -> a * b)];
      for (int i = 0; i < input.length; i++) {
        input[i] = (float) random.nextGaussian();
      }
      inputs.add(input);
    }
    return inputs;
  }

  /** Returns the inputs' unit vectors from one batch, and closes the runner. */
  public List<float[]> vectorsFrom(Runner runner) {
    try (runner) {
      return UnitRows.of(runner.run(inputs(), shape), inputs().size());
    }
  }

  @Override
  public String toString() {
    return name;
  }
}
