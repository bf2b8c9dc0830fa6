package imgest.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.settings.Message;
import imgest.api.settings.Setting;
import imgest.io.AtomicFiles;
import imgest.io.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * One store's part of the state folder.
 *
 * @param store the store's name
 */
public record StateFolder(Path root, String store) {
  private static final String MODEL_FILE = "model.txt";

  Path path() {
    return root.resolve("stores").resolve(Sha256.hex(store).substring(0, 16));
  }

  /** Returns the folder in which a Doris store notes its unconfirmed loads. */
  public Path pendingLoads() {
    return path().resolve("pending-loads");
  }

  /** Returns the model last used here on a table that records none. It is a hint, not proof. */
  public Optional<String> lastModel() {
    Path file = path().resolve(MODEL_FILE);
    try {
      return Files.isReadable(file)
          ? Optional.of(Files.readString(file).strip()).filter(name -> !name.isEmpty())
          : Optional.empty();
    } catch (IOException e) {
      throw unusable(root, e);
    }
  }

  public void rememberModel(String model) {
    try {
      AtomicFiles.write(path().resolve(MODEL_FILE), (model + "\n").getBytes(UTF_8));
    } catch (IOException e) {
      throw unusable(root, e);
    }
  }

  public static ImgestException unusable(Path folder, IOException error) {
    return new ImgestException(
        ErrorCode.STATE_UNAVAILABLE,
        Message.of(
            "Cannot use the state folder %s: %s. Make room there, or name a writable one with %s.",
            folder, ImgestException.reason(error), Setting.STATE_DIR),
        error);
  }
}
