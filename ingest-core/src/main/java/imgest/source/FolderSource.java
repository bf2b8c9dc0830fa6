package imgest.source;

import static java.util.Objects.requireNonNull;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.row.Item;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The image files under some folders, and some files by name. */
public final class FolderSource implements Source {
  private final Set<Path> folders;
  private final Map<String, Path> files;

  /** Where a scan starts, each with the root whose filters apply there. */
  private final Map<Path, Path> starts;

  private final Consumer<Path> entering;
  private final boolean oneLevel;
  private final PathMap pathMap;
  private final FileFilter filter;
  private final FileCalls calls;

  /** The names that the last scan of all roots gave, which a scan of a part must keep to. */
  private final AtomicReference<FolderNames> lastNames;

  /** A store lists the rows of a folder together, so the last answer mostly serves again. */
  private volatile @Nullable Place lastPlace;

  /** The root is missing if a scan would not reach the folder. */
  private record Place(Path folder, Optional<Path> root) {}

  /** A root must exist. An entry of a list that does not is a file that fails. */
  public FolderSource(
      List<Path> roots, List<Path> listed, PathMap pathMap, FileFilter filter, FileCalls calls) {
    this.calls = calls;
    this.pathMap = pathMap;
    this.filter = filter;
    this.folders = new LinkedHashSet<>();
    this.files = new LinkedHashMap<>();
    this.entering = folder -> {};
    this.oneLevel = false;
    this.lastNames = new AtomicReference<>(new FolderNames(folders, filter, calls));
    roots.forEach(this::requireExists);
    List<Path> entries = listed.stream().map(FolderSource::absolute).toList();
    // find lists a folder as well as its files, and means only the files.
    Set<Path> parents = entries.stream().map(Path::getParent).collect(Collectors.toSet());
    List<Path> inputs =
        Stream.concat(
                roots.stream().map(FolderSource::absolute),
                entries.stream().filter(entry -> !parents.contains(entry)))
            .toList();
    Set<Path> named = new LinkedHashSet<>(calls.foldersAmong(inputs));
    named.stream().filter(folder -> rootOf(folder, named).isEmpty()).forEach(folders::add);
    this.starts = startsOf(folders);
    for (Path file : inputs) {
      if (!named.contains(file) && rootOf(file, folders).isEmpty()) {
        files.put(pathMap.toStored(FileNames.text(file)), file);
      }
    }
  }

  private FolderSource(
      FolderSource whole,
      Map<Path, Path> starts,
      Map<String, Path> files,
      boolean oneLevel,
      Consumer<Path> entering) {
    this.oneLevel = oneLevel;
    this.pathMap = whole.pathMap;
    this.filter = whole.filter;
    this.calls = whole.calls;
    this.lastNames = whole.lastNames;
    this.folders = whole.folders;
    this.files = files;
    this.starts = starts;
    this.entering = entering;
  }

  /** Returns these folders with a listener, which hears of each before it is listed. */
  FolderSource entering(Consumer<Path> listener) {
    return new FolderSource(this, starts, files, oneLevel, listener);
  }

  FolderSource namedOnly() {
    return new FolderSource(this, Map.of(), files, false, entering);
  }

  FileCalls calls() {
    return calls;
  }

  Set<Path> folders() {
    return folders;
  }

  /** Narrows the scan to those of these folders that it would enter. */
  FolderSource below(List<Path> parts, boolean shallow) {
    Map<Path, Path> entered = new LinkedHashMap<>();
    for (Path part : parts.stream().map(FolderSource::absolute).toList()) {
      if (folders.contains(part)) {
        entered.put(part, part);
      } else {
        rootOf(part, folders)
            .filter(root -> !filter.hides(root, part) && !filter.prunes(root, part))
            .ifPresent(root -> entered.put(part, root));
      }
    }
    return new FolderSource(this, entered, Map.of(), shallow, entering);
  }

  /** Returns the file as a scan would report it now, if it would. */
  Optional<Item> examine(Path file) {
    return examine(pathMap.toStored(FileNames.text(file)));
  }

  Optional<Item> examine(String key) {
    try {
      if (!covers(key)) {
        return Optional.empty();
      }
      Path file = local(key);
      return calls.call(
          file,
          progress -> {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            return attributes.isRegularFile() && filter.mayHoldAnImage(file, key, attributes.size())
                ? Optional.of(FolderWalk.found(file, key, attributes))
                : Optional.empty();
          });
    } catch (IOException e) {
      // Mostly a temporary file that is gone again. A scan reports anything else.
      return Optional.empty();
    }
  }

  private static Path absolute(Path path) {
    return path.toAbsolutePath().normalize();
  }

  private static Optional<Path> rootOf(Path entry, Set<Path> roots) {
    return Stream.iterate(entry.getParent(), Objects::nonNull, Path::getParent)
        .filter(roots::contains)
        .findFirst();
  }

  private void requireExists(Path root) {
    try {
      calls.attributes(root);
    } catch (IOException e) {
      throw new ImgestException(
          ErrorCode.SOURCE_UNAVAILABLE,
          "Cannot scan %s: %s. Check the path, and that its volume is mounted. If it has moved, `imgest move OLD NEW` moves its rows."
              .formatted(root, ImgestException.reason(e)),
          e);
    }
  }

  @Override
  public List<String> roots() {
    return PathMap.outermost(
        starts.keySet().stream()
            .flatMap(folder -> pathMap.storedPrefixes(folder).stream())
            .toList());
  }

  @Override
  public Collection<String> namedItems() {
    return files.keySet();
  }

  @Override
  public boolean covers(String path) {
    try {
      Path file = local(path);
      Path parent = file.getParent();
      if (parent == null) {
        return false;
      }
      Place place = lastPlace;
      if (place == null || !place.folder().equals(parent)) {
        place =
            new Place(parent, rootOf(file, folders).filter(root -> !filter.hides(root, parent)));
        lastPlace = place;
      }
      return place.root().isPresent()
          && filter.skipsListed(place.root().get(), file, path).isEmpty();
    } catch (InvalidPathException e) {
      return false;
    }
  }

  @Override
  public void scan(Visitor visitor) throws InterruptedException {
    FolderNames names = new FolderNames(folders, filter, calls);
    boolean whole = !oneLevel && starts.keySet().equals(folders);
    // The starts of a scan of one level have been claimed already.
    FolderWalk.Naming ofPart = oneLevel ? Folder::path : new PartNaming(names);
    new FolderWalk(pathMap, filter, calls, oneLevel, entering)
        .run(starts, List.copyOf(files.values()), whole ? names::claim : ofPart, visitor);
    if (whole) {
      lastNames.set(names);
    }
  }

  /** See {@link Roots#claim}. */
  List<Path> claim(List<Path> linked, Visitor visitor) throws InterruptedException {
    return new FolderWalk(pathMap, filter, calls, true, entering)
        .name(below(linked, true).starts, requireNonNull(lastNames.get())::claim, visitor);
  }

  /** Names folders as a scan of all roots does, and makes such a scan if the last cannot tell. */
  private final class PartNaming implements FolderWalk.Naming {
    private final FolderNames underRoots;
    private boolean scannedAll;

    PartNaming(FolderNames underRoots) {
      this.underRoots = underRoots;
    }

    @Override
    public Path nameOf(Folder folder) throws InterruptedException {
      Optional<Path> name = underRoots.find(folder);
      if (name.isPresent()) {
        return name.get();
      }
      synchronized (lastNames) {
        if (!scannedAll && requireNonNull(lastNames.get()).findCurrent(folder).isEmpty()) {
          scannedAll = true;
          new FolderSource(FolderSource.this, startsOf(folders), Map.of(), false, entered -> {})
              .scan(file -> {});
        }
        return requireNonNull(lastNames.get()).find(folder).orElse(folder.path());
      }
    }
  }

  private static Map<Path, Path> startsOf(Set<Path> roots) {
    Map<Path, Path> starts = new LinkedHashMap<>();
    roots.forEach(root -> starts.put(root, root));
    return starts;
  }

  @Override
  public Opener opener(String path) {
    return LocalFiles.opener(local(path), calls);
  }

  @Override
  public boolean isGone(String path) {
    Path file = local(path);
    try {
      return calls.call(
          file,
          progress -> Files.notExists(file, LinkOption.NOFOLLOW_LINKS) || Files.isDirectory(file));
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public String describe(String path) {
    return pathMap.toLocal(path);
  }

  private Path local(String key) {
    return FileNames.path(pathMap.toLocal(key));
  }
}
