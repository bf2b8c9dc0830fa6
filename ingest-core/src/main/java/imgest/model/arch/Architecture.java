package imgest.model.arch;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import java.util.OptionalInt;

/** A model family at the size that a {@code config.json} gives it. */
public interface Architecture {
  /** Returns the width of its vectors. */
  int dimension();

  /** Returns the tower that reads [b, 3, height, width] pixels. */
  Tower imageTower(Weights weights, int width, int height);

  /** Returns the most tokens of a text, if the family has a text tower. */
  default OptionalInt textContext() {
    return OptionalInt.empty();
  }

  /** Returns the text tower, if the family has one. */
  default Optional<TextTower> textTower(Weights weights) {
    return Optional.empty();
  }

  static Architecture of(JsonNode config) {
    String type = config.path("model_type").asText();
    return switch (type) {
      case "clip" -> new Clip(config);
      case "siglip" -> new Siglip(config);
      case "dinov2" -> new Dinov2(config);
      case "vit" -> new Vit(config);
      default ->
          throw new CheckpointException(
              "its model_type is \""
                  + type
                  + "\", and imgest runs siglip, clip, dinov2, vit and qwen3_vl");
    };
  }
}
