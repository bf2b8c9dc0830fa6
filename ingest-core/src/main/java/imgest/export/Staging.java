package imgest.export;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.WRITE;

import imgest.io.AtomicFiles;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A hidden folder on the target's disk, where files wait under their final names. */
final class Staging implements Closeable {
  private final Path folder;
  private final List<Path> createdParents;
  private final Set<String> names = new LinkedHashSet<>();

  private Staging(Path folder, List<Path> createdParents) {
    this.folder = folder;
    this.createdParents = createdParents;
  }

  static Staging inside(Path parent) throws IOException {
    List<Path> missing = missingFolders(parent);
    Files.createDirectories(parent);
    // Not a temporary directory: its owner-only permissions would survive the rename.
    Path folder = Files.createDirectory(parent.resolve(AtomicFiles.draftName()));
    folder.toFile().deleteOnExit();
    return new Staging(folder, missing);
  }

  /** Checks that files could be created in a folder, which need not exist yet. */
  static void checkWritable(Path target, Path folder) {
    List<Path> missing = missingFolders(folder);
    Path existing = missing.isEmpty() ? folder : missing.get(missing.size() - 1).getParent();
    if (existing == null || !Files.isDirectory(existing)) {
      Path culprit = existing == null ? folder : existing;
      throw Failures.cannot(target, culprit + " is not a folder", "Choose another path");
    }
    if (!Files.isWritable(existing)) {
      throw Failures.cannot(
          target, existing + " is not writable", "Change its permissions, or choose another path");
    }
  }

  Path file(String name) {
    Path file = folder.resolve(name);
    if (names.add(name)) {
      // Ctrl-C ends the JVM without closing the export.
      file.toFile().deleteOnExit();
    }
    return file;
  }

  /** Returns the staged files' names, oldest first. */
  List<String> names() {
    return List.copyOf(names);
  }

  void sync() throws IOException {
    for (String name : names) {
      try (FileChannel channel = FileChannel.open(folder.resolve(name), WRITE)) {
        channel.force(true);
      }
    }
  }

  void renameTo(Path target) throws IOException {
    Files.move(folder, target, ATOMIC_MOVE);
  }

  /** Moves files out in this order. If one fails, those before it are taken back. */
  void moveOut(List<String> orderedNames, Path target) throws IOException {
    List<Path> moved = new ArrayList<>();
    try {
      for (String name : orderedNames) {
        moved.add(Files.move(folder.resolve(name), target.resolve(name), ATOMIC_MOVE));
      }
    } catch (IOException e) {
      for (Path file : moved) {
        Files.deleteIfExists(file);
      }
      throw e;
    }
  }

  /** Removes what is still staged, and the folders that were created only to hold it. */
  @Override
  public void close() throws IOException {
    for (String name : names) {
      Files.deleteIfExists(folder.resolve(name));
    }
    Files.deleteIfExists(folder);
    for (Path parent : createdParents) {
      try {
        Files.deleteIfExists(parent);
      } catch (DirectoryNotEmptyException inUse) {
        return;
      }
    }
  }

  /** Returns the folder and its ancestors as far as they do not exist, innermost first. */
  private static List<Path> missingFolders(Path folder) {
    List<Path> missing = new ArrayList<>();
    for (Path at = folder; at != null && !Files.exists(at, NOFOLLOW_LINKS); at = at.getParent()) {
      missing.add(at);
    }
    return missing;
  }
}
