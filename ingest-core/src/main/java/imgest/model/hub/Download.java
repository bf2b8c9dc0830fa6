package imgest.model.hub;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import imgest.api.Listener;
import imgest.api.settings.Message;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Brings one file into the cache: lock, resume, check, publish. */
final class Download {
  private static final int CHUNK_BYTES = 1 << 16;
  private static final long BYTES_PER_REPORT = 1 << 20;
  private static final Message CHECK_THE_SOURCE =
      Message.of("Nothing was kept. Run again, %s", Failures.OTHER_SOURCES);

  private final HubClient client;
  private final Listener listener;
  private final RepositoryCache cache;
  private final RemoteFile file;
  private final String etag;
  private final long size;
  private final @Nullable String pin;
  private final Path partial;
  private long received;
  private long reported;

  Download(
      ModelHub hub,
      RepositoryCache cache,
      RemoteFile file,
      RemoteFile.Present metadata,
      @Nullable String pin) {
    this.client = hub.client();
    this.listener = hub.listener();
    this.cache = cache;
    this.file = file;
    this.etag = metadata.etag();
    this.size = metadata.size();
    this.pin = pin;
    this.partial = cache.blob(etag + ".incomplete");
  }

  /** Throws {@link IOException} only for trouble with the cache. */
  void run() throws IOException {
    if (pin != null && Checksums.isSha256(etag) && !pin.equals(etag)) {
      throw Failures.notThePinnedFile(file.action(), etag, pin, CHECK_THE_SOURCE);
    }
    try {
      BlobLock.holding(
          cache.lockFile(etag),
          () -> listener.notice("Waiting for another process to " + file.action()),
          this::completeCache);
    } catch (InterruptedException e) {
      throw Failures.interrupted(file.action());
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }

  private void completeCache() throws IOException {
    if (Files.isRegularFile(cache.file(file.revision(), file.name()))) {
      return;
    }
    if (!Files.isRegularFile(cache.blob(etag))) {
      Files.createDirectories(partial.getParent());
      boolean resumes = Files.exists(partial);
      // If a resumed download is damaged, the part from the earlier run is the likely culprit.
      if (!receiveIntact() && !(resumes && receiveIntact())) {
        throw Failures.cannot(
            file.action(), "the bytes received do not match its checksum", CHECK_THE_SOURCE);
      }
      checkPin();
      Files.move(partial, cache.blob(etag), StandardCopyOption.ATOMIC_MOVE);
      listener.downloading(file.name(), received, received);
    }
    cache.link(etag, file.revision(), file.name());
  }

  private boolean receiveIntact() throws IOException {
    try (FileChannel out = FileChannel.open(partial, CREATE, WRITE)) {
      received = out.size();
      requireSpace();
      boolean ended = size >= 0 && received >= size;
      while (!ended) {
        // A new retry budget for each advance: a flaky line still finishes a large file.
        long furthest = received;
        ended = client.retrying(file, () -> advancePast(furthest, out));
      }
      out.force(false);
    }
    // Read back from disk, so that the check also covers what other writers left there.
    boolean intact = (size < 0 || received == size) && Checksums.matchesEtag(partial, etag);
    if (!intact) {
      Files.delete(partial);
    }
    return intact;
  }

  /**
   * Returns whether the content has ended. A broken connection counts only if it got no further.
   */
  private boolean advancePast(long furthest, FileChannel out) throws IOException {
    try (Response response = client.open(file, received)) {
      if (response.code() == 416) {
        return true;
      }
      if (response.code() != 206) {
        received = 0;
      }
      copy(response.body().byteStream(), out);
      if (received < size) {
        throw new EOFException("the connection closed early");
      }
      return true;
    } catch (IOException e) {
      if (received > furthest) {
        return false;
      }
      throw e;
    }
  }

  private void copy(InputStream in, FileChannel out) throws IOException {
    byte[] chunk = new byte[CHUNK_BYTES];
    int count;
    // A server that sends more than it announced must not fill the disk.
    while ((size < 0 || received <= size) && (count = in.read(chunk)) >= 0) {
      append(ByteBuffer.wrap(chunk, 0, count), out);
      if (received < size && (reported == 0 || Math.abs(received - reported) >= BYTES_PER_REPORT)) {
        reported = received;
        listener.downloading(file.name(), received, size);
      }
    }
  }

  private void append(ByteBuffer bytes, FileChannel out) {
    try {
      if (received == 0) {
        out.truncate(0);
      }
      while (bytes.hasRemaining()) {
        received += out.write(bytes, received);
      }
    } catch (IOException e) {
      // Unchecked, so that a full disk is not retried as if it were the network.
      throw new UncheckedIOException(e);
    }
  }

  private void requireSpace() {
    File disk = partial.toFile();
    long needed = size - received;
    // Some network file systems report no capacity at all.
    if (disk.getTotalSpace() > 0 && disk.getUsableSpace() < needed) {
      throw Failures.cannot(
          file.action(),
          "it needs %d MB more, but the disk of %s has %d MB free"
              .formatted(needed / 1_000_000 + 1, cache.folder(), disk.getUsableSpace() / 1_000_000),
          "Free some space, or set HF_HOME to a folder on a larger disk");
    }
  }

  private void checkPin() throws IOException {
    if (pin == null || pin.equals(etag)) {
      return;
    }
    String actual = Checksums.sha256(partial);
    if (!actual.equals(pin)) {
      Files.delete(partial);
      throw Failures.notThePinnedFile(file.action(), actual, pin, CHECK_THE_SOURCE);
    }
  }
}
