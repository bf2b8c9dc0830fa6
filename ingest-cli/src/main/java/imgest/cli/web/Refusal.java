package imgest.cli.web;

import imgest.api.ImgestException;
import imgest.api.settings.Setting;
import imgest.api.settings.Wording;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A request that gets an error for an answer. The message names the cause and the remedy. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** A request has a field for these two. Every other setting is a flag of the server. */
  private static final Wording FIELDS =
      setting ->
          setting == Setting.REEMBED || setting == Setting.RETRY_FAILED
              ? setting.field()
              : Wording.FLAGS.name(setting);

  final int status;
  final String code;

  /** Tells apart the causes that share a code. */
  final @Nullable String reason;

  Refusal(int status, String code, String message) {
    this(status, code, message, null);
  }

  Refusal(int status, String code, String message, @Nullable String reason) {
    super(message, null, false, false);
    this.reason = reason;
    this.status = status;
    this.code = code;
  }

  static Refusal invalid(String message) {
    return new Refusal(400, "invalid_argument", message);
  }

  static Refusal noRow() {
    return new Refusal(
        404, "no_such_row", "The store has no row for that path. Take one from /api/rows.");
  }

  static Refusal busy(String message) {
    return new Refusal(429, "busy", message + " Try again in a moment.");
  }

  static Refusal of(ImgestException error) {
    int status =
        switch (error.code()) {
          case INVALID_ARGUMENT -> 400;
          case IMAGE_TOO_LARGE -> 413;
          case BAD_IMAGE, MODEL_UNSUPPORTED -> 422;
          case SPACE_MISMATCH -> 409;
          default -> 503;
        };
    return new Refusal(
        status, error.code().name().toLowerCase(Locale.ROOT), error.wordedAs(FIELDS).getMessage());
  }
}
