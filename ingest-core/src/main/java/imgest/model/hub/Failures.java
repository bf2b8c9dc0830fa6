package imgest.model.hub;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.settings.Message;
import imgest.api.settings.Setting;
import java.io.IOException;
import java.nio.file.Path;

/** The wording that this package's errors share. */
final class Failures {
  static final Message OTHER_SOURCES =
      Message.of("set HF_ENDPOINT to a mirror, or give %s a local folder", Setting.MODEL);

  private Failures() {}

  static ImgestException cannot(String action, String cause, Object remedy) {
    return new ImgestException(
        ErrorCode.MODEL_UNAVAILABLE, Message.of("Cannot %s: %s. %s.", action, cause, remedy));
  }

  static ImgestException cacheUnusable(String action, Path folder, IOException error) {
    if (Thread.currentThread().isInterrupted()) {
      return interrupted(action);
    }
    return new ImgestException(
        ErrorCode.MODEL_UNAVAILABLE,
        ("Cannot %s: the cache %s cannot be used (%s). "
                + "Check its permissions and free space, or set HF_HOME to another folder.")
            .formatted(action, folder, ImgestException.reason(error)),
        error);
  }

  static ImgestException notThePinnedFile(String action, String actual, String pin, Object remedy) {
    return cannot(action, "its SHA-256 is %s, but %s is pinned".formatted(actual, pin), remedy);
  }

  static ImgestException interrupted(String action) {
    Thread.currentThread().interrupt();
    return new ImgestException(
        ErrorCode.INTERRUPTED, "Cannot %s: interrupted. Run again to resume.".formatted(action));
  }
}
