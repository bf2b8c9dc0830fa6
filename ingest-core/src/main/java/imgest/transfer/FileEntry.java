package imgest.transfer;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import java.nio.file.Path;
import java.util.Map;

/**
 * One row of a file, as it was read and before it is checked.
 *
 * @param number its place among the file's rows, from 1. In JSON Lines it is its line.
 * @param values by column, without nulls. A list of numbers is a {@code float[]}, a value that a
 *     column can hold has that column's class, and any other is {@link #UNREADABLE}.
 */
record FileEntry(Path file, long number, Map<String, Object> values) {
  static final Object UNREADABLE = new Object();

  ImgestException fault(String cause) {
    return ImgestException.invalid(
        "Cannot import row %s of %s: %s. Mend the file, and import it again.", number, file, cause);
  }

  static ImgestException unreadable(Path file, String cause) {
    return new ImgestException(
        ErrorCode.SOURCE_UNAVAILABLE,
        "Cannot read %s: %s. Check that it is whole, and in the format that its name says."
            .formatted(file, cause));
  }
}
