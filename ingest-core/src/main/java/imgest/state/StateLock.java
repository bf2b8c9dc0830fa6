package imgest.state;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Keeps a second run off a folder of state. The system drops the lock if the process dies. */
final class StateLock implements Closeable {
  /** A process loses its lock on a file when it closes any channel to it, even a second one. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final FileChannel channel;

  private StateLock(Path file, FileChannel channel) {
    this.file = file;
    this.channel = channel;
  }

  static StateLock acquire(Path folder, String store) {
    try {
      Path file = Files.createDirectories(folder).toRealPath().resolve("lock");
      StateLock lock = HELD.add(file) ? tryLock(file) : null;
      if (lock == null) {
        throw new ImgestException(
            ErrorCode.STORE_BUSY,
            "Cannot write to %s: another run is writing to it. Wait for that run, or stop it if it is a worker; searches work meanwhile."
                .formatted(store));
      }
      return lock;
    } catch (IOException e) {
      throw StateFolder.unusable(folder, e);
    }
  }

  static boolean isHeld(Path folder) throws IOException {
    Path file = folder.toRealPath().resolve("lock");
    try (StateLock lock = HELD.add(file) ? tryLock(file) : null) {
      return lock == null;
    }
  }

  private static @Nullable StateLock tryLock(Path file) throws IOException {
    FileChannel channel = null;
    boolean locked = false;
    try {
      channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      locked = channel.tryLock() != null;
      return locked ? new StateLock(file, channel) : null;
    } finally {
      if (!locked) {
        release(file, channel);
      }
    }
  }

  private static void release(Path file, @Nullable FileChannel channel) throws IOException {
    try {
      if (channel != null) {
        channel.close();
      }
    } finally {
      HELD.remove(file);
    }
  }

  @Override
  public void close() throws IOException {
    release(file, channel);
  }
}
