package imgest.model;

import com.fasterxml.jackson.databind.JsonNode;
import imgest.model.arch.Architecture;
import imgest.model.engine.Processor;
import java.util.Optional;

/** CLIP, SigLIP, ViT and DINOv2: pictures of one size, and for some a separate tower for text. */
record TowerFamily(Checkpoint checkpoint, ModelFiles files, JsonNode config) implements Family {
  @Override
  public int dimension() {
    return Architecture.of(config).dimension();
  }

  @Override
  public String preprocessing() {
    return steps().identity();
  }

  @Override
  public String weightsDigest() {
    return weights().digest();
  }

  @Override
  public Optional<String> cpuOnly(EncoderSettings settings) {
    return settings.compiledBy();
  }

  @Override
  public Encoder encoder(EncoderSettings settings, Processor processor) {
    return new CheckpointEncoder(
        checkpoint, Architecture.of(config), steps(), weights(), settings, processor);
  }

  /** The tokenizer is fetched with the weights, so that a cached model searches offline too. */
  private Safetensors weights() {
    if (config.has("text_config") && !files.hasWeightsAtHand()) {
      Tokenizer.FILES.forEach(files::find);
    }
    return new Safetensors(files);
  }

  private Preprocessing steps() {
    return Preprocessing.read(
        files.json("preprocessor_config.json"), config.path("model_type").asText());
  }
}
