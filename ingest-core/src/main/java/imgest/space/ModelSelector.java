package imgest.space;

import imgest.api.ImgestException;
import imgest.api.ModelInfo;
import imgest.api.StoreInfo;
import imgest.api.VectorSpace;
import imgest.api.settings.Message;
import imgest.api.settings.Setting;
import imgest.model.CutModel;
import imgest.model.Encoder;
import imgest.model.Model;
import imgest.model.ModelSettings;
import imgest.model.Models;
import imgest.model.SharedTextBatches;
import imgest.settings.Configuration;
import imgest.state.StateFolder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Picks the model for a store, and keeps each model that it loads. */
final class ModelSelector implements AutoCloseable {
  private final Configuration settings;
  private final StateFolder state;
  private final Models models;
  private final Map<Choice, Model> chosen = new HashMap<>();
  private final Map<Model, Encoder> encoders = new HashMap<>();

  private record Choice(String name, ModelSettings asked) {}

  ModelSelector(Configuration settings, StateFolder state) {
    this.settings = settings;
    this.state = state;
    this.models = new Models(settings.environment(), settings.listener());
  }

  List<ModelInfo> named() {
    return models.list();
  }

  /**
   * Returns the model that the user named, else the store's own, else the default. Reads nothing.
   */
  synchronized Model resolve(Optional<StoreInfo> store) {
    Optional<VectorSpace> recorded = store.map(StoreInfo::space);
    String name =
        Optional.ofNullable(settings.model())
            .or(() -> recorded.map(VectorSpace::model))
            .or(() -> store.flatMap(unrecorded -> state.lastModel()))
            .orElseGet(Models::defaultName);
    if (settings.model() == null && Models.isAddress(name)) {
      throw ImgestException.invalid(
          "The store was filled through %s, and imgest contacts only hosts that you name. Add %s"
              + " '%s'.",
          name, Setting.MODEL, name);
    }
    try {
      return chosen.computeIfAbsent(
          new Choice(name, settings.asked().completedFrom(recorded.orElse(null))),
          choice -> models.resolve(name, choice.asked()));
    } catch (ImgestException e) {
      throw settings.model() != null
          ? e
          : new ImgestException(
              e.code(), Message.of("The store was filled with a model that has moved. %s", e), e);
    }
  }

  /** The same, cut to the store's width if it is wider and was trained for that. */
  Model choose(Optional<StoreInfo> store) {
    Model whole = resolve(store);
    ModelSettings asked = settings.asked();
    if (!(asked.instruction() + asked.queryInstruction()).isEmpty() && !whole.isInstructed()) {
      throw ImgestException.invalid(
          "Cannot give %s an instruction: it takes none. Leave that out, or name a Qwen3-VL-Embedding model."
              .formatted(whole.name()));
    }
    if (asked.maxImageTokens() > 0 && !whole.hasTokenCap()) {
      throw ImgestException.invalid(
          "Cannot use %s with %s: it sees every picture at one size. Leave it out.",
          Setting.MAX_IMAGE_TOKENS, whole.name());
    }
    int width =
        store.map(StoreInfo::dimension).filter(known -> known > 0).orElse(settings.dimension());
    return width > 0 && width < whole.dimension() && width >= whole.narrowest()
        ? new CutModel(whole, width)
        : whole;
  }

  synchronized Encoder load(Model model) {
    return model instanceof CutModel cut
        ? cut.cutting(load(cut.whole()))
        : encoders.computeIfAbsent(
            model,
            whole ->
                new SharedTextBatches(
                    whole.load(settings.encoder()), settings.encoder().threads()));
  }

  @Override
  public synchronized void close() {
    encoders.values().forEach(Encoder::close);
    encoders.clear();
  }
}
