package imgest.source;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A folder, under the path by which a scan has come to it.
 *
 * @param real its path without links
 * @param links how many links lie on the path below the root
 * @param identity tells a loop also where a file server follows links itself
 */
record Folder(
    Path root, Path path, Path real, int links, Object identity, @Nullable Folder parent) {
  /** Looks at each folder on the way from the root. */
  static Folder reach(Path path, Path root) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
    if (!path.equals(root)) {
      return reach(requireNonNull(path.getParent()), root).inner(path, attributes);
    }
    Path real = root.toRealPath();
    return new Folder(root, root, real, 0, requireNonNullElse(attributes.fileKey(), real), null);
  }

  /** Returns the folder that one of its entries is, or leads to. */
  Folder inner(Path entry, BasicFileAttributes target) throws IOException {
    BasicFileAttributes own =
        Files.readAttributes(entry, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    // A junction on Windows is "other".
    boolean isLink = own.isSymbolicLink() || own.isOther();
    Path place = isLink ? entry.toRealPath() : real.resolve(entry.getFileName());
    return new Folder(
        root,
        entry,
        place,
        links + (isLink ? 1 : 0),
        requireNonNullElse(target.fileKey(), place),
        this);
  }

  /** Says whether its path passes through any folder twice. */
  boolean isInALoop() {
    return upwards().map(Folder::identity).distinct().count() < upwards().count();
  }

  private Stream<Folder> upwards() {
    return Stream.iterate(this, Objects::nonNull, Folder::parent);
  }
}
