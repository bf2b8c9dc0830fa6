package imgest.cli.console;

import static imgest.io.Jackson.JSON;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import imgest.api.ImgestException;
import imgest.io.TextInput;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.time.OffsetDateTime;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The standard streams, in UTF-8. Thread-safe. */
public final class Console {
  /**
   * Matches the characters that steer a terminal, reorder text or are invisible. The tab is left
   * out, and so are the two joiners and the tags, which ordinary words and emoji need.
   */
  private static final Pattern HIDDEN =
      Pattern.compile(
          "[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}&&[^\\t\\x{200c}\\x{200d}\\x{e0020}-\\x{e007f}]]");

  private final InputStream in;
  private final OutputStream out;
  private final PrintStream err;
  private final ProgressDisplay progress;
  private volatile boolean quiet;

  /** Standard output can take no more. */
  public static final class OutputClosed extends RuntimeException {
    private static final long serialVersionUID = 1L;

    OutputClosed(IOException cause) {
      super(cause.getMessage(), cause);
    }

    public boolean isBrokenPipe() {
      return String.valueOf(getMessage()).toLowerCase(Locale.ROOT).contains("pipe");
    }
  }

  public Console(InputStream in, OutputStream out, OutputStream err, boolean errIsTerminal) {
    this.in = in;
    this.out = new java.io.BufferedOutputStream(out);
    this.err = new PrintStream(err, true, UTF_8);
    this.progress =
        errIsTerminal
            ? new BarDisplay(this.err)
            : new LineDisplay(this.err, System::nanoTime, OffsetDateTime::now);
  }

  public static Console silent() {
    return new Console(
        InputStream.nullInputStream(),
        OutputStream.nullOutputStream(),
        OutputStream.nullOutputStream(),
        false);
  }

  /** Prints a line of a result. Hidden characters, which a file name may hold, are spelt out. */
  public void line(String text) {
    write(printable(text));
  }

  /** Prints a JSON line, with the type first. */
  public void json(String type, Map<String, ?> fields) {
    Map<String, Object> object = new LinkedHashMap<>(Map.of("type", type));
    object.putAll(fields);
    try {
      write(replaceHidden(JSON.writeValueAsString(object), Console::unicodeEscapes));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void write(String line) {
    raw(line.getBytes(UTF_8), '\n');
  }

  public synchronized void raw(byte[] bytes, char end) {
    try {
      out.write(bytes);
      out.write(end);
    } catch (IOException e) {
      throw new OutputClosed(e);
    }
  }

  public synchronized void flush() {
    try {
      out.flush();
    } catch (IOException e) {
      throw new OutputClosed(e);
    }
  }

  /** Prints a line for people, to standard error. */
  public synchronized void note(String text) {
    progress.makeRoom();
    err.println(printable(text));
  }

  /** Leaves out progress and notices, or shows them again. */
  public void setQuiet(boolean quiet) {
    this.quiet = quiet;
  }

  /** Prints a note that calls for no action. */
  public void notice(String text) {
    if (!quiet) {
      note(text);
    }
  }

  public synchronized void progress(ProgressDisplay.Task task, long done, long total) {
    if (!quiet) {
      progress.show(
          new ProgressDisplay.Task(printable(task.name()), task.unit(), task.unitSize()),
          done,
          total);
    }
  }

  public synchronized void endProgress() {
    progress.end();
  }

  /** On a terminal, what is typed does not show. */
  @SuppressWarnings("SystemConsoleNull") // It is null on Java 17.
  public String readPassword() {
    java.io.Console terminal = System.console();
    if (terminal != null) {
      return new String(requireNonNullElse(terminal.readPassword("Password: "), new char[0]));
    }
    try {
      return TextInput.firstLine(in);
    } catch (IOException e) {
      throw ImgestException.invalid(
          "Cannot read the password from standard input: %s. Send it as one line of UTF-8."
              .formatted(ImgestException.reason(e)));
    }
  }

  public InputStream input() {
    return in;
  }

  public PrintWriter helpWriter() {
    return new PrintWriter(out, true, UTF_8);
  }

  public PrintWriter errorWriter() {
    return new PrintWriter(err, true, UTF_8);
  }

  public void close() {
    endProgress();
    flush();
  }

  public static String printable(String text) {
    return replaceHidden(
        text,
        found -> {
          if (found.equals("\n")) {
            return "\\n";
          }
          int first = found.charAt(0);
          return Character.isISOControl(first) ? "\\x%02x".formatted(first) : unicodeEscapes(found);
        });
  }

  private static String replaceHidden(String text, UnaryOperator<String> spelling) {
    return HIDDEN
        .matcher(text)
        .replaceAll(found -> Matcher.quoteReplacement(spelling.apply(found.group())));
  }

  /** A reader of JSON turns these back into the same characters. */
  private static String unicodeEscapes(String text) {
    return text.chars().mapToObj("\\u%04x"::formatted).collect(Collectors.joining());
  }
}
