package imgest.model;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.io.AtomicFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** Copies a model's files into a folder, which then serves as that model with no network. */
public final class ModelCopy {
  private ModelCopy() {}

  /** A file that is there already is left alone, so a copy that was stopped can go on. */
  public static void write(Map<String, Path> files, Path folder) {
    try {
      Map<Path, Path> lacking = new LinkedHashMap<>();
      for (Map.Entry<String, Path> file : files.entrySet()) {
        Path target = folder.resolve(file.getKey());
        if (!Files.exists(target)) {
          lacking.put(target, file.getValue());
        } else if (Files.mismatch(file.getValue(), target) >= 0) {
          throw ImgestException.invalid(
              "Cannot copy the model to %s, which has another %s. Name an empty folder.",
              folder, file.getKey());
        }
      }
      for (Map.Entry<Path, Path> file : lacking.entrySet()) {
        AtomicFiles.write(
            file.getKey(), out -> Files.copy(file.getValue(), out), AtomicFiles.Option.SYNC);
      }
    } catch (IOException e) {
      throw new ImgestException(
          ErrorCode.EXPORT_FAILED,
          "Cannot copy the model to %s: %s. Name a writable folder with room."
              .formatted(folder, ImgestException.reason(e)),
          e);
    }
  }
}
