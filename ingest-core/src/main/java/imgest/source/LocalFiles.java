package imgest.source;

import imgest.api.ErrorCode;
import imgest.api.FileStamp;
import imgest.api.ImgestException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** Reads an image file whole, once, for both its hash and its pixels. */
public final class LocalFiles {
  private LocalFiles() {}

  static FileStamp stamp(BasicFileAttributes attributes) {
    return new FileStamp(attributes.size(), attributes.lastModifiedTime().toMillis());
  }

  public static ImgestException tooLarge(long maxBytes) {
    return new ImgestException(
        ErrorCode.IMAGE_TOO_LARGE,
        "the file is over the limit of %s MiB (see --max-file-mb)".formatted(maxBytes >> 20));
  }

  /**
   * Returns the file's content.
   *
   * @throws ImgestException whose message is the bare reason
   */
  public static byte[] read(Path file, long maxBytes) {
    try {
      if (Files.size(file) > maxBytes) {
        throw tooLarge(maxBytes);
      }
      return Files.readAllBytes(file);
    } catch (IOException e) {
      throw new ImgestException(ErrorCode.SOURCE_UNAVAILABLE, ImgestException.reason(e), e);
    } catch (OutOfMemoryError e) {
      throw new ImgestException(
          ErrorCode.IMAGE_TOO_LARGE, "the file does not fit in memory (see JAVA_OPTS=-Xmx)", e);
    }
  }
}
