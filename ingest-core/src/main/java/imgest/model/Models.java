package imgest.model;

import static java.util.Objects.requireNonNullElse;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.ModelInfo;
import imgest.api.Query;
import imgest.api.VectorSpace;
import imgest.api.settings.Message;
import imgest.api.settings.Setting;
import imgest.io.NearestName;
import imgest.io.UserFolders;
import imgest.model.engine.Gpus;
import imgest.model.hub.ModelHub;
import imgest.model.hub.Snapshot;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the checkpoint that a user means. */
public final class Models {
  private static final Pattern HUB_ID = Pattern.compile("(\\w[\\w.-]*/\\w[\\w.-]*)(?:@(\\S+))?");

  private final Map<String, String> environment;
  private final Listener listener;
  private final Checkpoint.Host host;

  public Models(Map<String, String> environment, Listener listener) {
    this(environment, listener, Gpus::find);
  }

  Models(Map<String, String> environment, Listener listener, Supplier<Gpus> gpus) {
    this.host = new Checkpoint.Host(new UserFolders(environment).cache(), gpus, listener);
    this.environment = environment;
    this.listener = listener;
  }

  public static String defaultName() {
    return Descriptor.all().get(0).name();
  }

  public static int defaultDimension() {
    return Descriptor.all().get(0).dimension();
  }

  /** Describes the named models. Uses no network. */
  public List<ModelInfo> list() {
    return Descriptor.all().stream()
        .map(
            model ->
                new ModelInfo(
                    model.name(),
                    model.repository(),
                    model.dimension(),
                    model.readsText(),
                    model.licence(),
                    model.name().equals(defaultName()),
                    !model.passedGate().images().isEmpty(),
                    new ModelFiles.Hub(snapshot(model)).hasWeightsAtHand(),
                    model.summary()))
        .toList();
  }

  public static boolean isAddress(String model) {
    return model.matches("(?is)https?://.*");
  }

  /** With the default instruction and cap. */
  public Model resolve(String model) {
    return resolve(model, ModelSettings.DEFAULTS);
  }

  /**
   * Takes a named model, a folder, a URL, or a huggingface.co id with an optional
   * {@code @revision}. Nothing is read or downloaded yet.
   */
  public Model resolve(String model, ModelSettings asked) {
    if (isAddress(model)) {
      return new EndpointModel(model, asked, environment, listener);
    }
    for (Descriptor named : Descriptor.all()) {
      if (named.name().equalsIgnoreCase(model) || named.repository().equalsIgnoreCase(model)) {
        return new Checkpoint(named.name(), new ModelFiles.Hub(snapshot(named)), asked, host);
      }
    }
    if (new File(model).isDirectory()) {
      Path folder = Path.of(model).toAbsolutePath().normalize();
      return new Checkpoint(
          folder.toString(),
          new ModelFiles.Folder(folder, new RememberedDigests(host.cache().resolve("digests"))),
          asked,
          host);
    }
    Matcher id = HUB_ID.matcher(model);
    if (id.matches()) {
      String revision = requireNonNullElse(id.group(2), "main");
      return new Checkpoint(
          model, new ModelFiles.Hub(hub().snapshot(id.group(1), revision)), asked, host);
    }
    throw new ImgestException(
        ErrorCode.MODEL_UNAVAILABLE,
        Message.of(
            "Cannot find the model %s: it is not a folder, a huggingface.co id (owner/name), an"
                + " http:// URL or a named model. Pass one of those to %s; `imgest models` lists"
                + " the names.%s",
            model.replaceFirst("//.*@", "//"),
            Setting.MODEL,
            NearestName.ifClose(model, Descriptor.all().stream().map(Descriptor::name).toList())
                .map(name -> " Did you mean " + name + "?")
                .orElse("")));
  }

  private Snapshot snapshot(Descriptor model) {
    return hub().snapshot(model.repository(), model.revision()).expecting(model.sha256());
  }

  private ModelHub hub() {
    return new ModelHub(environment, listener);
  }

  /**
   * Returns the least cosine of a strong hit, if the space's model has been calibrated for such
   * queries.
   */
  public static Optional<Double> strongFrom(VectorSpace space, Query.Kind kind) {
    return Descriptor.withWeights(space.weights())
        .filter(model -> model.dimension() == space.dimension())
        .map(Descriptor::strongFrom)
        .map(cosines -> cosines.get(kind.name().toLowerCase(Locale.ROOT)));
  }
}
