package imgest.embed;

import imgest.api.Cursor;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.RunOptions;
import imgest.api.settings.Setting;
import imgest.api.settings.Settings;
import imgest.media.Blob;
import imgest.media.Decoding;
import imgest.media.Framing;
import imgest.media.Media;
import imgest.media.Part;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * Decodes a file in a process of its own, to see whether the decoder survives it. That process asks
 * this one for the ranges that it needs, so a video is never copied.
 */
record DecodeTrial(List<String> command) {
  /** How long the other process may work without asking for anything. */
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  /** What Java exits with when it cannot start. That says nothing about the file. */
  private static final int NOT_STARTED = 1;

  static DecodeTrial inAnotherJvm() {
    return new DecodeTrial(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx" + Runtime.getRuntime().maxMemory(),
            "-Djava.awt.headless=true",
            "-Xlog:disable",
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

  /**
   * What the other process is to decode.
   *
   * @param name chooses the medium, and is empty for a picture
   * @param side of the square that each part is framed to
   */
  private record Order(String name, long size, int side, Settings settings)
      implements Serializable {}

  void requireSurvival(Content content, Decoding decoding) throws IOException {
    Order order =
        new Order(
            content.medium.equals(Media.PICTURE) ? "" : content.item.key(),
            content.data.size(),
            decoding.framing(1, 1).x().kept(),
            decoding.options().settings());
    Process child = new ProcessBuilder(command).redirectError(Redirect.DISCARD).start();
    AtomicBoolean active = new AtomicBoolean();
    FutureTask<Boolean> serving =
        new FutureTask<>(() -> serve(child, order, content.data, active), true);
    Thread server = new Thread(serving, "imgest-trial");
    server.setDaemon(true);
    server.start();
    try {
      while (!child.waitFor(
          Math.max(PATIENCE.toSeconds(), 2 * decoding.get(Setting.DOCUMENT_TIMEOUT).toSeconds()),
          TimeUnit.SECONDS)) {
        if (!active.getAndSet(false)) {
          throw new ImgestException(ErrorCode.BAD_IMAGE, "it makes the decoder hang");
        }
      }
      serving.get();
      // Ctrl-C and SIGTERM reach the child too, and are not the file's doing.
      if (!Set.of(0, NOT_STARTED, 130, 143).contains(child.exitValue())) {
        throw new ImgestException(ErrorCode.BAD_IMAGE, "it crashes the decoder");
      }
    } catch (ExecutionException e) {
      throw ExceptionUtils.asRuntimeException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ImgestException(ErrorCode.INTERRUPTED, "the run was stopped", e);
    } finally {
      child.destroyForcibly();
    }
  }

  /** Sends the order, and then each range that is asked for. */
  private static void serve(Process child, Order order, Blob content, AtomicBoolean active) {
    try (DataOutputStream answers = new DataOutputStream(child.getOutputStream());
        DataInputStream requests = new DataInputStream(child.getInputStream())) {
      for (byte[] next = SerializationUtils.serialize(order);
          ;
          next = content.range(requests.readLong(), requests.readInt())) {
        active.set(true);
        answers.writeInt(next.length);
        answers.write(next);
        answers.flush();
      }
    } catch (IOException e) {
      // It has ended, and its exit code tells how.
    }
  }

  /** Carries out the order on its standard input. */
  static final class Child {
    private static final DataInputStream ANSWERS = new DataInputStream(System.in);
    private static final DataOutputStream REQUESTS = new DataOutputStream(System.out);

    private Child() {}

    public static void main(String[] arguments) throws IOException {
      System.setOut(System.err);
      Order order = SerializationUtils.deserialize(answer());
      Framing.Span side = Framing.Span.whole(order.side());
      Framing square = new Framing(side, side, Framing.Filter.BILINEAR);
      Decoding decoding = new Decoding((width, height) -> square, new RunOptions(order.settings()));
      try (Cursor<Part> parts =
          Media.withParts(order.name())
              .orElse(Media.PICTURE)
              .parts(Blob.of(order.size(), Child::range), decoding)) {
        // Asking for nothing shows that it is still at work.
        parts.forEach(part -> range(0, 0));
      } catch (ImgestException e) {
        // An orderly refusal is survival, and the run will meet it by itself.
      }
    }

    private static byte[] range(long start, int length) {
      try {
        REQUESTS.writeLong(start);
        REQUESTS.writeInt(length);
        REQUESTS.flush();
        return answer();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private static byte[] answer() throws IOException {
      byte[] bytes = new byte[ANSWERS.readInt()];
      ANSWERS.readFully(bytes);
      return bytes;
    }
  }
}
