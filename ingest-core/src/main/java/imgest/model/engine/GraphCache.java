package imgest.model.engine;

import static java.nio.charset.StandardCharsets.US_ASCII;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.settings.Message;
import imgest.api.settings.Setting;
import imgest.io.AtomicFiles;
import imgest.io.AtomicFiles.Option;
import imgest.io.Sha256;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/**
 * One checkpoint's compiled graphs on disk. A graph is two files, {@code NAME.onnx} and {@code
 * NAME.weights}, each with its checksum beside it. The checksum of the first is written last, so a
 * graph that has it is complete.
 */
public final class GraphCache {
  /** Rises whenever the same checkpoint would be recorded differently. */
  public static final int RECIPE = 1;

  private static final String GRAPH = ".onnx";
  private static final String WEIGHTS = ".weights";
  private static final String CHECKSUM = ".crc";
  private static final int READ_BYTES = 256 << 10;

  private static final Object COMPILING = new Object();

  private final Path folder;
  private final Listener listener;

  /** The identity covers everything in the checkpoint that shapes a graph. */
  public GraphCache(Path root, String identity, Listener listener) {
    this.folder =
        root.resolve("graphs").resolve(RECIPE + "-" + Sha256.hex(identity).substring(0, 32));
    this.listener = listener;
  }

  /** Returns the graph's file, which is intact. Its weights are yet to be checked. */
  Path find(String name, Consumer<Graph> recording) {
    Path graph = folder.resolve(name + GRAPH);
    if (!Files.exists(checksumFile(graph))) {
      return compile(name, recording, false);
    }
    return isIntact(graph) ? graph : replace(name, recording);
  }

  /** Reads all the weights, since damaged ones load as usual and give wrong vectors. */
  static boolean hasIntactWeights(Path graph, String name) {
    return isIntact(graph.resolveSibling(name + WEIGHTS));
  }

  private static boolean isIntact(Path file) {
    try {
      return Arrays.equals(Files.readAllBytes(checksumFile(file)), checksum(file));
    } catch (IOException missing) {
      // Compiling it again is the remedy here too.
      return false;
    }
  }

  private static Path checksumFile(Path file) {
    return file.resolveSibling(file.getFileName() + CHECKSUM);
  }

  private static byte[] checksum(Path file) throws IOException {
    CRC32C sum = new CRC32C();
    ByteBuffer buffer = ByteBuffer.allocateDirect(READ_BYTES);
    try (FileChannel in = FileChannel.open(file)) {
      while (in.read(buffer.clear()) >= 0) {
        sum.update(buffer.flip());
      }
    }
    return Long.toHexString(sum.getValue()).getBytes(US_ASCII);
  }

  /** Compiles a damaged graph again. */
  Path replace(String name, Consumer<Graph> recording) {
    listener.warning(
        "The compiled model %s is damaged, so it is compiled again. If this recurs, check the disk."
            .formatted(folder.resolve(name)));
    return compile(name, recording, true);
  }

  private Path compile(String name, Consumer<Graph> recording, boolean again) {
    try {
      return compileInto(folder, name, recording, again);
    } catch (IOException | UncheckedIOException e) {
      // Containers often have a read-only home.
      listener.warning(
          "Cannot keep the compiled model in %s: %s. It is compiled anew at each start; set XDG_CACHE_HOME to a writable folder."
              .formatted(folder, ImgestException.reason(e)));
      return compileForNow(name, recording);
    }
  }

  private static Path compileForNow(String name, Consumer<Graph> recording) {
    try {
      Path scratch = Files.createTempDirectory("imgest-graph-");
      Stream.of("", "lock", name + GRAPH, name + WEIGHTS)
          .flatMap(file -> Stream.of(file, file + CHECKSUM))
          .forEach(file -> scratch.resolve(file).toFile().deleteOnExit());
      return compileInto(scratch, name, recording, false);
    } catch (IOException | UncheckedIOException e) {
      throw new ImgestException(
          ErrorCode.STATE_UNAVAILABLE,
          Message.of(
              "Cannot write the compiled model: %s. Set XDG_CACHE_HOME to a folder with room, or"
                  + " use %s pytorch.",
              ImgestException.reason(e), Setting.ENGINE),
          e);
    }
  }

  private static Path compileInto(
      Path folder, String name, Consumer<Graph> recording, boolean again) throws IOException {
    Path graph = Files.createDirectories(folder).resolve(name + GRAPH);
    // A file lock keeps out other processes, but not other threads.
    synchronized (COMPILING) {
      try (FileChannel lock =
          FileChannel.open(
              folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        lock.lock();
        if (again || Files.notExists(checksumFile(graph))) {
          write(folder, name, recording);
        }
      }
    }
    return graph;
  }

  /** Files are replaced and never rewritten, since another process may have them mapped. */
  private static void write(Path folder, String name, Consumer<Graph> recording)
      throws IOException {
    AtomicFiles.deleteDraftsIn(folder);
    Path weights = folder.resolve(name + WEIGHTS);
    Path graph = folder.resolve(name + GRAPH);
    AtomicFiles.write(
        weights,
        out -> {
          Graph recorded = new Graph(name + WEIGHTS, out);
          recording.accept(recorded);
          AtomicFiles.write(graph, recorded.toBytes(), Option.SYNC);
        },
        Option.SYNC);
    AtomicFiles.write(checksumFile(weights), checksum(weights));
    AtomicFiles.write(checksumFile(graph), checksum(graph));
  }
}
