package imgest.workflow;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** A temporary folder for the manifests that nobody asked to keep. */
final class ManifestFolder implements AutoCloseable {
  private @Nullable Path folder;

  Path file(String operator) {
    try {
      if (folder == null) {
        folder = Files.createTempDirectory("imgest-workflow-");
      }
      return folder.resolve(operator + ".jsonl");
    } catch (IOException e) {
      throw new ImgestException(
          ErrorCode.STATE_UNAVAILABLE,
          "Cannot keep a manifest: %s. Name a writable folder in JAVA_OPTS=-Djava.io.tmpdir=DIR."
              .formatted(ImgestException.reason(e)),
          e);
    }
  }

  @Override
  public void close() {
    if (folder != null) {
      FileUtils.deleteQuietly(folder.toFile());
    }
  }
}
