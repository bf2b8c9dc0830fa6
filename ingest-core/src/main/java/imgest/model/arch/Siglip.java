package imgest.model.arch;

import com.fasterxml.jackson.databind.JsonNode;
import imgest.model.arch.TensorOps.Mask;
import java.util.Optional;
import java.util.OptionalInt;

/** SigLIP, and the fixed-size SigLIP 2, which differs only in its weights and tokenizer. */
final class Siglip implements Architecture {
  private static final Dimensions DEFAULTS = Dimensions.base(Activation.GELU_TANH, 1e-6f);

  private final JsonNode vision;
  private final JsonNode text;

  Siglip(JsonNode config) {
    this.vision = config.path("vision_config");
    this.text = config.path("text_config");
  }

  @Override
  public int dimension() {
    return DEFAULTS.overriddenBy(vision).width();
  }

  @Override
  public Tower imageTower(Weights weights, int width, int height) {
    Dimensions size = DEFAULTS.overriddenBy(vision);
    PatchGrid grid = PatchGrid.of(vision, 16, width, height);
    String embeddings = "vision_model.embeddings.";
    String head = "vision_model.head.";
    Linear packed =
        new Linear(
            weights.get(head + "attention.in_proj_weight", 3L * size.width(), size.width()),
            weights.get(head + "attention.in_proj_bias", 3L * size.width()));
    return new AttentionPoolTower(
        grid.projection(weights, embeddings + "patch_embedding", size),
        weights.get(embeddings + "position_embedding.weight", grid.count(), size.width()),
        new Transformer(
            Transformer.clipBlocks(weights, size, "vision_model"),
            Mask.NONE,
            weights.norm("vision_model.post_layernorm", size)),
        weights.get(head + "probe", 1, 1, size.width()),
        new Attention(
            packed.part(0, 3),
            packed.part(1, 3),
            packed.part(2, 3),
            weights.linear(head + "attention.out_proj", size.width(), size.width()),
            size.heads()),
        weights.norm(head + "layernorm", size),
        Mlp.read(weights, size, head + "mlp.fc1", head + "mlp.fc2"));
  }

  @Override
  public OptionalInt textContext() {
    return OptionalInt.of(text.path("max_position_embeddings").asInt(64));
  }

  @Override
  public Optional<TextTower> textTower(Weights weights) {
    Dimensions size = DEFAULTS.overriddenBy(text);
    return Optional.of(
        new TextTower(
            weights,
            size,
            text.path("vocab_size").asInt(32000),
            textContext().orElseThrow(),
            Mask.NONE,
            weights.linear("text_model.head", dimension(), size.width())));
  }
}
