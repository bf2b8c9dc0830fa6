package imgest.dataset;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.StoreInfo;
import imgest.embed.SingleImage;
import imgest.model.Encoder;
import imgest.model.Model;
import imgest.row.Vectors;
import imgest.run.Wiring;
import imgest.settings.Configuration;
import imgest.store.VectorStore;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns one text or picture into a vector, with the store's model or without a store. */
public final class Queries {
  private final Wiring wiring;
  private final OpenStore store;
  private @Nullable Checked checked;

  /** An encoder that is known to fit this store. */
  private record Checked(StoreInfo store, Encoder encoder) {}

  public Queries(Wiring wiring, OpenStore store) {
    this.wiring = wiring;
    this.store = store;
  }

  /** An encoder, and the width that its vectors are padded to. */
  public record Fit(Encoder encoder, int width, boolean hasTokenCap) {}

  /** Returns what fits the store, if one is named, and otherwise what the settings ask for. */
  public static Fit fit(Wiring wiring) {
    try (OpenStore store = new OpenStore(wiring.location())) {
      Queries queries = new Queries(wiring, store);
      boolean named = wiring.settings().store() != null;
      Encoder encoder = named ? queries.checked().encoder() : queries.standaloneEncoder();
      int width =
          Math.max(wiring.settings().dimension(), named ? store.get().info().dimension() : 0);
      Model model =
          wiring.models().choose(named ? Optional.of(store.get().info()) : Optional.empty());
      return new Fit(encoder, Math.max(width, encoder.space().dimension()), model.hasTokenCap());
    }
  }

  public static Function<Encoder, float[]> ofText(String text) {
    if (text.isBlank()) {
      throw ImgestException.invalid(
          "Cannot embed an empty text. Give some words, or --image FILE.");
    }
    return encoder -> encoder.embedText(text);
  }

  public static Function<Encoder, float[]> ofImage(byte[] image) {
    return encoder -> SingleImage.embed("the image", image, encoder);
  }

  /** Reads the file at once, so that a wrong name fails before a model loads. */
  public Function<Encoder, float[]> ofImage(Location image) {
    byte[] bytes = SingleImage.read(image, wiring.storage());
    return encoder -> SingleImage.embed(image.toString(), bytes, encoder);
  }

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
    Checked fit = checked();
    // An empty table without an index has no width yet.
    return run(embedding, fit.encoder(), fit.store().dimension());
  }

  /** The default store has no say over a model that the user names. */
  public float[] anywhere(Function<Encoder, float[]> embedding) {
    Configuration settings = wiring.settings();
    return settings.store() != null || (settings.model() == null && store.find().isPresent())
        ? forStore(embedding)
        : run(embedding, standaloneEncoder(), settings.dimension());
  }

  private float[] run(Function<Encoder, float[]> embedding, Encoder encoder, int width) {
    float[] vector = wiring.cores().urgently(() -> embedding.apply(encoder));
    return Vectors.padded(vector, Math.max(width, encoder.space().dimension()));
  }

  private synchronized Checked checked() {
    VectorStore open = store.get();
    if (checked == null || !checked.store().equals(open.info())) {
      Model model = wiring.models().choose(Optional.of(open.info()));
      wiring.guard().checkRecord(open.info(), model);
      Encoder encoder = wiring.models().load(model);
      wiring.guard().checkRows(open, encoder);
      checked = new Checked(open.info(), encoder);
    }
    return checked;
  }

  public Encoder standaloneEncoder() {
    store.requireOpen();
    Model model = wiring.models().choose(Optional.empty());
    wiring.guard().newWidth(model);
    return wiring.models().load(model);
  }
}
