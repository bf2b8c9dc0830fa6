package imgest.store.doris;

import imgest.api.DorisOptions;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.io.TextInput;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;

/** A Doris password. It prints as stars, and takes itself out of what a server says. */
public final class Password {
  public static final String VARIABLE = "DORIS_PASSWORD";
  private static final Pattern USER_INFO = Pattern.compile("://\\S*@");

  private final String value;

  public Password(String value) {
    this.value = value;
  }

  /** Returns the one in the options' file, else in {@code DORIS_PASSWORD}, else an empty one. */
  public static Password of(DorisOptions options, Map<String, String> environment) {
    Path file = options.passwordFile();
    return file == null ? new Password(environment.getOrDefault(VARIABLE, "")) : read(file);
  }

  public static Password read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return new Password(TextInput.firstLine(in));
    } catch (IOException e) {
      throw new ImgestException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot read the password file %s: %s. Name a file that holds the password on one line."
              .formatted(file, ImgestException.reason(e)));
    }
  }

  /** Returns a sentence, after a space, on a flaw that is hard to see. */
  String hint() {
    if (value.isEmpty()) {
      return " The password sent was empty.";
    }
    return value.equals(value.strip()) ? "" : " The password sent starts or ends with a space.";
  }

  String reveal() {
    return value;
  }

  /** The FE's redirect holds the password, and proxies and error pages repeat such URLs. */
  public String scrub(String text) {
    String bare = value.isEmpty() ? text : text.replace(value, toString());
    return USER_INFO.matcher(bare).replaceAll("://");
  }

  @Override
  public String toString() {
    return "***";
  }
}
