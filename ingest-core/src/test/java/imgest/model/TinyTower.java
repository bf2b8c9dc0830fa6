package imgest.model;

import com.fasterxml.jackson.databind.JsonNode;
import imgest.model.arch.Architecture;
import imgest.model.arch.Tower;
import imgest.model.arch.Weights;
import imgest.model.engine.Runner;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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
    return towers;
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
