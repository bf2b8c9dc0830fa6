package imgest.dataset;

import static java.util.Objects.requireNonNull;

import imgest.api.Cursor;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.api.SearchOptions;
import imgest.api.StoreInfo;
import imgest.api.StoredImage;
import imgest.api.StoredRow;
import imgest.dataset.where.WhereParser;
import imgest.media.Blob;
import imgest.media.Media;
import imgest.media.Medium;
import imgest.media.picture.Thumbnail;
import imgest.row.Column;
import imgest.row.Cursors;
import imgest.row.Filter;
import imgest.row.KeyRange;
import imgest.row.Keys;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Version;
import imgest.source.Locations;
import imgest.source.PathMap;
import imgest.source.Storage;
import imgest.source.StoredFiles;
import imgest.source.archive.Archive;
import imgest.store.FilteredRows;
import imgest.store.ItemRows;
import imgest.store.RowReader;
import imgest.store.RowReader.Detail;
import java.io.File;
import java.nio.file.Files;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.commons.lang3.StringUtils;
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

  /** Returns the rows that pass a condition, or all, as a store of their own. */
  public RowReader where(@Nullable String condition) {
    return FilteredRows.of(store.get(), WhereParser.parse(condition, store.get(), paths));
  }

  /** Lists the rows under a folder that pass a condition. Either may be left out. */
  public Cursor<StoredImage> list(@Nullable Location folder, @Nullable String condition) {
    return scan(folder, where(condition), Detail.COLUMNS, this::image);
  }

  /** The same, with their vectors. */
  public Cursor<StoredRow> read(@Nullable Location folder, @Nullable String condition) {
    return scan(folder, where(condition), Detail.VECTOR, this::withVector);
  }

  private <T> Cursor<T> scan(
      @Nullable Location folder, RowReader reader, Detail detail, Function<Row, T> view) {
    return Cursors.chain(Searches.ranges(folder, paths), keys -> reader.scan(keys, detail), view);
  }

  /** Returns up to so many rows after this key, in order. An empty key starts at the first. */
  public List<StoredImage> page(String after, int limit) {
    return page(after, limit, new SearchOptions().allParts(true));
  }

  /**
   * The same among the rows that a search would look at. Unless it takes all parts, each item has
   * one.
   */
  public List<StoredImage> page(String after, int limit, SearchOptions options) {
    String start = paths.toStored(after);
    Filter filter = new Searches(store.get(), paths).filter(options);
    Set<String> items = new HashSet<>(Set.of(Keys.itemOf(start)));
    List<KeyRange> ranges =
        Searches.ranges(options.folder(), paths).stream()
            .flatMap(range -> range.overlap(new KeyRange(start, null)).stream())
            .toList();
    try (Cursor<Row> rows =
        Cursors.chain(ranges, keys -> store.get().scan(keys, filter, Detail.COLUMNS), row -> row)) {
      return StreamSupport.stream(rows.spliterator(), false)
          .filter(row -> options.allParts() ? !row.key().equals(start) : items.add(row.item()))
          .limit(limit)
          .map(this::image)
          .toList();
    }
  }

  /**
   * Returns the folders of the first so many rows, the shallowest first, from the deepest that
   * holds them all.
   */
  public List<String> folders(int rowsRead, int most) {
    Map<String, Long> rows = new HashMap<>();
    try (Cursor<Row> all = store.get().scan(KeyRange.ALL, Detail.VERSION)) {
      StreamSupport.stream(all.spliterator(), false)
          .limit(rowsRead)
          .map(row -> parentOf(row.item()))
          .forEach(folder -> rows.merge(folder, 1L, Long::sum));
    }
    Map<String, Long> below = new HashMap<>();
    rows.forEach(
        (folder, count) ->
            Stream.iterate(folder, above -> !above.isEmpty(), StoredRows::parentOf)
                .forEach(above -> below.merge(above, count, Long::sum)));
    // A folder that holds nothing but one other is no choice.
    List<String> passages =
        below.keySet().stream()
            .filter(folder -> requireNonNull(below.get(folder)).equals(below.get(parentOf(folder))))
            .map(StoredRows::parentOf)
            .toList();
    passages.forEach(below::remove);
    return below.keySet().stream()
        .sorted(
            Comparator.<String>comparingInt(folder -> StringUtils.countMatches(folder, '/'))
                .thenComparing(Comparator.naturalOrder()))
        .limit(most)
        .map(folder -> paths.toLocal(folder + "/").replaceFirst(".$", ""))
        .toList();
  }

  /** An id has no folder, and a URL's path may be secret. */
  private static String parentOf(String key) {
    String parent =
        key.substring(
            0, Math.max(0, Math.max(key.lastIndexOf('/'), key.lastIndexOf(File.separatorChar))));
    return parent.endsWith(":/") || Location.OnWeb.isAddress(key) ? "" : parent;
  }

  /** Returns the values that rows have in imgest's columns other than the standard ones, by key. */
  public Map<String, Map<String, Object>> itemColumns(List<String> keys) {
    return store.get().find(keys.stream().map(paths::toStored).toList(), Detail.COLUMNS).stream()
        .collect(
            Collectors.toMap(
                row -> paths.toLocal(row.key()),
                row -> row.columns().within(Schema.OWN.carried()).byName(),
                (first, twin) -> first));
  }

  /** Says whether a file, by its path on this machine, is surely not there. */
  public boolean isGone(String file) {
    StoredFiles files = new StoredFiles(storage);
    return files.archiveOf(file).isEmpty()
        && files
            .place(file)
            .filter(
                place ->
                    place instanceof Location.Local local
                        ? Files.notExists(local.path())
                        : storage.stamp(place).isEmpty())
            .isPresent();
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
                        .formatted(Location.OnWeb.shown(key))))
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

  /** The same for the members of an archive. */
  public void forEachOfArchive(String archive, Consumer<Row> action) {
    try (Cursor<Row> rows =
        store.get().scan(KeyRange.startingWith(paths.toStored(archive) + "/"), Detail.VECTOR)) {
      rows.forEach(action);
    }
  }

  /**
   * The same for the rows of a table, or for all if the store does not record where rows came from.
   */
  public void forEachOfTable(String table, Consumer<Row> action) {
    Filter own =
        schema().columns().contains(Column.ITEM_SOURCE)
            ? new Filter.Comparison(
                Column.ITEM_SOURCE,
                Filter.Operator.EQUAL,
                paths.toStored(table.replaceFirst("/$", "")))
            : KeyRange.ALL;
    try (Cursor<Row> rows = store.get().scan(KeyRange.ALL, own, Detail.VECTOR)) {
      rows.forEach(action);
    }
  }

  StoredImage image(Row row) {
    return new StoredImage(
        paths.toLocal(row.path()),
        row.metadata(),
        paths.toLocal(row.key()),
        row.columns().users(),
        row.part());
  }

  private StoredRow withVector(Row row) {
    StoredImage image = image(row);
    return new StoredRow(
        image.path(), row.vector(), image.metadata(), image.key(), image.columns(), image.part());
  }

  /** Returns the picture of the row with this key or path, and nothing for any other text. */
  public Optional<Picture> picture(String name) {
    return store.get().find(List.of(paths.toStored(name)), Detail.COLUMNS).stream()
        .filter(row -> paths.toLocal(row.key()).equals(name))
        .findFirst()
        .or(() -> withPath(name))
        .or(() -> firstPart(name))
        .map(
            row ->
                new Picture(
                    paths.toLocal(row.path()),
                    Keys.partOf(row.key()),
                    Version.of(row.columns()),
                    row.metadata().contentHash()));
  }

  /** Finds a video or a document by its path. */
  private Optional<Row> firstPart(String path) {
    String item = paths.toStored(path);
    return Optional.ofNullable(ItemRows.find(store.get(), List.of(item), Detail.COLUMNS).get(item))
        .filter(rows -> paths.toLocal(item).equals(path))
        .map(
            rows ->
                Collections.min(
                    rows,
                    Comparator.comparing((Row row) -> row.key().length()).thenComparing(Row::key)));
  }

  /** Finds a row that is keyed by an id, by where its picture is. */
  private Optional<Row> withPath(String path) {
    if (!schema().columns().contains(Column.ITEM_PATH)) {
      return Optional.empty();
    }
    Filter same =
        new Filter.Comparison(Column.ITEM_PATH, Filter.Operator.EQUAL, paths.toStored(path));
    try (Cursor<Row> rows = store.get().scan(KeyRange.ALL, same, Detail.COLUMNS)) {
      return StreamSupport.stream(rows.spliterator(), false).findFirst();
    }
  }

  /**
   * A stored picture: a file, an archive's member or a URL. Its version and hash are as the row has
   * them, if it does. Its part is the id of a frame or a page, or empty.
   */
  public record Picture(
      String file, String part, @Nullable Version version, @Nullable String hash) {}

  /**
   * Returns a JPEG that fits a square of this side.
   *
   * @throws ImgestException whose message is the bare reason
   */
  public byte[] thumbnail(Picture picture, int side, RunOptions limits) {
    Medium medium =
        picture.part().isEmpty()
            ? Media.PICTURE
            : Media.withParts(picture.file()).orElse(Media.PICTURE);
    return Thumbnail.jpeg(medium, content(picture, medium), picture.part(), side, limits);
  }

  private Blob content(Picture picture, Medium medium) {
    String path = picture.file();
    StoredFiles files = new StoredFiles(storage);
    Optional<Location> archive = files.archiveOf(path);
    if (archive.isPresent()) {
      return Blob.of(
          Archive.member(
              archive.get(),
              path.substring(Locations.text(archive.get()).length() + 1),
              picture.hash(),
              storage));
    }
    return files.content(
        files
            .regularFile(path)
            .orElseThrow(
                () ->
                    new ImgestException(
                        ErrorCode.SOURCE_UNAVAILABLE, "its file is gone, or not mounted here")),
        medium);
  }
}
