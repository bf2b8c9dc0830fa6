package imgest.dataset;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.api.StoreInfo;
import imgest.embed.ContentEmbedder;
import imgest.embed.Cores;
import imgest.model.Encoder;
import imgest.row.Vectors;
import imgest.settings.Configuration;
import imgest.source.Storage;
import imgest.space.StoreModel;
import imgest.store.RowReader;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns one text or picture into a vector, with the store's model or without a store. */
public final class Queries {
  private final Configuration settings;
  private final StoreModel model;
  private final OpenStore store;
  private final Cores cores;
  private @Nullable Checked checked;

  /** A model that is known to fit this store. */
  private record Checked(StoreInfo store, StoreModel.Loaded loaded) {}

  public Queries(Configuration settings, StoreModel model, OpenStore store, Cores cores) {
    this.settings = settings;
    this.model = model;
    this.store = store;
    this.cores = cores;
  }

  public static Function<Encoder, float[]> ofText(String text) {
    if (text.isBlank()) {
      throw ImgestException.invalid(
          "Cannot embed an empty text. Give some words, or --image FILE.");
    }
    return encoder -> encoder.embedText(text);
  }

  /** Reads the file at once, so that a wrong name fails before a model loads. */
  public static Function<Encoder, float[]> ofImage(Location image, Storage storage) {
    String name = image.toString();
    return ofImage(
        name, explained(name, () -> storage.read(image, new RunOptions().maxFileBytes())));
  }

  public static Function<Encoder, float[]> ofImage(String name, byte[] bytes) {
    return encoder -> explained(name, () -> new ContentEmbedder(encoder).vectorOf(name, bytes));
  }

  /** Names the picture in an error that is its own, and not the model's. */
  private static <T> T explained(String name, Supplier<T> step) {
    try {
      return step.get();
    } catch (ImgestException e) {
      if (e.code() == ErrorCode.MODEL_UNAVAILABLE
          || e.code() == ErrorCode.MODEL_UNSUPPORTED
          || e.code() == ErrorCode.INVALID_ARGUMENT) {
        throw e;
      }
      throw new ImgestException(
          e.code(),
          "Cannot embed %s: %s. Name an image file that can be read."
              .formatted(name, e.getMessage()),
          e);
    }
  }

  /** Loads what queries need, and says whether texts can be used. */
  public boolean prepare() {
    Encoder encoder = checked().encoder();
    encoder.loadImageTower();
    try {
      encoder.embedText("a");
      return true;
    } catch (ImgestException e) {
      if (e.code() == ErrorCode.MODEL_UNAVAILABLE) {
        throw e;
      }
      return false;
    }
  }

  public float[] forStore(Function<Encoder, float[]> embedding) {
    return run(embedding, checked());
  }

  /** The default store has no say over a model that the user names. */
  public float[] anywhere(Function<Encoder, float[]> embedding) {
    store.requireOpen();
    return settings.store() != null || (settings.model() == null && store.find().isPresent())
        ? forStore(embedding)
        : run(embedding, model.load(Optional.empty()));
  }

  private float[] run(Function<Encoder, float[]> embedding, StoreModel.Loaded loaded) {
    return Vectors.padded(cores.urgently(() -> embedding.apply(loaded.encoder())), loaded.width());
  }

  private synchronized StoreModel.Loaded checked() {
    RowReader open = store.get();
    if (checked == null || !checked.store().equals(open.info())) {
      checked = new Checked(open.info(), model.load(Optional.of(open)));
    }
    return checked.loaded();
  }
}
