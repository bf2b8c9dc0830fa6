package imgest.dataset;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.api.StoreInfo;
import imgest.api.StoredImage;
import imgest.media.picture.Thumbnail;
import imgest.row.Row;
import imgest.row.Version;
import imgest.source.Locations;
import imgest.source.PathMap;
import imgest.source.Storage;
import java.nio.file.InvalidPathException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads single rows and pages of them, for the web page and for workflows. Paths are local. */
public final class StoredRows {
  private final OpenStore store;
  private final PathMap paths;
  private final Storage storage;

  public StoredRows(OpenStore store, PathMap paths, Storage storage) {
    this.storage = storage;
    this.store = store;
    this.paths = paths;
  }

  public StoreInfo info() {
    return store.get().info();
  }

  /** Says whether the store was dropped or made anew. A long-lived reader calls it now and then. */
  public boolean refresh() {
    return store.refresh();
  }

  /** Returns up to so many rows after this path, in order. An empty path starts at the first. */
  public List<StoredImage> page(String after, int limit) {
    return store.get().page(paths.toStored(after), limit).stream()
        .map(row -> new StoredImage(paths.toLocal(row.path()), row.metadata()))
        .toList();
  }

  /** Returns the rows of these files, in any order, with their keys as they are stored. */
  public List<Row> of(List<String> files) {
    return store.get().rowsAt(files.stream().map(paths::toStored).toList());
  }

  public String localPath(Row row) {
    return paths.toLocal(row.path());
  }

  /** Returns the picture of a file that has a row, and nothing for any other path. */
  public Optional<Picture> picture(String file) {
    return store.get().imagesAt(List.of(paths.toStored(file))).stream()
        .filter(row -> paths.toLocal(row.path()).equals(file))
        .findFirst()
        .map(row -> new Picture(file, Version.of(row.metadata())));
  }

  /**
   * A stored file.
   *
   * @param stamp as the row has it, if it does
   */
  public record Picture(String file, @Nullable Version stamp) {}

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
    return Thumbnail.jpeg(storage.read(file, RunOptions.DEFAULT_MAX_FILE_BYTES), side);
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
