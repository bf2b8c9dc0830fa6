package imgest.dataset;

import imgest.api.Cursor;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.api.StoreInfo;
import imgest.api.StoredImage;
import imgest.api.StoredRow;
import imgest.media.picture.Thumbnail;
import imgest.row.Cursors;
import imgest.row.KeyRange;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Version;
import imgest.source.Locations;
import imgest.source.PathMap;
import imgest.source.Storage;
import imgest.store.ItemRows;
import imgest.store.RowReader;
import imgest.store.RowReader.Detail;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** Reads a store's rows as the public API shows them, with the paths of this machine. */
public record StoredRows(OpenStore store, PathMap paths, Storage storage) {
  public StoreInfo info() {
    return store.get().info();
  }

  public Schema schema() {
    return store.get().schema();
  }

  /** Says whether the store was dropped or made anew. A long-lived reader calls it now and then. */
  public boolean refresh() {
    return store.refresh();
  }

  /** Lists the rows under a folder, or all. */
  public Cursor<StoredImage> list(@Nullable Location folder) {
    return scan(folder, Detail.COLUMNS, this::image);
  }

  /** The same, with their vectors. */
  public Cursor<StoredRow> read(@Nullable Location folder) {
    return scan(folder, Detail.VECTOR, this::withVector);
  }

  private <T> Cursor<T> scan(@Nullable Location folder, Detail detail, Function<Row, T> view) {
    RowReader reader = store.get();
    return Cursors.chain(Searches.ranges(folder, paths), keys -> reader.scan(keys, detail), view);
  }

  /** Returns up to so many rows after this key, in order. An empty key starts at the first. */
  public List<StoredImage> page(String after, int limit) {
    String start = paths.toStored(after);
    try (Cursor<Row> rows = store.get().scan(new KeyRange(start, null), Detail.COLUMNS)) {
      return StreamSupport.stream(rows.spliterator(), false)
          .filter(row -> !row.key().equals(start))
          .limit(limit)
          .map(this::image)
          .toList();
    }
  }

  /** Returns the rows with these keys, in any order. */
  public List<StoredRow> find(List<String> keys) {
    return store.get().find(keys.stream().map(paths::toStored).toList(), Detail.VECTOR).stream()
        .map(this::withVector)
        .toList();
  }

  /** Returns the vector of the row with this key, or of the file that it names from here. */
  public float[] vectorOf(String key) {
    Optional<StoredRow> row = find(List.of(key)).stream().findFirst();
    if (row.isEmpty() && !key.isBlank()) {
      row = find(List.of(Locations.text(Locations.typed(key)))).stream().findFirst();
    }
    return row.orElseThrow(
            () ->
                ImgestException.invalid(
                    "Cannot search by %s: no row has that key. `imgest list` prints the keys, such as FILE/#page=3 for a part. For a picture that is not stored, search by the image itself."
                        .formatted(key)))
        .vector();
  }

  /** Returns all rows of these items as they are stored, for an export. */
  public List<Row> ofItems(List<String> items) {
    return ItemRows.find(store.get(), items.stream().map(paths::toStored).toList(), Detail.VECTOR)
        .values()
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  private StoredImage image(Row row) {
    return new StoredImage(
        paths.toLocal(row.item()),
        row.metadata(),
        paths.toLocal(row.key()),
        row.columns().carried());
  }

  private StoredRow withVector(Row row) {
    StoredImage image = image(row);
    return new StoredRow(
        image.path(), row.vector(), image.metadata(), image.key(), image.columns());
  }

  /** Returns the picture of a file that has a row, and nothing for any other path. */
  public Optional<Picture> picture(String file) {
    return store.get().find(List.of(paths.toStored(file)), Detail.VERSION).stream()
        .filter(row -> paths.toLocal(row.key()).equals(file))
        .findFirst()
        .map(row -> new Picture(file, Version.of(row.columns())));
  }

  /**
   * A stored file.
   *
   * @param version as the row has it, if it does
   */
  public record Picture(String file, @Nullable Version version) {}

  /**
   * Returns a JPEG that fits a square of this side.
   *
   * @throws ImgestException whose message is the bare reason
   */
  public byte[] thumbnail(Picture picture, int side) {
    Location file =
        regularFile(picture.file())
            .orElseThrow(
                () ->
                    new ImgestException(
                        ErrorCode.SOURCE_UNAVAILABLE, "its file is gone, or not mounted here"));
    return Thumbnail.jpeg(storage.read(file, new RunOptions().maxFileBytes()), side);
  }

  /** Another program may have stored any text as a path, even that of a pipe. */
  private Optional<Location> regularFile(String path) {
    try {
      return Optional.of(Locations.of(path))
          .filter(file -> Locations.text(file).equals(path) && storage.stamp(file).isPresent());
    } catch (InvalidPathException e) {
      return Optional.empty();
    }
  }
}
