package imgest.dataset;

import static java.util.Objects.requireNonNull;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.Query;
import imgest.api.RunOptions;
import imgest.api.StoreInfo;
import imgest.api.VectorSpace;
import imgest.embed.Content;
import imgest.embed.ContentEmbedder;
import imgest.embed.Cores;
import imgest.io.Parallel;
import imgest.model.Encoder;
import imgest.model.Models;
import imgest.row.Row;
import imgest.row.Vectors;
import imgest.settings.Configuration;
import imgest.source.Storage;
import imgest.space.StoreModel;
import imgest.store.RowReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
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

  /** A query's vector for the store, or why its picture has none. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Embedded(Query query, float[] vector, @Nullable String failure) {}

  /** Embeds many queries in batches, on all cores, and returns them in order. */
  public List<Embedded> embedAll(List<Query> queries, Storage storage) {
    StoreModel.Loaded loaded = checked();
    Encoder encoder = loaded.encoder();
    Map<Boolean, List<Query>> byKind =
        queries.stream()
            .distinct()
            .collect(Collectors.partitioningBy(query -> query.text() != null));
    List<List<Query>> batches =
        new ArrayList<>(Parallel.batches(requireNonNull(byKind.get(false)), encoder.batchSize()));
    List<Query> texts = requireNonNull(byKind.get(true));
    texts.forEach(query -> ofText(query.toString()));
    batches.addAll(texts.isEmpty() ? List.of() : Parallel.batches(texts, encoder.textBatchSize()));
    Map<Query, Embedded> done = new HashMap<>();
    Parallel.map(
            cores.count(),
            batches,
            batch ->
                batch.get(0).text() != null
                    ? texts(batch, encoder)
                    : pictures(batch, encoder, storage))
        .forEach(
            batch ->
                batch.forEach(
                    each ->
                        done.put(
                            each.query(),
                            new Embedded(
                                each.query(),
                                Vectors.padded(each.vector(), loaded.width()),
                                each.failure()))));
    return queries.stream().map(query -> requireNonNull(done.get(query))).toList();
  }

  private static List<Embedded> texts(List<Query> batch, Encoder encoder) {
    List<float[]> vectors = encoder.embedTexts(batch.stream().map(Query::toString).toList());
    return IntStream.range(0, batch.size())
        .mapToObj(i -> new Embedded(batch.get(i), vectors.get(i), null))
        .toList();
  }

  private static List<Embedded> pictures(List<Query> batch, Encoder encoder, Storage storage) {
    ContentEmbedder embedder = new ContentEmbedder(encoder);
    List<Embedded> results = new ArrayList<>();
    Map<Query, ContentEmbedder.Decoded> decoded = new LinkedHashMap<>();
    for (Query query : batch) {
      try {
        byte[] bytes =
            storage.read(requireNonNull(query.picture()), new RunOptions().maxFileBytes());
        decoded.put(query, embedder.decodeFirst(Content.unstored(query.toString(), bytes)));
      } catch (ImgestException e) {
        results.add(new Embedded(query, new float[0], e.getMessage()));
      }
    }
    Iterator<Row> rows =
        (decoded.isEmpty() ? List.<Row>of() : embedder.embed(List.copyOf(decoded.values())))
            .iterator();
    decoded.keySet().forEach(query -> results.add(new Embedded(query, rows.next().vector(), null)));
    return results;
  }

  /**
   * Returns the least cosine of a strong hit. A table that records no model shows it once a query
   * is embedded.
   */
  public synchronized @Nullable Double strongFrom(Query.@Nullable Kind kind) {
    VectorSpace recorded = store.get().info().space();
    VectorSpace space =
        recorded != null || checked == null ? recorded : checked.loaded().encoder().space();
    return kind == null || space == null ? null : Models.strongFrom(space, kind).orElse(null);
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
