package imgest.space;

import static java.util.Objects.requireNonNull;

import imgest.api.Cursor;
import imgest.api.ErrorCode;
import imgest.api.Fingerprint;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.api.Shard;
import imgest.api.StoreInfo;
import imgest.api.VectorSpace;
import imgest.api.settings.Message;
import imgest.api.settings.Setting;
import imgest.embed.ContentEmbedder;
import imgest.io.Sha256;
import imgest.model.Encoder;
import imgest.model.Model;
import imgest.row.Column;
import imgest.row.KeyRange;
import imgest.row.Keys;
import imgest.row.Row;
import imgest.row.Vectors;
import imgest.row.Version;
import imgest.settings.Configuration;
import imgest.source.Locations;
import imgest.source.Storage;
import imgest.source.Versions;
import imgest.state.RunState;
import imgest.state.StateFolder;
import imgest.store.RowReader;
import imgest.store.RowReader.Detail;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps vectors of two models out of one store, where searches would go wrong without a sign. */
final class SpaceGuard {
  private static final int PROBES = 8;

  /** How many rows are looked at to find those whose file can be read. */
  private static final int CANDIDATES = 200;

  private static final double MIN_MEDIAN_COSINE = 0.97;

  private final Configuration settings;
  private final StateFolder state;
  private final Storage storage;

  SpaceGuard(Configuration settings, StateFolder state, Storage storage) {
    this.storage = storage;
    this.settings = settings;
    this.state = state;
  }

  /** Returns the width for a new store. */
  int newWidth(Model model) {
    int modelWidth = model.dimension();
    if (settings.dimension() != 0 && settings.dimension() < modelWidth) {
      throw ImgestException.invalid(
          "Cannot use %s %s: the model gives %s dimensions, and was not trained to be cut%s. Use %s"
              + " or more.",
          Setting.DIM,
          settings.dimension(),
          modelWidth,
          model.narrowest() < modelWidth ? " so far" : "",
          model.narrowest());
    }
    return Math.max(settings.dimension(), modelWidth);
  }

  void checkDimensionOption(StoreInfo store) {
    int wanted = settings.dimension();
    if (wanted != 0 && store.dimension() != 0 && wanted != store.dimension()) {
      throw mismatch(
          Message.of(
              "Cannot use %s %s: %s is %s wide. %s, or name a new store.",
              Setting.DIM,
              wanted,
              store.location(),
              store.dimension(),
              Message.leaveOut(Setting.DIM)));
    }
  }

  /** Compares the model with what the store records, without running it. */
  void checkRecord(StoreInfo store, Model model) {
    model.requireRoom(settings.encoder());
    VectorSpace recorded = store.space();
    if (recorded != null && !recorded.isSameAs(model.space())) {
      throw mismatch(
          Message.of(
              "Cannot use %s with %s, which holds vectors of %s. %s, or name a new store.",
              model.space().describe(),
              store.location(),
              recorded.describe(),
              remedy(recorded, model)));
    }
    checkWidth(store, model);
  }

  /** Compares the space of finished vectors with a store, and returns the store's width. */
  int checkIncoming(VectorSpace space, Optional<StoreInfo> store) {
    store.ifPresent(this::checkDimensionOption);
    VectorSpace recorded = store.map(StoreInfo::space).orElse(space);
    if (!recorded.isSameAs(space)) {
      throw mismatch(
          Message.of(
              "Cannot put vectors of %s into %s, which holds vectors of %s. Name a new store.",
              space.describe(), state.store(), recorded.describe()));
    }
    int width =
        store.map(StoreInfo::dimension).filter(known -> known > 0).orElse(settings.dimension());
    if (width != 0 && width < space.dimension()) {
      throw mismatch(
          Message.of(
              "Cannot put vectors that are %s wide into %s at a width of %s. Name a new store, with"
                  + " a %s of %s or more.",
              space.dimension(), state.store(), width, Setting.DIM, space.dimension()));
    }
    return Math.max(width, space.dimension());
  }

  /** Says whether a table has some of the first of these rows, with vectors that agree. */
  static boolean sharesRows(RowReader table, Supplier<Cursor<Row>> source) {
    Map<String, float[]> first = new HashMap<>();
    try (Cursor<Row> rows = source.get()) {
      for (Iterator<Row> next = rows.iterator(); first.size() < CANDIDATES && next.hasNext(); ) {
        Row row = next.next();
        first.put(row.key(), row.vector());
      }
    }
    List<Double> cosines = new ArrayList<>();
    for (Row row : table.find(first.keySet(), Detail.VECTOR)) {
      cosines.add(cosine(requireNonNull(first.get(row.key())), row));
    }
    return !cosines.isEmpty() && median(cosines) >= MIN_MEDIAN_COSINE;
  }

  private static double cosine(float[] vector, Row row) {
    return Vectors.cosine(Arrays.copyOf(vector, row.vector().length), row.vector());
  }

  private static double median(List<Double> cosines) {
    Collections.sort(cosines);
    return (cosines.get(cosines.size() / 2) + cosines.get((cosines.size() - 1) / 2)) / 2;
  }

  private static Object remedy(VectorSpace recorded, Model model) {
    VectorSpace asked = model.space();
    if (Fingerprint.sameWeights(recorded.weights(), asked.weights())) {
      if (!recorded.instruction().equals(asked.instruction())) {
        return Message.leaveOut(Setting.INSTRUCTION);
      }
      if (model.hasTokenCap() && !recorded.preprocessing().equals(asked.preprocessing())) {
        return Message.leaveOut(Setting.MAX_IMAGE_TOKENS);
      }
    }
    return "Use that model";
  }

  void checkWidth(StoreInfo store, Model model) {
    checkDimensionOption(store);
    if (store.dimension() != 0 && model.dimension() > store.dimension()) {
      throw mismatch(
          Message.of(
              "Cannot use %s with %s: the model gives %s dimensions, and the table holds %s. Use a"
                  + " narrower model, or a new table.",
              model.name(), store.location(), model.dimension(), store.dimension()));
    }
  }

  /**
   * On a table that records no model, embeds some of its files again and compares the vectors.
   * Returns false if the model is only taken on trust.
   */
  boolean checkRows(RowReader store, Encoder encoder) {
    if (store.info().space() != null) {
      return true;
    }
    return checkRows(
        store.info().location(),
        () -> store.scan(KeyRange.ALL, Detail.VECTOR),
        RunState.readOnly(state, Shard.WHOLE)::versionOf,
        state.lastModel().filter(encoder.space().model()::equals).isPresent(),
        encoder);
  }

  /**
   * The same for any rows.
   *
   * @param remembered whether the state folder says that this model wrote to their table
   */
  boolean checkRows(
      String name,
      Supplier<Cursor<Row>> source,
      Function<Row, @Nullable Version> versions,
      boolean remembered,
      Encoder encoder) {
    List<Double> cosines = new ArrayList<>();
    int seen = 0;
    boolean wroteOne = false;
    try (Cursor<Row> rows = source.get()) {
      Iterator<Row> next = rows.iterator();
      while (cosines.size() < PROBES && seen < CANDIDATES && next.hasNext()) {
        Row row = next.next();
        seen++;
        Version stamp = versions.apply(row);
        wroteOne |= stamp != null;
        probe(row, stamp, encoder).ifPresent(cosines::add);
      }
    }
    String model = encoder.space().model();
    if (!cosines.isEmpty()) {
      requireAgreement(cosines, model, name);
      return true;
    }
    // Every file has changed or gone since, but it was this model that wrote their rows.
    boolean ours = wroteOne && remembered;
    if (seen > 0 && !ours && !settings.trustModel()) {
      throw mismatch(
          Message.of(
              "Cannot tell which model filled %s: it records none, and its files cannot be read"
                  + " from here. Use %s if they are mounted elsewhere, or name the model with %s"
                  + " and add %s.",
              name, Setting.PATH_MAP, Setting.MODEL, Setting.TRUST_MODEL));
    }
    return seen == 0 || ours;
  }

  /** Returns nothing for a file that cannot be read, or is known to have changed since. */
  private OptionalDouble probe(Row row, @Nullable Version stamp, Encoder encoder) {
    try {
      Location file = Locations.of(settings.pathMap().toLocal(row.path()));
      // A row with an id has a label as its version, so only its hash tells whether its file is the
      // same.
      String hash =
          row.columns().get(Column.ITEM_PATH) == null ? null : row.metadata().contentHash();
      if (!Set.of("", Keys.pageId(1), Keys.frameId(0)).contains(Keys.partOf(row.key()))
          || storage
              .stamp(file)
              .filter(now -> stamp == null || hash != null || Versions.bare(stamp).equals(now))
              .isEmpty()) {
        return OptionalDouble.empty();
      }
      byte[] bytes = storage.read(file, new RunOptions().maxFileBytes());
      return hash == null || hash.equals(Sha256.PREFIX + Sha256.hex(bytes))
          ? OptionalDouble.of(cosine(new ContentEmbedder(encoder).vectorOf(row.path(), bytes), row))
          : OptionalDouble.empty();
    } catch (ImgestException | InvalidPathException e) {
      return OptionalDouble.empty();
    }
  }

  private static void requireAgreement(List<Double> cosines, String model, String name) {
    double median = median(cosines);
    if (!(median >= MIN_MEDIAN_COSINE)) {
      throw mismatch(
          Message.of(
              "Cannot use %s with %s: another model filled it. On %s of its files the median cosine"
                  + " with the stored vectors is %s. Name that model with %s, or use a new table.",
              model,
              name,
              cosines.size(),
              String.format(Locale.ROOT, "%.2f, below %.2f", median, MIN_MEDIAN_COSINE),
              Setting.MODEL));
    }
  }

  private static ImgestException mismatch(Message message) {
    return new ImgestException(ErrorCode.SPACE_MISMATCH, message);
  }
}
