package imgest.embed;

import imgest.api.Cursor;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.media.Framing;
import imgest.media.Media;
import imgest.media.Part;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Decodes a file in a process of its own, to see whether the decoder survives it. */
record DecodeTrial(List<String> command) {
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  /** What Java exits with when it cannot start. That says nothing about the file. */
  private static final int NOT_STARTED = 1;

  static DecodeTrial inAnotherJvm() {
    return new DecodeTrial(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx" + Runtime.getRuntime().maxMemory(),
            "-Djava.awt.headless=true",
            "-XX:+SuppressFatalErrorMessage",
            "-XX:-CreateCoredumpOnCrash",
            "-cp",
            classPath(),
            Child.class.getName()));
  }

  /** On Spark or Flink, imgest's jars are in a class loader of their own. */
  private static String classPath() {
    return DecodeTrial.class.getClassLoader() instanceof URLClassLoader own
        ? Stream.of(FileUtils.toFiles(own.getURLs()))
            .map(File::getPath)
            .collect(Collectors.joining(File.pathSeparator))
        : System.getProperty("java.class.path");
  }

  void requireSurvival(Content content, int size, long maxPixels) throws IOException {
    List<String> words =
        Stream.concat(
                command.stream(),
                Stream.of(
                    "" + size,
                    "" + maxPixels,
                    content.item.key().replaceFirst("(?s).*?(\\.\\w+)?$", "$1")))
            .toList();
    Process child =
        new ProcessBuilder(words)
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.DISCARD)
            .start();
    try {
      send(content.bytes, child);
      if (!child.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
        throw new ImgestException(ErrorCode.BAD_IMAGE, "it makes the decoder hang");
      }
      // Ctrl-C and SIGTERM reach the child too, and are not the file's doing.
      if (!Set.of(0, NOT_STARTED, 130, 143).contains(child.exitValue())) {
        throw new ImgestException(ErrorCode.BAD_IMAGE, "it crashes the decoder");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ImgestException(ErrorCode.INTERRUPTED, "the run was stopped", e);
    } finally {
      child.destroyForcibly();
    }
  }

  private static void send(byte[] file, Process child) {
    try (OutputStream in = child.getOutputStream()) {
      in.write(file);
    } catch (IOException e) {
      // It has died already, which its exit code tells.
    }
  }

  /**
   * Decodes standard input to a square of the given size, within the given pixel limit, as the
   * given extension says.
   */
  static final class Child {
    private Child() {}

    public static void main(String[] arguments) throws IOException {
      Framing.Span side = Framing.Span.whole(Integer.parseInt(arguments[0]));
      Framing square = new Framing(side, side, Framing.Filter.BILINEAR);
      try (Cursor<Part> parts =
          Media.of(arguments[2])
              .parts(
                  System.in.readAllBytes(),
                  (width, height) -> square,
                  Long.parseLong(arguments[1]))) {
        parts.forEach(part -> {});
      } catch (ImgestException e) {
        // An orderly refusal is survival, and the run will meet it by itself.
      }
    }
  }
}
