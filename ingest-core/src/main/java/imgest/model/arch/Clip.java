package imgest.model.arch;

import com.fasterxml.jackson.databind.JsonNode;
import imgest.model.arch.TensorOps.Mask;
import java.util.Optional;
import java.util.OptionalInt;

/** CLIP, in the layout of transformers' {@code CLIPModel}. */
final class Clip implements Architecture {
  private static final Dimensions VISION = Dimensions.base(Activation.QUICK_GELU, 1e-5f);
  private static final Dimensions TEXT =
      new Dimensions(512, 12, 8, 2048, Activation.QUICK_GELU, 1e-5f);

  private final JsonNode config;

  Clip(JsonNode config) {
    this.config = config;
  }

  @Override
  public int dimension() {
    return config.path("projection_dim").asInt(512);
  }

  @Override
  public Tower imageTower(Weights weights, int width, int height) {
    JsonNode vision = section("vision_config");
    Dimensions size = VISION.overriddenBy(vision);
    PatchGrid grid = PatchGrid.of(vision, 32, width, height);
    String embeddings = "vision_model.embeddings.";
    return new ClassTokenTower(
        grid.projection(weights, embeddings + "patch_embedding", size),
        weights.get(embeddings + "class_embedding", size.width()).reshaped(1, 1, size.width()),
        weights.get(embeddings + "position_embedding.weight", 1L + grid.count(), size.width()),
        // So spelt in the checkpoints.
        weights.norm("vision_model.pre_layrnorm", size),
        new Transformer(
            Transformer.clipBlocks(weights, size, "vision_model"),
            Mask.NONE,
            weights.norm("vision_model.post_layernorm", size)),
        weights.linear("visual_projection", dimension(), size.width()));
  }

  @Override
  public OptionalInt textContext() {
    return OptionalInt.of(section("text_config").path("max_position_embeddings").asInt(77));
  }

  @Override
  public Optional<TextTower> textTower(Weights weights) {
    JsonNode text = section("text_config");
    Dimensions size = TEXT.overriddenBy(text);
    return Optional.of(
        new TextTower(
            weights,
            size,
            text.path("vocab_size").asInt(49408),
            textContext().orElseThrow(),
            Mask.CAUSAL,
            weights.linear("text_projection", dimension(), size.width())));
  }

  /** Old checkpoints repeat a section with "_dict" after its name, and that copy wins. */
  private JsonNode section(String name) {
    return config.hasNonNull(name + "_dict") ? config.path(name + "_dict") : config.path(name);
  }
}
