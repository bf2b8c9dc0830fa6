package imgest.source.table;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.settings.Setting;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.Map;

/**
 * One row of a file, as it was read and before it is checked.
 *
 * @param number its place among the file's rows, from 1. In a text file it may be its line.
 * @param values by column, without nulls. A value that a column can hold has that column's class. A
 *     list of numbers is a {@code float[]}, bytes are a {@code byte[]}, a JSON object is a {@code
 *     Map}, and any other is {@link #UNREADABLE}.
 */
public record FileEntry(String file, long number, Map<String, Object> values) {
  static final Object UNREADABLE = new Object();

  /** Says whether a column can hold a value. */
  public static boolean isScalar(Object value) {
    return value instanceof Comparable;
  }

  public ImgestException fault(String cause) {
    return ImgestException.invalid(
        "Cannot import row %s of %s: %s. Mend the file, and import it again.", number, file, cause);
  }

  public static ImgestException unreadable(Object file, String cause) {
    return new ImgestException(
        ErrorCode.SOURCE_UNAVAILABLE,
        "Cannot read %s: %s. Check that it is whole, and in the format that its name says."
            .formatted(file, cause));
  }

  /** Explains an error in reading a text file. */
  static ImgestException unreadable(String file, IOException error) {
    return ImgestException.rootOf(error) instanceof CharacterCodingException
        ? ImgestException.invalid(
            "Cannot read %s: it is not text in the expected encoding. Save it as UTF-8, or name its"
                + " encoding with %s, such as GBK.",
            file, Setting.ENCODING)
        : unreadable(file, ImgestException.reason(error));
  }
}
