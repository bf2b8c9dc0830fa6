package imgest.settings;

import imgest.api.DorisOptions;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.S3Options;
import imgest.api.settings.PathMapping;
import imgest.api.settings.PortablePath;
import imgest.api.settings.Setting;
import imgest.api.settings.Settings;
import imgest.io.UserFolders;
import imgest.model.EncoderSettings;
import imgest.model.ModelSettings;
import imgest.source.PathMap;
import imgest.source.Storage;
import imgest.state.StateFolder;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A user's settings as one process uses them: checked against each other, and joined with the
 * process's own listener and environment. A null or 0 is a choice that the user left open.
 */
public final class Configuration {
  private final Settings values;
  private final Listener listener;
  private final Map<String, String> environment;
  private final EncoderSettings encoder;
  private final PathMap pathMap;

  public Configuration(Settings values, Listener listener, Map<String, String> environment) {
    if (values.get(Setting.TRUST_MODEL) && values.find(Setting.MODEL).isEmpty()) {
      throw ImgestException.invalid(
          "Cannot trust a model that is not named. Add %s to %s.",
          Setting.MODEL, Setting.TRUST_MODEL);
    }
    this.values = values;
    this.listener = listener;
    this.environment = environment;
    this.encoder = EncoderSettings.of(values);
    this.pathMap = pathMap(values);
  }

  public static PathMap pathMap(Settings values) {
    PathMap map = PathMap.NONE;
    for (PathMapping mapping : values.get(Setting.PATH_MAP)) {
      map = map.with(mapping.local().path(), mapping.stored());
    }
    return map;
  }

  public PathMap pathMap() {
    return pathMap;
  }

  public Settings values() {
    return values;
  }

  public Listener listener() {
    return listener;
  }

  public Map<String, String> environment() {
    return environment;
  }

  public EncoderSettings encoder() {
    return encoder;
  }

  public ModelSettings asked() {
    return ModelSettings.of(values);
  }

  public DorisOptions doris() {
    return new DorisOptions(values);
  }

  public S3Options s3() {
    return new S3Options(values);
  }

  public @Nullable String store() {
    return values.find(Setting.STORE).orElse(null);
  }

  public @Nullable String model() {
    return values.find(Setting.MODEL).orElse(null);
  }

  public int dimension() {
    return values.get(Setting.DIM);
  }

  public boolean trustModel() {
    return values.get(Setting.TRUST_MODEL);
  }

  /** Returns the part of the state folder that belongs to the store with this name. */
  public StateFolder stateOf(String store) {
    return new StateFolder(stateDir(), store);
  }

  /** Returns a new way to files and buckets, for the caller to close. */
  public Storage openStorage() {
    return new Storage(s3(), environment);
  }

  private Path stateDir() {
    return values
        .find(Setting.STATE_DIR)
        .map(PortablePath::path)
        .orElseGet(() -> new UserFolders(environment).state());
  }
}
