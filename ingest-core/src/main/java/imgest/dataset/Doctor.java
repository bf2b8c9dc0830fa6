package imgest.dataset;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.StoreInfo;
import imgest.api.VectorSpace;
import imgest.model.Model;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Values;
import imgest.row.Vectors;
import imgest.space.StoreModel;
import imgest.store.Checklist;
import imgest.store.RowReader;
import imgest.store.RowReader.Detail;
import imgest.store.StoreLocation;
import imgest.store.WritableStore;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.function.Function;

/** Checks that a run would work, and changes nothing unless asked to try a write. */
public record Doctor(StoreLocation location, StoreModel models, Checklist list) {
  public void examine(boolean write) {
    location.examine(list);
    list.check("width", () -> closing(location.openForReading(), this::width));
    list.check("vector space", () -> closing(location.openForReading(), this::space));
    if (write) {
      list.check("write", () -> closing(location.openForWriting(Schema.NONE), this::roundTrip));
    }
  }

  private static <S extends RowReader> String closing(
      Optional<S> store, Function<Optional<S>, String> check) {
    try {
      return check.apply(store);
    } finally {
      store.ifPresent(RowReader::close);
    }
  }

  private String width(Optional<RowReader> store) {
    Optional<StoreInfo> info = store.map(RowReader::info);
    Model model = models.checkWidth(info);
    int width = models.width(info, model);
    return "%s gives %s dimensions%s"
        .formatted(
            model.name(),
            model.dimension(),
            width == model.dimension() ? "" : ", padded with zeros to " + width);
  }

  private String space(Optional<RowReader> store) {
    if (store.isEmpty()) {
      return "none yet: the first run sets it";
    }
    Model model = models.check(store.map(RowReader::info));
    VectorSpace recorded = store.get().info().space();
    if (recorded != null) {
      return recorded.describe();
    }
    if (store.get().count() == 0) {
      return "not recorded, and the table is empty";
    }
    return models.load(store).proven()
        ? "not recorded, but the rows agree with " + model.name()
        : list.warn(
            "Not recorded, and no row's file can be read to check that "
                + model.name()
                + " wrote it.");
  }

  private String roundTrip(Optional<WritableStore> found) {
    WritableStore store = found.orElse(null);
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
    Row row = new Row(path, Vectors.normalised(vector), Values.filler(Schema.STANDARD));
    store
        .refusal(row)
        .ifPresent(
            reason -> {
              throw failure("its row is refused, since " + reason);
            });
    store.replace(path, List.of(row));
    store.flush();
    String outcome;
    try {
      requireIntact(store, row);
      outcome =
          store.search(new RowReader.Query(row.vector(), 10)).stream()
                  .anyMatch(match -> match.row().key().equals(path))
              ? "loaded, found and deleted one row"
              : list.warn(
                  "The test row was loaded and deleted, but a search missed it. The index is"
                      + " approximate: try again, and check it if this stays so.");
    } finally {
      store.delete(List.of(path));
      store.flush();
    }
    if (!store.find(List.of(path), Detail.VERSION).isEmpty()) {
      throw failure("the row " + path + " is still there after it was deleted");
    }
    return outcome;
  }

  private static void requireIntact(RowReader store, Row sent) {
    List<Row> rows = store.find(List.of(sent.key()), Detail.VECTOR);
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

  private static ImgestException failure(String cause) {
    return new ImgestException(
        ErrorCode.STORE_REFUSED,
        "The test write failed: "
            + cause
            + ". Check the table's columns, and try --load-format json.");
  }
}
