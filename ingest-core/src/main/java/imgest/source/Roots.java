package imgest.source;

import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.api.RunReport;
import imgest.media.Media;
import imgest.media.picture.ImageDecoder;
import imgest.row.Column;
import imgest.row.Schema;
import imgest.source.web.Fetcher;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The images of a run: under folders and prefixes of buckets, and by name or URL. */
public final class Roots implements Source {
  private final FolderSource folders;
  private final BucketSource buckets;

  private final UrlSource urls;
  private final Storage storage;
  private final boolean takesParts;

  private Roots(FolderSource folders, BucketSource buckets, UrlSource urls, boolean takesParts) {
    this.takesParts = takesParts;
    this.urls = urls;
    this.storage = urls.storage();
    this.folders = folders;
    this.buckets = buckets;
  }

  /** A folder must exist. An entry of the options' list that does not is a file that fails. */
  public static Roots of(List<Location> roots, RunOptions options, PathMap paths, Storage storage) {
    Set<String> named =
        roots.stream()
            .map(Locations::text)
            .filter(FileKinds::isOptional)
            .map(paths::toStored)
            .collect(Collectors.toSet());
    FileFilter filter = new FileFilter(options, ImageDecoder::looksLikeImage, named);
    List<Location> listed = options.listed().orElse(List.of());
    Set<String> urls =
        Stream.concat(roots.stream(), listed.stream())
            .filter(Location.OnWeb.class::isInstance)
            .map(Locations::text)
            .collect(Collectors.toCollection(LinkedHashSet::new));
    return new Roots(
        new FolderSource(
            Locations.paths(roots), Locations.paths(listed), paths, filter, storage.calls()),
        BucketSource.of(Locations.objects(roots), Locations.objects(listed), filter, storage),
        new UrlSource(urls, filter, storage),
        options.takes(RunReport.Skipped.VIDEO)
            || options.takes(RunReport.Skipped.DOCUMENT)
            || named.stream().anyMatch(Media::mayHaveParts));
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
        buckets.below(Locations.objects(parts), false),
        noUrls(),
        takesParts);
  }

  /** The same, reporting the folders in them instead of entering those. */
  public Roots levelOf(List<Location> parts) {
    return new Roots(
        folders.below(Locations.paths(parts), true),
        buckets.below(Locations.objects(parts), true),
        noUrls(),
        takesParts);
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
    return new Roots(folders.namedOnly(), buckets.namedOnly(), urls, takesParts);
  }

  Roots entering(Consumer<Path> listener) {
    return new Roots(folders.entering(listener), buckets, urls, takesParts);
  }

  private UrlSource noUrls() {
    return new UrlSource(Set.of(), urls.filter(), storage);
  }

  FolderSource local() {
    return folders;
  }

  boolean ownsObject(String key) {
    return buckets.owns(key);
  }

  /** A path map may store a mounted bucket's files under their addresses. */
  private Source ownerOf(String key) {
    if (Location.OnWeb.isAddress(folders.describe(key))) {
      return urls;
    }
    return buckets.owns(key) || folders.describe(key).startsWith("s3://") ? buckets : folders;
  }

  @Override
  public List<String> roots() {
    return PathMap.outermost(
        Stream.concat(folders.roots().stream(), buckets.roots().stream()).toList());
  }

  @Override
  public Collection<String> namedItems() {
    return buckets.namedItems().isEmpty() && urls.namedItems().isEmpty()
        ? folders.namedItems()
        : Stream.of(folders, buckets, urls).flatMap(each -> each.namedItems().stream()).toList();
  }

  @Override
  public Schema carried() {
    Schema ofUrls =
        urls.namedItems().isEmpty() ? Schema.NONE : new Schema(List.of(Column.ITEM_VERSION));
    return takesParts ? ofUrls.with(Schema.OF_PARTS) : ofUrls;
  }

  @Override
  public boolean covers(String path) {
    return ownerOf(path).covers(path);
  }

  @Override
  public void scan(Visitor visitor) throws InterruptedException {
    folders.scan(visitor);
    buckets.scan(visitor);
    urls.scan(visitor);
  }

  @Override
  public int readers(int cores) {
    if (!urls.namedItems().isEmpty()) {
      return Math.max(cores, Fetcher.REQUESTS);
    }
    return buckets.folders().isEmpty() && buckets.namedItems().isEmpty()
        ? cores
        : Math.max(cores, BucketSource.REQUESTS);
  }

  @Override
  public Opener opener(String path) {
    return ownerOf(path).opener(path);
  }

  /**
   * A row from an earlier run's bucket may be met in a run that has no business with that service.
   */
  @Override
  public boolean isGone(String path) {
    return buckets.owns(path)
        ? buckets.isGone(path) && !isInAnArchive(path)
        : ownerOf(path).equals(folders) && folders.isGone(path) && !isInAnArchive(path);
  }

  /** No file has a member's path, and a two-column table cannot show that a row is a member's. */
  private boolean isInAnArchive(String key) {
    return FileKinds.archivesAbove(key).stream()
        .anyMatch(above -> storage.stamp(Locations.of(describe(above))).isPresent());
  }

  @Override
  public String describe(String path) {
    return ownerOf(path).describe(path);
  }
}
