package imgest.api;

import static java.util.Objects.requireNonNullElse;

import imgest.api.settings.Message;
import imgest.api.settings.Wording;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expected failure. Its message names the cause and the remedy, and never holds a secret. */
public final class ImgestException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final ErrorCode code;
  private final Message message;

  public ImgestException(ErrorCode code, String message) {
    this(code, message, null);
  }

  public ImgestException(ErrorCode code, String message, @Nullable Throwable cause) {
    this(code, new Message(message, List.of()), cause);
  }

  @Internal
  public ImgestException(ErrorCode code, Message message) {
    this(code, message, null);
  }

  @Internal
  public ImgestException(ErrorCode code, Message message, @Nullable Throwable cause) {
    super(message.text(), cause);
    this.code = code;
    this.message = message;
  }

  public ErrorCode code() {
    return code;
  }

  @Override
  public String getMessage() {
    return message.text();
  }

  /** Returns the message, with the settings that it mentions. */
  @Internal
  public Message message() {
    return message;
  }

  /** Returns the same failure, with its settings written as the users of one shell know them. */
  @Internal
  public ImgestException wordedAs(Wording wording) {
    ImgestException worded = new ImgestException(code, message.wordedAs(wording), getCause());
    worded.setStackTrace(getStackTrace());
    return worded;
  }

  /** Takes the arguments of {@link Message#of}. */
  @Internal
  public static ImgestException invalid(String template, Object... arguments) {
    return new ImgestException(ErrorCode.INVALID_ARGUMENT, Message.of(template, arguments));
  }

  @Internal
  public static ImgestException invalid(String message) {
    return new ImgestException(ErrorCode.INVALID_ARGUMENT, message);
  }

  /** Returns the innermost cause, which is the one that says what happened. */
  @Internal
  public static Throwable rootOf(Throwable error) {
    Throwable root = error;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    return root;
  }

  /** Says why an operation failed. The JDK's file exceptions often give only the file's name. */
  @Internal
  public static String reason(Throwable error) {
    if (error instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    if (error instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (error instanceof FileAlreadyExistsException inTheWay) {
      return inTheWay.getFile() + " is in the way";
    }
    if (error instanceof FileSystemException file && file.getReason() != null) {
      return file.getReason();
    }
    return requireNonNullElse(error.getMessage(), error.getClass().getSimpleName());
  }
}
