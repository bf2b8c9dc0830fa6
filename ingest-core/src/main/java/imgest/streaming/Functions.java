package imgest.streaming;

import imgest.ImgestBuilder;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.Metadata;
import imgest.api.MetadataColumn;
import imgest.api.RunOptions;
import imgest.api.VectorSpace;
import imgest.api.settings.Setting;
import imgest.api.settings.Settings;
import imgest.bridge.ImageFunctions;
import imgest.dataset.Queries;
import imgest.io.CarriedFailure;
import imgest.io.Sha256;
import imgest.media.picture.DecodedImage;
import imgest.media.picture.ImageDecoder;
import imgest.model.Encoder;
import imgest.model.Fingerprint;
import imgest.row.Vectors;
import imgest.row.Version;
import imgest.run.Wiring;
import imgest.source.Locations;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The SQL functions, by the same steps as a run. Flink's planner may evaluate a call several times
 * for one row, so each thread keeps the last file that it read.
 */
public final class Functions implements ImageFunctions {
  private final Wiring wiring;
  private final Queries.Fit fit;

  @SuppressWarnings(
      "ThreadLocalUsage") // There is one instance for a model, as long as the process lives.
  private final ThreadLocal<@Nullable Reading> last = new ThreadLocal<>();

  /** One reading of one file, which its vector and its metadata both come from. */
  private static final class Reading {
    final String path;
    final Optional<Version> stamp;
    @Nullable Metadata metadata;
    Encoder.@Nullable Input input;
    float @Nullable [] vector;

    Reading(String path, Optional<Version> stamp) {
      this.path = path;
      this.stamp = stamp;
    }
  }

  /** Checks the store, if the builder names one, and the model's weights, if they are given. */
  public Functions(ImgestBuilder builder, String weights) {
    this.wiring = builder.wiring();
    this.fit = Queries.fit(wiring);
    VectorSpace space = fit.encoder().space();
    if (!weights.isEmpty() && !Fingerprint.sameWeights(weights, space.weights())) {
      throw new ImgestException(
          ErrorCode.SPACE_MISMATCH,
          "This machine has %s, which is not what the table was checked against. Give every machine the same model."
              .formatted(space.describe()));
    }
  }

  /**
   * Checks a store's vector space, and returns the parameters that make other machines fit it
   * without a login.
   */
  static JobParameters parametersFor(ImgestBuilder builder) {
    Wiring wiring = builder.wiring();
    try {
      Queries.Fit fit = Queries.fit(wiring);
      VectorSpace space = fit.encoder().space();
      Settings fitting =
          wiring
              .settings()
              .values()
              .with(Setting.STORE, null)
              .with(Setting.MODEL, space.model())
              .with(Setting.DIM, fit.width())
              .with(
                  Setting.INSTRUCTION, space.instruction().isEmpty() ? null : space.instruction());
      if (fit.hasTokenCap()) {
        int cap = wiring.settings().asked().completedFrom(space).maxImageTokens();
        fitting = fitting.with(Setting.MAX_IMAGE_TOKENS, cap);
      }
      return new JobParameters(fitting, space.weights());
    } finally {
      wiring.close();
    }
  }

  @Override
  public float @Nullable [] embedImage(String path, Consumer<String> outcomes) {
    return CarriedFailure.during(
            () -> Optional.ofNullable(embed(current(path, outcomes), outcomes)))
        .orElse(null);
  }

  private float @Nullable [] embed(Reading file, Consumer<String> outcomes) {
    Encoder.Input input = file.input;
    if (input != null) {
      file.input = null;
      try {
        file.vector = Vectors.padded(fit.encoder().embed(List.of(input)).get(0), fit.width());
        outcomes.accept(EMBEDDED);
      } catch (ImgestException e) {
        file.metadata = null;
        fail(file.path, e, outcomes);
      }
    }
    return file.vector;
  }

  @Override
  public Object @Nullable [] describe(String path, Consumer<String> outcomes) {
    Reading known = last.get();
    // A size and time newer than the vector would hide the change from every later run.
    Reading file =
        known != null && known.path.equals(path) && known.vector != null
            ? known
            : CarriedFailure.during(() -> current(path, outcomes));
    Metadata metadata = file.metadata;
    if (metadata == null) {
      return null;
    }
    String key = wiring.settings().pathMap().toStored(Locations.text(locate(path)));
    return Stream.concat(Stream.of(key), MetadataColumn.ALL.stream().map(metadata::get)).toArray();
  }

  private Reading current(String path, Consumer<String> outcomes) {
    Reading file = last.get();
    Optional<Version> stamp = stamp(path);
    if (file == null || !file.path.equals(path) || !file.stamp.equals(stamp)) {
      file = new Reading(path, stamp);
      try {
        read(file);
      } catch (ImgestException e) {
        fail(path, e, outcomes);
      }
      last.set(file);
    }
    return file;
  }

  /** A list from Windows may start with a BOM, and end its lines with a CR. */
  private Location locate(String path) {
    return Locations.typed(
        wiring.settings().pathMap().toLocal(path.replaceAll("^\\uFEFF|\\r$", "")));
  }

  private Optional<Version> stamp(String path) {
    try {
      return path.isBlank() ? Optional.empty() : wiring.storage().stamp(locate(path));
    } catch (InvalidPathException e) {
      return Optional.empty();
    } catch (ImgestException e) {
      if (e.code() == ErrorCode.SOURCE_LOST) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private void read(Reading file) {
    Version stamp =
        file.stamp.orElseThrow(
            () ->
                new ImgestException(
                    ErrorCode.SOURCE_UNAVAILABLE,
                    "there is no such file, or it may not be looked at"));
    byte[] bytes = wiring.storage().read(locate(file.path), RunOptions.DEFAULT_MAX_FILE_BYTES);
    Encoder encoder = fit.encoder();
    DecodedImage image = ImageDecoder.decode(bytes, encoder::framing);
    file.input = encoder.prepare(image.pixels());
    file.metadata =
        image.metadata(stamp, Sha256.PREFIX + Sha256.hex(bytes), encoder.space().model());
  }

  /**
   * A fault that is not the file's fails the job, which then goes back to a checkpoint and loses no
   * row.
   */
  private void fail(String path, ImgestException error, Consumer<String> outcomes) {
    if (!Set.of(ErrorCode.BAD_IMAGE, ErrorCode.IMAGE_TOO_LARGE, ErrorCode.SOURCE_UNAVAILABLE)
        .contains(error.code())) {
      last.remove();
      throw error;
    }
    wiring.settings().listener().failed(path, error.getMessage());
    outcomes.accept(FAILED);
  }

  @Override
  public float[] embedText(String text) {
    return CarriedFailure.during(() -> Vectors.padded(fit.encoder().embedText(text), fit.width()));
  }
}
