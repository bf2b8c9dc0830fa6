package imgest.dataset;

import imgest.api.Cursor;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Metadata;
import imgest.api.StoreInfo;
import imgest.api.VectorSpace;
import imgest.model.Model;
import imgest.row.Row;
import imgest.row.Vectors;
import imgest.space.ModelSelector;
import imgest.space.SpaceGuard;
import imgest.store.Checklist;
import imgest.store.StoreLocation;
import imgest.store.StoreLocation.Access;
import imgest.store.VectorStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;

/** Checks that a run would work, and changes nothing unless asked to try a write. */
public final class Doctor {
  private final StoreLocation location;
  private final ModelSelector models;
  private final SpaceGuard guard;
  private final Checklist list;

  public Doctor(StoreLocation location, ModelSelector models, SpaceGuard guard, Checklist list) {
    this.location = location;
    this.models = models;
    this.guard = guard;
    this.list = list;
  }

  public void examine(boolean write) {
    location.examine(list);
    list.check("width", () -> with(Access.READ, this::width));
    list.check("vector space", () -> with(Access.READ, this::space));
    if (write) {
      list.check("write", () -> with(Access.WRITE, this::roundTrip));
    }
  }

  private String with(Access access, Function<Optional<VectorStore>, String> check) {
    Optional<VectorStore> store = location.open(access);
    try {
      return check.apply(store);
    } finally {
      store.ifPresent(VectorStore::close);
    }
  }

  private String width(Optional<VectorStore> store) {
    Optional<StoreInfo> info = store.map(VectorStore::info);
    Model model = models.choose(info);
    info.ifPresent(existing -> guard.checkWidth(existing, model));
    int width =
        info.map(StoreInfo::dimension)
            .filter(known -> known > 0)
            .orElseGet(() -> guard.newWidth(model));
    return "%s gives %s dimensions%s"
        .formatted(
            model.name(),
            model.dimension(),
            width == model.dimension() ? "" : ", padded with zeros to " + width);
  }

  private String space(Optional<VectorStore> found) {
    VectorStore store = found.orElse(null);
    if (store == null) {
      return "none yet: the first run sets it";
    }
    Model model = models.choose(Optional.of(store.info()));
    VectorSpace recorded = store.info().space();
    if (recorded != null) {
      guard.checkRecord(store.info(), model);
      return recorded.describe();
    }
    if (store.count() == 0) {
      return "not recorded, and the table is empty";
    }
    return guard.checkRows(store, models.load(model))
        ? "not recorded, but the rows agree with " + model.name()
        : list.warn(
            "Not recorded, and no row's file can be read to check that "
                + model.name()
                + " wrote it.");
  }

  private String roundTrip(Optional<VectorStore> found) {
    VectorStore store = found.orElse(null);
    if (store == null) {
      return list.warn("Not tried: the store is not set up yet. Ingest a small folder first.");
    }
    String path = "imgest-doctor:" + UUID.randomUUID();
    float[] vector = new float[store.info().dimension()];
    Random random = new Random();
    VectorSpace space = store.info().space();
    for (int i = 0; i < (space == null ? vector.length : space.dimension()); i++) {
      vector[i] = (float) random.nextGaussian();
    }
    Row row = new Row(path, Vectors.normalised(vector), Metadata.FILLER);
    store
        .refusal(row)
        .ifPresent(
            reason -> {
              throw failure("its row is refused, since " + reason);
            });
    store.upsert(List.of(row));
    store.flush();
    String outcome;
    try {
      requireIntact(store, row);
      outcome =
          store.search(row.vector(), 10).stream().anyMatch(hit -> hit.path().equals(path))
              ? "loaded, found and deleted one row"
              : list.warn(
                  "The test row was loaded and deleted, but a search missed it. The index is"
                      + " approximate: try again, and check it if this stays so.");
    } finally {
      store.delete(List.of(path));
      store.flush();
    }
    if (!read(store, path).isEmpty()) {
      throw failure("the row " + path + " is still there after it was deleted");
    }
    return outcome;
  }

  private static void requireIntact(VectorStore store, Row sent) {
    List<Row> rows = read(store, sent.path());
    if (rows.size() != 1) {
      throw failure("its row came back " + rows.size() + " times");
    }
    Row back = rows.get(0);
    if (!(Vectors.cosine(back.vector(), sent.vector()) > 0.9999)
        || store.info().columns().stream()
            .anyMatch(
                column ->
                    !Objects.equals(back.metadata().get(column), sent.metadata().get(column)))) {
      throw failure("its row came back with other values");
    }
  }

  private static List<Row> read(VectorStore store, String path) {
    List<Row> found = new ArrayList<>();
    try (Cursor<Row> rows = store.rows(path)) {
      rows.forEach(found::add);
    }
    return found;
  }

  private static ImgestException failure(String cause) {
    return new ImgestException(
        ErrorCode.STORE_REFUSED,
        "The test write failed: "
            + cause
            + ". Check the table's columns, and try --load-format json.");
  }
}
