package imgest.model.hub;

import imgest.io.AtomicFiles;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One repository's part of the cache.
 *
 * <pre>
 * models--OWNER--NAME/blobs/ETAG              a file's bytes
 *                     snapshots/COMMIT/FILE   a relative link to the blob
 *                     .no_exist/COMMIT/FILE   empty: the commit has no such file
 *                     refs/BRANCH             the commit
 * .locks/models--OWNER--NAME/ETAG.lock
 * </pre>
 */
final class RepositoryCache {
  private final String repository;
  private final Path folder;
  private final Path locks;

  RepositoryCache(Path root, String repository) {
    if (!repository.matches("\\w[\\w.-]*(/\\w[\\w.-]*)?")
        || repository.contains("--")
        || repository.contains("..")) {
      throw Failures.cannot(
          "find the model '" + repository + "'",
          "that is not a repository id",
          "Write it like facebook/dinov2-small");
    }
    String folderName = "models--" + repository.replace("/", "--");
    this.repository = repository;
    this.folder = root.resolve(folderName);
    this.locks = root.resolve(".locks").resolve(folderName);
  }

  /** File names can come from a downloaded index, so they are trusted no more than the server. */
  static String requireRelative(String kind, String name) {
    for (String part : name.split("/", -1)) {
      if (part.matches("[. ]*") || !part.matches("[^\\\\:\\p{Cntrl}]+")) {
        throw Failures.cannot(
            "use the %s '%s'".formatted(kind, name),
            "it is not a plain relative path",
            "Check the model's name and files");
      }
    }
    return name;
  }

  String repository() {
    return repository;
  }

  Path folder() {
    return folder;
  }

  Path blob(String etag) {
    return folder.resolve("blobs").resolve(etag);
  }

  Path lockFile(String etag) {
    return locks.resolve(etag + ".lock");
  }

  Path file(String commit, String name) {
    return snapshot(commit).resolve(name);
  }

  boolean hasFilesOf(String commit) throws IOException {
    if (!Files.isDirectory(snapshot(commit))) {
      return false;
    }
    try (Stream<Path> files = Files.list(snapshot(commit))) {
      return files.findAny().isPresent();
    }
  }

  Optional<String> commitOf(String branch) throws IOException {
    if (!Files.isRegularFile(ref(branch))) {
      return Optional.empty();
    }
    return Optional.of(Files.readString(ref(branch)).strip()).filter(Checksums::isGitId);
  }

  void recordCommit(String branch, String commit) throws IOException {
    // Python's cache scanner calls a ref without a snapshot folder corrupt.
    Files.createDirectories(snapshot(commit));
    // The draft stays out of refs/, where Python's cache scanner would take it for a branch.
    Path draft = folder.resolve(AtomicFiles.draftName());
    try {
      // Python does not strip what it reads, so there is no line end.
      publish(Files.writeString(draft, commit), ref(branch));
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  boolean isKnownAbsent(String commit, String name) {
    return Files.isRegularFile(absenceMarker(commit, name));
  }

  void recordAbsent(String commit, String name) throws IOException {
    Path marker = absenceMarker(commit, name);
    Files.createDirectories(marker.getParent());
    Files.write(marker, new byte[0]);
  }

  /** Makes a blob appear in a snapshot, replacing a link whose blob is gone. */
  void link(String etag, String commit, String name) throws IOException {
    Path file = file(commit, name);
    Path parent = Files.createDirectories(file.getParent());
    Path draft = folder.resolve(AtomicFiles.draftName());
    try {
      Files.createSymbolicLink(draft, parent.relativize(blob(etag)));
    } catch (FileSystemException | UnsupportedOperationException noLinks) {
      // Windows without developer mode, FAT, and many network mounts.
      draft = blob(etag);
    }
    publish(draft, file);
    // Python would trust the marker over the file.
    Files.deleteIfExists(absenceMarker(commit, name));
  }

  /** Returns the SHA-256 that the blob behind a snapshot's file is named for, if it is. */
  static Optional<String> sha256InBlobName(Path file) throws IOException {
    if (!Files.isSymbolicLink(file)) {
      return Optional.empty();
    }
    // One step only: the blob may itself link into a store that names files by another hash.
    String blobName = String.valueOf(Files.readSymbolicLink(file).getFileName());
    return Optional.of(blobName).filter(Checksums::isSha256);
  }

  private Path snapshot(String commit) {
    return folder.resolve("snapshots").resolve(commit);
  }

  private Path ref(String branch) {
    return folder.resolve("refs").resolve(branch);
  }

  private Path absenceMarker(String commit, String name) {
    return folder.resolve(".no_exist").resolve(commit).resolve(name);
  }

  private static void publish(Path draft, Path target) throws IOException {
    Files.createDirectories(target.getParent());
    Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
  }
}
