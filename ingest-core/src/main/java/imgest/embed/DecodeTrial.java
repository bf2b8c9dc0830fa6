package imgest.embed;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.media.Framing;
import imgest.media.picture.ImageDecoder;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Decodes a file in a process of its own, to see whether the decoder survives it. */
public record DecodeTrial(List<String> command) {
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  /** What Java exits with when it cannot start. That says nothing about the file. */
  private static final int NOT_STARTED = 1;

  public static DecodeTrial inAnotherJvm() {
    return new DecodeTrial(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx" + Runtime.getRuntime().maxMemory(),
            "-Djava.awt.headless=true",
            "-XX:+SuppressFatalErrorMessage",
            "-XX:-CreateCoredumpOnCrash",
            "-cp",
            System.getProperty("java.class.path"),
            Child.class.getName()));
  }

  void requireSurvival(byte[] file, int size, long maxPixels) throws IOException {
    List<String> words =
        Stream.concat(command.stream(), Stream.of("" + size, "" + maxPixels)).toList();
    Process child =
        new ProcessBuilder(words)
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.DISCARD)
            .start();
    try {
      send(file, child);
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

  /** Decodes standard input to a square of the given size, within the given pixel limit. */
  static final class Child {
    private Child() {}

    public static void main(String[] arguments) throws IOException {
      Framing.Span side = Framing.Span.whole(Integer.parseInt(arguments[0]));
      try {
        ImageDecoder.decode(
            System.in.readAllBytes(),
            (width, height) -> new Framing(side, side, Framing.Filter.BILINEAR),
            Long.parseLong(arguments[1]));
      } catch (ImgestException e) {
        // An orderly refusal is survival, and the run will meet it by itself.
      }
    }
  }
}
