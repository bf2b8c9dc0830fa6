package imgest.io;

import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import imgest.api.Internal;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.UUID;
import org.apache.commons.io.file.PathUtils;

/**
 * Writes a file whole or not at all. The content goes into a hidden draft beside the file, which
 * then takes the file's name. After a failure the old file is as it was, and the draft is gone.
 *
 * <p>Missing folders are created. A link is followed. A pipe or a device is written to directly,
 * since a rename would destroy it.
 */
@Internal
public final class AtomicFiles {
  private static final String DRAFT_GLOB = ".imgest-*.tmp";
  private static final int BUFFER_BYTES = 64 << 10;

  /** How a write differs from the default, which replaces the file with one of the usual mode. */
  public enum Option {
    /** Only the owner can read the file, and the folders that are created for it. */
    OWNER_ONLY,
    /** The content reaches the disk before the rename, so a power cut leaves no partial file. */
    SYNC,
    /** A file that exists is kept, and the write throws {@link FileAlreadyExistsException}. */
    KEEP_EXISTING
  }

  /** Writes a file's bytes to a buffered stream. */
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  private AtomicFiles() {}

  public static void write(Path file, byte[] bytes, Option... options) throws IOException {
    write(file, out -> out.write(bytes), options);
  }

  public static void write(Path file, Content content, Option... options) throws IOException {
    List<Option> chosen = List.of(options);
    if (chosen.contains(Option.KEEP_EXISTING) && Files.exists(file)) {
      throw new FileAlreadyExistsException(file.toString());
    }
    if (isPipeOrDevice(file)) {
      fill(file, content);
      return;
    }
    Path target = target(file);
    Path draft = draftBeside(target, chosen);
    try {
      fill(Files.createFile(draft, mode(draft, chosen, "rw-------")), content);
      if (chosen.contains(Option.SYNC)) {
        // A FileChannel would fail on an interrupted thread, which may have a last record to write.
        try (AsynchronousFileChannel channel = AsynchronousFileChannel.open(draft, WRITE)) {
          channel.force(true);
        }
      }
      if (chosen.contains(Option.KEEP_EXISTING)) {
        Files.move(draft, target);
      } else {
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
      }
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static void fill(Path file, Content content) throws IOException {
    try (OutputStream out =
        new BufferedOutputStream(Files.newOutputStream(file, WRITE), BUFFER_BYTES)) {
      content.writeTo(out);
    }
  }

  /** Fails now if the file could not be created, for a caller that has long work to do first. */
  public static void checkWritable(Path file) throws IOException {
    if (!isPipeOrDevice(file)) {
      Files.delete(Files.createFile(draftBeside(target(file), List.of())));
    }
  }

  /** Returns a new hidden name for a file or folder that is still being written. */
  public static String draftName() {
    return DRAFT_GLOB.replace("*", UUID.randomUUID().toString());
  }

  /** Deletes the drafts that killed processes have left in a folder that nobody is writing to. */
  public static void deleteDraftsIn(Path folder) throws IOException {
    try (DirectoryStream<Path> drafts = Files.newDirectoryStream(folder, DRAFT_GLOB)) {
      for (Path draft : drafts) {
        PathUtils.delete(draft);
      }
    }
  }

  private static boolean isPipeOrDevice(Path file) {
    return Files.exists(file) && !Files.isRegularFile(file) && !Files.isDirectory(file);
  }

  private static Path target(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new FileSystemException(file.toString(), null, "it is a folder");
    }
    return Files.isSymbolicLink(file) && Files.exists(file)
        ? file.toRealPath()
        : file.toAbsolutePath();
  }

  private static Path draftBeside(Path target, List<Option> chosen) throws IOException {
    Path folder = requireNonNull(target.getParent());
    // Some releases of Java 17 refuse to "create" a folder that is a link to one.
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder, mode(folder, chosen, "rwx------"));
    }
    return folder.resolve(draftName());
  }

  /** Windows has no such modes, and there the user's profile folder is private already. */
  private static FileAttribute<?>[] mode(Path path, List<Option> chosen, String ownerOnly) {
    return chosen.contains(Option.OWNER_ONLY)
            && path.getFileSystem().supportedFileAttributeViews().contains("posix")
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(ownerOnly))
        }
        : new FileAttribute<?>[0];
  }
}
