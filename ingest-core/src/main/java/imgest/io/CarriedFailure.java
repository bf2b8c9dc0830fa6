package imgest.io;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Gets a failure through a platform, which passes on its text but cannot load its class. */
public final class CarriedFailure {
  private static final Pattern MARKED = Pattern.compile("(?s)imgest\\[(\\w+): (.*?)]imgest");

  private CarriedFailure() {}

  public static <T> T during(Supplier<T> work) {
    try {
      return work.get();
    } catch (ImgestException e) {
      throw new IllegalStateException("imgest[" + e.code() + ": " + e.getMessage() + "]imgest");
    }
  }

  /** Returns the failure that a task met, if the platform's message carries one. */
  public static Optional<ImgestException> in(String message) {
    return MARKED
        .matcher(message)
        .results()
        .findFirst()
        .map(
            found ->
                new ImgestException(
                    ErrorCode.valueOf(found.group(1)), "In a task: " + found.group(2)));
  }
}
