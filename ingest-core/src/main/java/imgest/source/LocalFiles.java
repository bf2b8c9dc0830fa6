package imgest.source;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.media.Blob;
import imgest.row.Version;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.Optional;
import org.apache.commons.lang3.ArrayUtils;

/** Reads a file: whole and once, for both its hash and its pixels, or in ranges. */
public final class LocalFiles {
  private LocalFiles() {}

  static Version stamp(BasicFileAttributes attributes) {
    return new Version(attributes.size(), attributes.lastModifiedTime().toMillis());
  }

  static Optional<Version> stampIfRegular(Path file) {
    try {
      return Optional.of(Files.readAttributes(file, BasicFileAttributes.class))
          .filter(BasicFileAttributes::isRegularFile)
          .map(LocalFiles::stamp);
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  public static ImgestException tooLarge(long maxBytes) {
    return new ImgestException(
        ErrorCode.IMAGE_TOO_LARGE,
        "the file is over the limit of %s MiB (see --max-file-mb)".formatted(maxBytes >> 20));
  }

  public static ImgestException tooLargeForMemory(OutOfMemoryError error) {
    return new ImgestException(
        ErrorCode.IMAGE_TOO_LARGE, "the file does not fit in memory (see JAVA_OPTS=-Xmx)", error);
  }

  static Opener opener(Path file, FileCalls calls) {
    return Opener.ofFile(
        maxBytes -> read(file, maxBytes, calls),
        () -> Blob.of(size(file, calls), (start, length) -> range(file, start, length, calls)));
  }

  private static long size(Path file, FileCalls calls) {
    try {
      return calls.attributes(file).size();
    } catch (IOException e) {
      throw FileCalls.failure(e);
    }
  }

  /** Returns so many bytes from this place on, or fewer where the file ends. */
  static byte[] range(Path file, long start, int length, FileCalls calls) {
    try {
      return calls.call(
          file,
          progress -> {
            try (InputStream in = progress.open(file)) {
              byte[] bytes = new byte[length];
              int count = in.skip(start) < start ? 0 : in.readNBytes(bytes, 0, length);
              return count == length ? bytes : Arrays.copyOf(bytes, count);
            }
          });
    } catch (IOException e) {
      throw FileCalls.failure(e);
    }
  }

  /**
   * Returns the file's content.
   *
   * @throws ImgestException whose message is the bare reason
   */
  static byte[] read(Path file, long maxBytes, FileCalls calls) {
    try {
      return calls.call(file, progress -> content(file, maxBytes, progress));
    } catch (IOException e) {
      throw FileCalls.failure(e);
    } catch (OutOfMemoryError e) {
      throw tooLargeForMemory(e);
    }
  }

  private static byte[] content(Path file, long maxBytes, FileCalls.Progress progress)
      throws IOException {
    int limit = (int) Math.min(maxBytes, Integer.MAX_VALUE - 1);
    long size = Files.size(file);
    if (size > limit) {
      throw tooLarge(maxBytes);
    }
    try (InputStream in = progress.open(file)) {
      byte[] bytes = new byte[(int) size];
      int length = in.readNBytes(bytes, 0, bytes.length);
      if (length < size) {
        return Arrays.copyOf(bytes, length);
      }
      // A pipe has no size, and a file may have grown.
      byte[] rest = in.readNBytes(limit - length + 1);
      if (rest.length > limit - length) {
        throw tooLarge(maxBytes);
      }
      return rest.length == 0 ? bytes : ArrayUtils.addAll(bytes, rest);
    }
  }
}
