package imgest.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;

/** An expected failure. Its message names the cause and the remedy, and never holds a secret. */
public final class ImgestException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final ErrorCode code;

  public ImgestException(ErrorCode code, String message) {
    this(code, message, null);
  }

  public ImgestException(ErrorCode code, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
  }

  public ErrorCode code() {
    return code;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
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
