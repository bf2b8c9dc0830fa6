package imgest.media.picture;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import java.io.IOException;
import java.util.concurrent.Semaphore;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * The memory that decodes may hold at once, on the heap and off it. A decode waits its turn until
 * its estimate fits. Thread-safe.
 */
final class MemoryBudget {
  static final MemoryBudget SHARED = new MemoryBudget(Runtime.getRuntime().maxMemory());

  private static final int UNIT = 1 << 16;

  private final long capacity;
  private final long nativeLimit;
  private final Semaphore units;

  MemoryBudget(long maxHeap) {
    // The other half is for the files' bytes, the batches and the store.
    this.capacity = Math.min(maxHeap / 2, (long) Integer.MAX_VALUE * UNIT);
    // A progressive JPEG keeps all its coefficients off the heap, 600 MB for 200 megapixels. Such a
    // decode may go over the capacity, and then runs alone.
    this.nativeLimit = 3 * capacity;
    // Fair, or a stream of small pictures would starve a large one.
    this.units = new Semaphore((int) (capacity / UNIT), true);
  }

  Share share() {
    return new Share(false);
  }

  /**
   * Runs a decode, and once more with no other beside it if the heap runs out. The collector cannot
   * move the others' large arrays, so memory that is free may not be in one piece.
   */
  <T> T run(IOFunction<Share, T> decode) throws IOException {
    try (Share share = share()) {
      return decode.apply(share);
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      if (ExceptionUtils.indexOfType(e, OutOfMemoryError.class) < 0) {
        throw e;
      }
    }
    try (Share share = new Share(true)) {
      return decode.apply(share);
    }
  }

  static ImgestException exhausted(String need, @Nullable Throwable cause) {
    return new ImgestException(
        ErrorCode.IMAGE_TOO_LARGE,
        "decoding it needs %s than this process has; raise that with JAVA_OPTS=-Xmx<size>"
            .formatted(need),
        cause);
  }

  /** What one decode holds. Use it from one thread. */
  final class Share implements AutoCloseable {
    private final boolean alone;
    private int held;

    private Share(boolean alone) {
      this.alone = alone;
    }

    long heapLimit() {
      return capacity;
    }

    /** Replaces what was held: nobody waits while holding memory, so nobody deadlocks. */
    void take(long heapBytes, long nativeBytes) {
      close();
      long total = heapBytes + nativeBytes;
      if (heapBytes > capacity || nativeBytes > nativeLimit || heapBytes < 0 || nativeBytes < 0) {
        throw exhausted("about " + (total >>> 20) + " MB, more memory", null);
      }
      int wanted = (int) Math.min(capacity / UNIT, (alone ? capacity : total) / UNIT + 1);
      try {
        units.acquire(wanted);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new ImgestException(ErrorCode.INTERRUPTED, "interrupted while waiting for memory", e);
      }
      held = wanted;
    }

    @Override
    public void close() {
      units.release(held);
      held = 0;
    }
  }
}
