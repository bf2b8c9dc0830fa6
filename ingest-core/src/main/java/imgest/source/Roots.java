package imgest.source;

import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.media.picture.ImageDecoder;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The images of a run: under folders and prefixes of buckets, and by name. */
public final class Roots implements Source {
  private final FolderSource folders;
  private final BucketSource buckets;

  private Roots(FolderSource folders, BucketSource buckets) {
    this.folders = folders;
    this.buckets = buckets;
  }

  /** A folder must exist. An entry of the options' list that does not is a file that fails. */
  public static Roots of(List<Location> roots, RunOptions options, PathMap paths, Storage storage) {
    FileFilter filter = new FileFilter(options, ImageDecoder::looksLikeImage);
    List<Location> listed = options.listed().orElse(List.of());
    return new Roots(
        new FolderSource(
            Locations.paths(roots), Locations.paths(listed), paths, filter, storage.calls()),
        BucketSource.of(Locations.objects(roots), Locations.objects(listed), filter, storage));
  }

  /** Also requires that each prefix has something under it. */
  public Roots existing() {
    buckets.requireRoots();
    return this;
  }

  /** Fails if a bucket cannot be listed. */
  public void requireAccess() {
    buckets.requireAccess();
  }

  /** Returns the roots that are scanned, and not taken by name. */
  public List<Location> scanned() {
    return Stream.concat(
            folders.folders().stream().map(Location::of),
            buckets.folders().stream().map(Location::parse))
        .toList();
  }

  /** Narrows the scan to those of these folders that it would enter. */
  public Roots below(List<Location> parts) {
    return new Roots(
        folders.below(Locations.paths(parts), false),
        buckets.below(Locations.objects(parts), false));
  }

  /** The same, reporting the folders in them instead of entering those. */
  public Roots levelOf(List<Location> parts) {
    return new Roots(
        folders.below(Locations.paths(parts), true), buckets.below(Locations.objects(parts), true));
  }

  /**
   * Names the folders behind links that scans of one level have reported, and returns those that
   * are to be listed. The visitor hears of the others. The names are those of a whole scan, if one
   * instance gets all the waiting folders each time that no other folder is left to list.
   */
  public List<Location> claim(List<Location> linked, Visitor visitor) throws InterruptedException {
    return folders.claim(Locations.paths(linked), visitor).stream().map(Location::of).toList();
  }

  /** Narrows the scan to the files that are taken by name. */
  public Roots namedOnly() {
    return new Roots(folders.namedOnly(), buckets.namedOnly());
  }

  Roots entering(Consumer<Path> listener) {
    return new Roots(folders.entering(listener), buckets);
  }

  FolderSource local() {
    return folders;
  }

  boolean ownsObject(String key) {
    return buckets.owns(key);
  }

  /** A path map may store a mounted bucket's files under their addresses. */
  private Source ownerOf(String key) {
    return buckets.owns(key) || folders.describe(key).startsWith("s3://") ? buckets : folders;
  }

  @Override
  public List<String> roots() {
    return PathMap.outermost(
        Stream.concat(folders.roots().stream(), buckets.roots().stream()).toList());
  }

  @Override
  public Collection<String> namedItems() {
    return buckets.namedItems().isEmpty()
        ? folders.namedItems()
        : Stream.concat(folders.namedItems().stream(), buckets.namedItems().stream()).toList();
  }

  @Override
  public boolean covers(String path) {
    return ownerOf(path).covers(path);
  }

  @Override
  public void scan(Visitor visitor) throws InterruptedException {
    folders.scan(visitor);
    buckets.scan(visitor);
  }

  @Override
  public int readers(int cores) {
    return buckets.folders().isEmpty() && buckets.namedItems().isEmpty()
        ? cores
        : Math.max(cores, BucketSource.REQUESTS);
  }

  @Override
  public byte[] read(String path, long maxBytes) {
    return ownerOf(path).read(path, maxBytes);
  }

  /**
   * A row from an earlier run's bucket may be met in a run that has no business with that service.
   */
  @Override
  public boolean isGone(String path) {
    return buckets.owns(path)
        ? buckets.isGone(path)
        : ownerOf(path).equals(folders) && folders.isGone(path);
  }

  @Override
  public String describe(String path) {
    return ownerOf(path).describe(path);
  }
}
