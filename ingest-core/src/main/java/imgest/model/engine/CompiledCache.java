package imgest.model.engine;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNullElse;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.settings.Message;
import imgest.api.settings.Setting;
import imgest.io.AtomicFiles;
import imgest.io.AtomicFiles.Option;
import imgest.io.Sha256;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.commons.io.function.IORunnable;
import org.jspecify.annotations.Nullable;

/**
 * One checkpoint's compiled towers on disk. A tower is two files, its weights and an index to them,
 * such as an ONNX graph. Each has its checksum beside it. That of the index is written last, so a
 * tower that has it is complete.
 */
public final class CompiledCache {
  /** Rises whenever the same checkpoint would be compiled, or checked, differently. */
  public static final int RECIPE = 6;

  static final String WEIGHTS = ".weights";

  private static final String CHECKSUM = ".crc";
  private static final String LOCK = "lock";
  private static final int READ_BYTES = 256 << 10;
  private static final int LARGE_TOWER_BYTES = 8 << 20;
  private static final Object COMPILING = new Object();

  private final Path folder;
  private final Listener listener;

  /** Writes a tower's weights, and returns their index. */
  public interface Compiler {
    byte[] compile(OutputStream weights) throws IOException;
  }

  /** Loads a compiled tower. Its weights may be damaged, so it must not run them yet. */
  public interface Opener {
    Runner open(Path index, Path weights) throws IOException;
  }

  /** The two files of a tower. */
  private record Entry(Path index, Path weights) {
    Entry in(Path folder) {
      return new Entry(folder.resolve(index.getFileName()), folder.resolve(weights.getFileName()));
    }
  }

  /** The identity covers everything in the checkpoint that shapes a tower. */
  public CompiledCache(Path root, String identity, Listener listener) {
    this.folder =
        root.resolve("graphs").resolve(RECIPE + "-" + Sha256.hex(identity).substring(0, 32));
    this.listener = listener;
  }

  /** Loads the tower of this name, compiling it first if it is missing or damaged. */
  public Runner load(String name, String indexSuffix, Compiler compiler, Opener opener) {
    Entry kept = new Entry(folder.resolve(name + indexSuffix), folder.resolve(name + WEIGHTS));
    Entry found = Files.exists(checksumFile(kept.index())) ? kept : compile(kept, compiler, false);
    try {
      Runner runner = isIntact(found.index()) ? openIfIntact(found, opener) : null;
      if (runner != null) {
        return runner;
      }
      listener.warning(
          "The compiled model %s is damaged, so it is compiled again. If this recurs, check the disk."
              .formatted(folder.resolve(name)));
      Entry replaced = compile(kept, compiler, true);
      return opener.open(replaced.index(), replaced.weights());
    } catch (IOException e) {
      throw new ImgestException(
          ErrorCode.MODEL_UNSUPPORTED,
          Message.of(
              "Cannot load the compiled model: %s. Use %s pytorch.",
              ImgestException.reason(requireNonNullElse(e.getCause(), e)), Setting.ENGINE),
          e);
    }
  }

  /**
   * Returns null if the weights are damaged. All of them are read for that, since damaged ones load
   * as usual and give wrong vectors. Another thread does it meanwhile, so a search need not wait.
   */
  private static @Nullable Runner openIfIntact(Entry entry, Opener opener) throws IOException {
    CompletableFuture<Boolean> intact =
        CompletableFuture.supplyAsync(
            () -> isIntact(entry.weights()), check -> new Thread(check, "imgest-check").start());
    try {
      Runner runner = opener.open(entry.index(), entry.weights());
      if (intact.join()) {
        return runner;
      }
      runner.close();
    } catch (IOException e) {
      if (intact.join()) {
        throw e;
      }
    }
    return null;
  }

  /** Returns the note of this name, finding it out and keeping it first if there is none. */
  public String remembered(String name, Supplier<String> finder) {
    Path note = folder.resolve(name);
    if (isIntact(note)) {
      try {
        return Files.readString(note);
      } catch (IOException e) {
        // It is found out again.
      }
    }
    String found = finder.get();
    try {
      // Under the lock, a compilation cannot take the note's draft for a leftover.
      locked(
          folder,
          () -> {
            AtomicFiles.write(note, found.getBytes(US_ASCII));
            AtomicFiles.write(checksumFile(note), checksum(note));
          });
    } catch (IOException e) {
      // Compiling has warned that the folder cannot be written.
    }
    return found;
  }

  private static boolean isIntact(Path file) {
    try {
      return Arrays.equals(Files.readAllBytes(checksumFile(file)), checksum(file));
    } catch (IOException missing) {
      // Making it again is the remedy here too.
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

  /** Returns where the tower is: in the cache, or in a temporary folder if that is read-only. */
  private Entry compile(Entry entry, Compiler compiler, boolean again) {
    try {
      locked(
          folder,
          () -> {
            if (again || Files.notExists(checksumFile(entry.index()))) {
              AtomicFiles.deleteDraftsIn(folder);
              write(entry, compiler);
            }
          });
      return entry;
    } catch (IOException | UncheckedIOException e) {
      // Containers often have a read-only home.
      listener.warning(
          "Cannot keep the compiled model in %s: %s. It is compiled anew at each start; set XDG_CACHE_HOME to a writable folder."
              .formatted(folder, ImgestException.reason(e)));
      return compileForNow(entry, compiler);
    }
  }

  private static Entry compileForNow(Entry named, Compiler compiler) {
    try {
      Path scratch = Files.createTempDirectory("imgest-graph-");
      scratch.toFile().deleteOnExit();
      Entry entry = named.in(scratch);
      Stream.of(entry.index(), entry.weights())
          .flatMap(file -> Stream.of(file, checksumFile(file)))
          .forEach(file -> file.toFile().deleteOnExit());
      write(entry, compiler);
      return entry;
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

  private static void locked(Path folder, IORunnable work) throws IOException {
    Path lockFile = Files.createDirectories(folder).resolve(LOCK);
    // A file lock keeps out other processes, but not other threads.
    synchronized (COMPILING) {
      try (FileChannel lock =
          FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
        lock.lock();
        work.run();
      }
    }
  }

  /** Files are replaced and never rewritten, since another process may have them mapped. */
  private static void write(Entry entry, Compiler compiler) throws IOException {
    AtomicFiles.write(
        entry.weights(),
        out -> AtomicFiles.write(entry.index(), compiler.compile(out), Option.SYNC),
        Option.SYNC);
    // Frees the hundreds of megabytes by which compiling a large tower has grown the heap, and
    // which a run would otherwise keep. A small tower is not worth pausing the whole JVM for.
    if (Files.size(entry.weights()) >= LARGE_TOWER_BYTES) {
      System.gc();
    }
    AtomicFiles.write(checksumFile(entry.weights()), checksum(entry.weights()));
    AtomicFiles.write(checksumFile(entry.index()), checksum(entry.index()));
  }
}
