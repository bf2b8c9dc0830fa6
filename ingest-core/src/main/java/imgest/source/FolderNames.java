package imgest.source;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The one path under which a scan takes each folder, when links give it several. It holds the roots
 * and the links that were followed, each of which names all that lies below its target.
 */
final class FolderNames {
  private final Set<Path> roots;
  private final FileFilter filter;
  private final FileCalls calls;
  private final Map<Path, List<Folder>> byRealPath = new HashMap<>();

  FolderNames(Set<Path> roots, FileFilter filter, FileCalls calls) {
    this.roots = roots;
    this.filter = filter;
    this.calls = calls;
  }

  /** Returns the folder's name, which is its present path if it had none so far. */
  synchronized Path claim(Folder folder) {
    Optional<Path> name = find(folder);
    if (name.isEmpty() && !folder.isInALoop()) {
      add(folder);
    }
    return name.orElse(folder.path());
  }

  /** Returns the path by which the nearest root or followed link leads to the folder. */
  synchronized Optional<Path> find(Folder folder) {
    if (byRealPath.isEmpty()) {
      calls
          .each(List.copyOf(roots), FolderNames::look, (root, error) -> Optional.<Folder>empty())
          .forEach(root -> root.ifPresent(this::add));
    }
    for (Path above = folder.real(); above != null; above = above.getParent()) {
      for (Folder top : byRealPath.getOrDefault(above, List.of())) {
        Path name = top.path().resolve(above.relativize(folder.real()));
        if (isEntered(top, name) && filter.includesAsMuch(top.root(), name, folder)) {
          return Optional.of(name);
        }
      }
    }
    return Optional.empty();
  }

  /** The same for names from an earlier scan, whose links may have changed since. */
  Optional<Path> findCurrent(Folder folder) {
    return find(folder).filter(name -> name.equals(folder.path()) || leadsTo(name, folder));
  }

  private boolean leadsTo(Path name, Folder folder) {
    try {
      return calls.call(name, progress -> name.toRealPath()).equals(folder.real());
    } catch (IOException e) {
      return false;
    }
  }

  private boolean isEntered(Folder top, Path name) {
    return name.equals(top.path())
        || !(filter.hides(top.path(), name) || filter.prunes(top.root(), name));
  }

  private void add(Folder folder) {
    byRealPath.computeIfAbsent(folder.real(), real -> new ArrayList<>()).add(folder);
  }

  /** The scan reports a root that cannot be looked at. */
  private static Optional<Folder> look(Path root) {
    try {
      return Optional.of(Folder.reach(root, root));
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
