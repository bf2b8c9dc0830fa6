package imgest.streaming;

import imgest.ImgestBuilder;
import imgest.api.ErrorCode;
import imgest.api.Fingerprint;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.Metadata;
import imgest.api.MetadataColumn;
import imgest.api.RunOptions;
import imgest.api.Shard;
import imgest.api.VectorSpace;
import imgest.api.settings.Setting;
import imgest.api.settings.Settings;
import imgest.bridge.ImageFunctions;
import imgest.embed.Content;
import imgest.embed.ContentEmbedder;
import imgest.embed.CrashGuard;
import imgest.io.CarriedFailure;
import imgest.media.Media;
import imgest.row.Item;
import imgest.row.Vectors;
import imgest.row.Version;
import imgest.run.StoreLocations;
import imgest.settings.Configuration;
import imgest.source.Locations;
import imgest.source.Storage;
import imgest.space.StoreModel;
import imgest.state.RunState;
import imgest.state.StateFolder;
import imgest.store.RowReader;
import imgest.store.StoreLocation;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The SQL functions, by the same steps as a run. Flink's planner may evaluate a call several times
 * for one row, so each thread keeps the last file that it read.
 */
public final class SqlFunctions implements ImageFunctions {
  /** Keeps the locks from being collected, which would free them. */
  private static final Queue<RunState> HELD = new ConcurrentLinkedQueue<>();

  private static @Nullable CrashGuard processGuard;

  private final Configuration settings;
  private final Storage storage;
  private final ContentEmbedder embedder;
  private final RunOptions limits;
  private final int width;

  @SuppressWarnings(
      "ThreadLocalUsage") // There is one instance for a model, as long as the process lives.
  private final ThreadLocal<@Nullable Reading> last = new ThreadLocal<>();

  /** One reading of one file, which its vector and its metadata both come from. */
  private static final class Reading {
    final String path;
    final Optional<Version> stamp;
    @Nullable Metadata metadata;
    ContentEmbedder.@Nullable Decoded input;
    float @Nullable [] vector;

    Reading(String path, Optional<Version> stamp) {
      this.path = path;
      this.stamp = stamp;
    }
  }

  /** Checks the store, if the builder names one, and the model's weights, if they are given. */
  public SqlFunctions(ImgestBuilder builder, String weights) {
    this(builder, weights, guardOfThisProcess());
  }

  SqlFunctions(ImgestBuilder builder, String weights, CrashGuard guard) {
    this.settings = builder.configuration();
    this.storage = settings.openStorage();
    this.limits = new RunOptions(settings.values());
    StoreModel.Loaded model = load(settings, storage, (owner, loaded) -> loaded);
    this.width = model.width();
    this.embedder = new ContentEmbedder(model.encoder(), guard, limits);
    VectorSpace space = model.encoder().space();
    if (!weights.isEmpty() && !Fingerprint.sameWeights(weights, space.weights())) {
      throw new ImgestException(
          ErrorCode.SPACE_MISMATCH,
          "This machine has %s, which is not what the table was checked against. Give every machine the same model."
              .formatted(space.describe()));
    }
  }

  /**
   * Loads the model that fits the store, if one is named, and otherwise what the settings ask for.
   */
  private static <T> T load(
      Configuration settings, Storage storage, BiFunction<StoreModel, StoreModel.Loaded, T> use) {
    try (StoreLocation location = StoreLocations.parse(settings);
        RowReader store =
            settings.store() == null
                ? null
                : location.openForReading().orElseThrow(location::notFound)) {
      StoreModel model = new StoreModel(settings, location.name(), storage);
      return use.apply(model, model.load(Optional.ofNullable(store)));
    }
  }

  /** All models share it, so a note is found whichever of them is loaded first after a restart. */
  private static synchronized CrashGuard guardOfThisProcess() {
    if (processGuard == null) {
      String folder = "imgest-flink-" + System.getProperty("user.name");
      processGuard = crashGuard(Path.of(System.getProperty("java.io.tmpdir"), folder));
    }
    return processGuard;
  }

  /**
   * Returns a guard in the first folder that no living process holds, and holds it for the life of
   * this one. So a task manager that is started again finds the notes of the one that died.
   */
  static CrashGuard crashGuard(Path root) {
    for (int slot = 0; ; slot++) {
      try {
        RunState held = RunState.locked(new StateFolder(root, "slot-" + slot), Shard.WHOLE);
        HELD.add(held);
        return new CrashGuard(held.folder());
      } catch (ImgestException e) {
        if (e.code() != ErrorCode.STORE_BUSY) {
          throw e;
        }
      }
    }
  }

  /**
   * Checks a store's vector space, and returns the parameters that make other machines fit it
   * without a login.
   */
  static JobParameters parametersFor(ImgestBuilder builder) {
    Configuration settings = builder.configuration();
    try (Storage storage = settings.openStorage()) {
      return load(
          settings,
          storage,
          (owner, loaded) -> {
            try (owner) {
              return parametersFor(settings, loaded);
            }
          });
    }
  }

  private static JobParameters parametersFor(Configuration settings, StoreModel.Loaded loaded) {
    VectorSpace space = loaded.encoder().space();
    Settings fitting =
        settings
            .values()
            .with(Setting.STORE, null)
            .with(Setting.MODEL, space.model())
            .with(Setting.DIM, loaded.width())
            .with(Setting.INSTRUCTION, space.instruction().isEmpty() ? null : space.instruction());
    if (loaded.model().hasTokenCap()) {
      fitting =
          fitting.with(
              Setting.MAX_IMAGE_TOKENS, settings.asked().completedFrom(space).maxImageTokens());
    }
    return new JobParameters(fitting, space.weights());
  }

  @Override
  public float @Nullable [] embedImage(String path, Consumer<String> outcomes) {
    return CarriedFailure.during(
            () -> Optional.ofNullable(embed(current(path, outcomes), outcomes)))
        .orElse(null);
  }

  private float @Nullable [] embed(Reading file, Consumer<String> outcomes) {
    ContentEmbedder.Decoded input = file.input;
    if (input != null) {
      file.input = null;
      try {
        file.vector = embedder.embed(List.of(input)).get(0).paddedTo(width).vector();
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
    String key = settings.pathMap().toStored(Locations.text(locate(path)));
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
    return Locations.typed(settings.pathMap().toLocal(path.replaceAll("^\\uFEFF|\\r$", "")));
  }

  private Optional<Version> stamp(String path) {
    try {
      return path.isBlank() ? Optional.empty() : storage.stamp(locate(path));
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
    if (!Media.of(new Item(file.path, stamp, true), limits).equals(Media.PICTURE)) {
      throw new ImgestException(
          ErrorCode.BAD_IMAGE, "it has several parts, and a function gives one vector");
    }
    byte[] bytes = storage.read(locate(file.path), limits.maxFileBytes());
    file.input = embedder.decodeFirst(new Content(new Item(file.path, stamp, true), bytes));
    file.metadata = file.input.row().metadata();
  }

  /**
   * A fault that is not the file's fails the job, which then goes back to a checkpoint and loses no
   * row.
   */
  private void fail(String path, ImgestException error, Consumer<String> outcomes) {
    if (!Set.of(
            ErrorCode.SOURCE_REFUSED,
            ErrorCode.BAD_IMAGE,
            ErrorCode.IMAGE_TOO_LARGE,
            ErrorCode.SOURCE_UNAVAILABLE)
        .contains(error.code())) {
      last.remove();
      throw error;
    }
    settings.listener().failed(Location.OnWeb.shown(path), error.getMessage());
    outcomes.accept(FAILED);
  }

  @Override
  public float[] embedText(String text) {
    return CarriedFailure.during(() -> Vectors.padded(embedder.encoder().embedText(text), width));
  }
}
