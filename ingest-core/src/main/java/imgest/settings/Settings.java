package imgest.settings;

import imgest.ImgestBuilder;
import imgest.api.DorisOptions;
import imgest.api.Listener;
import imgest.api.S3Options;
import imgest.model.EncoderSettings;
import imgest.model.ModelSettings;
import imgest.source.PathMap;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What {@link ImgestBuilder} was told. A null or 0 is a choice that the user left open. */
public record Settings(
    @Nullable String store,
    @Nullable String model,
    int dimension,
    EncoderSettings encoder,
    ModelSettings asked,
    Path stateDir,
    PathMap pathMap,
    boolean trustModel,
    DorisOptions doris,
    S3Options s3,
    Listener listener,
    Map<String, String> environment) {

  /** The environment holds passwords. */
  @Override
  public String toString() {
    return "Settings";
  }
}
