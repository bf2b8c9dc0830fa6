package imgest.cli.dataset;

import imgest.api.ImgestException;
import imgest.io.TextInput;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Collectors;

/** Reads the texts or the picture that {@code -} stands for from standard input. */
final class PipedQuery {
  static final String ARGUMENT = "-";

  private static final int MAX_TEXT_CHARACTERS = 10_000;
  private static final int MAX_TEXT_MIB = 16;
  private static final int MAX_PICTURE_MIB = 128;

  private PipedQuery() {}

  /** Returns all the lines as one text. */
  static String text(InputStream in) {
    String text = decoded(in).strip().lines().map(String::strip).collect(Collectors.joining(" "));
    requireShort("the text", text);
    return text;
  }

  /** Returns a text for each line. Skipping an empty one would put the vectors out of step. */
  static List<String> lines(InputStream in) {
    List<String> lines = decoded(in).stripTrailing().lines().map(String::strip).toList();
    for (int i = 0; i < lines.size(); i++) {
      if (lines.get(i).isEmpty()) {
        throw unusable("line " + (i + 1) + " is empty", "Give one text on each line");
      }
      requireShort("line " + (i + 1), lines.get(i));
    }
    return lines;
  }

  static byte[] picture(InputStream in) {
    byte[] bytes = read(in, MAX_PICTURE_MIB, "Save the picture as a file, and name that");
    if (bytes.length == 0) {
      throw unusable("it is empty", "Pipe a picture in, or name a file");
    }
    return bytes;
  }

  private static String decoded(InputStream in) {
    String text =
        TextInput.decode(read(in, MAX_TEXT_MIB, "Send less at a time"))
            .orElseThrow(PipedQuery::notText);
    if (text.indexOf('\0') >= 0) {
      throw notText();
    }
    if (text.isBlank()) {
      throw unusable("it is empty", "Pipe some words in, or give them as an argument");
    }
    return text;
  }

  private static byte[] read(InputStream in, int mostMib, String remedy) {
    try {
      byte[] bytes = in.readNBytes((mostMib << 20) + 1);
      if (bytes.length > mostMib << 20) {
        throw unusable("it is over the limit of " + mostMib + " MiB", remedy);
      }
      return bytes;
    } catch (IOException e) {
      throw unusable(ImgestException.reason(e), "Check what is piped in");
    }
  }

  private static void requireShort(String what, String text) {
    if (text.length() > MAX_TEXT_CHARACTERS) {
      throw unusable(
          what + " has more than " + MAX_TEXT_CHARACTERS + " characters", "Give a shorter text");
    }
  }

  private static ImgestException notText() {
    return unusable("it is not UTF-8 text", "Convert it, or for a picture use --image -");
  }

  private static ImgestException unusable(String cause, String remedy) {
    return ImgestException.invalid("Cannot use standard input: %s. %s.".formatted(cause, remedy));
  }
}
