package imgest.export;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.settings.Message;
import imgest.api.settings.Setting;
import java.io.IOException;

/** The wording that this package's errors share. */
final class Failures {
  private Failures() {}

  static ImgestException cannot(Object target, String cause, Object remedy) {
    return new ImgestException(ErrorCode.EXPORT_FAILED, message(target, cause, remedy));
  }

  static ImgestException wouldReplace(Object target, String cause) {
    return cannot(
        target,
        cause,
        Message.of("Pass %s to replace it, or choose another path", Setting.OVERWRITE));
  }

  static ImgestException writing(Object target, IOException error) {
    String remedy = "Check the folder's permissions and free space, and export again";
    return new ImgestException(
        ErrorCode.EXPORT_FAILED, message(target, ImgestException.reason(error), remedy), error);
  }

  private static Message message(Object target, String cause, Object remedy) {
    return Message.of("Cannot export to %s: %s. %s.", target, cause, remedy);
  }
}
