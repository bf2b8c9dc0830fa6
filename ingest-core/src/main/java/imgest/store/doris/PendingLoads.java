package imgest.store.doris;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.settings.Message;
import imgest.api.settings.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * The labels of loads whose outcome is not known, as empty files in the state folder. Such a load
 * can commit after its sender has died, and would then double or undo the next run's rows.
 */
record PendingLoads(Path folder) {
  void add(String label) {
    try {
      Files.write(Files.createDirectories(folder).resolve(label), new byte[0]);
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  void remove(String label) {
    try {
      Files.deleteIfExists(folder.resolve(label));
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  List<String> labels() {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.startsWith(StreamLoader.LABEL_START))
          .toList();
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  private ImgestException unusable(IOException error) {
    return new ImgestException(
        ErrorCode.STATE_UNAVAILABLE,
        Message.of(
            "Cannot use the state folder %s: %s. Name a writable one with %s.",
            folder, ImgestException.reason(error), Setting.STATE_DIR),
        error);
  }
}
