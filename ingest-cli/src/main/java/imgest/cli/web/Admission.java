package imgest.cli.web;

import io.javalin.http.Context;
import io.javalin.http.Handler;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Bounds the requests in progress and the memory of their bodies, by refusing at once. */
final class Admission {
  static final int MAX_REQUESTS = 64;
  static final int MAX_BODY_BYTES = 32 << 20;

  private static final int BYTES_OF_ALL_BODIES = 8 * MAX_BODY_BYTES;

  private final Semaphore requests = new Semaphore(MAX_REQUESTS);
  private final Semaphore bytes = new Semaphore(BYTES_OF_ALL_BODIES);
  private volatile boolean closing;

  Handler limited(Handler handler) {
    return request -> {
      int cost = cost(request);
      if (closing || !requests.tryAcquire()) {
        throw Refusal.busy("The server works on up to " + MAX_REQUESTS + " requests at once.");
      }
      boolean roomy = bytes.tryAcquire(cost);
      try {
        if (!roomy) {
          throw Refusal.busy("Too many uploads are in progress.");
        }
        handler.handle(request);
      } finally {
        bytes.release(roomy ? cost : 0);
        requests.release();
      }
    };
  }

  private static int cost(Context request) {
    long length = request.req().getContentLengthLong();
    if (length > MAX_BODY_BYTES) {
      throw tooLarge();
    }
    return request.header("Transfer-Encoding") != null ? MAX_BODY_BYTES : (int) Math.max(0, length);
  }

  static Refusal tooLarge() {
    return new Refusal(
        413,
        "too_large",
        "The upload is over the limit of %s MiB. Send a smaller picture."
            .formatted(MAX_BODY_BYTES >> 20));
  }

  int inProgress() {
    return MAX_REQUESTS - requests.availablePermits();
  }

  /** Refuses new requests, and waits this long at most for the others. */
  void drain(Duration patience) throws InterruptedException {
    closing = true;
    if (requests.tryAcquire(MAX_REQUESTS, patience.toMillis(), TimeUnit.MILLISECONDS)) {
      requests.release(MAX_REQUESTS);
    }
  }
}
