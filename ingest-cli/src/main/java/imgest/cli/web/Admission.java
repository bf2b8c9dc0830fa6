package imgest.cli.web;

import static java.util.Objects.requireNonNull;

import io.javalin.http.Context;
import io.javalin.http.Handler;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Receives requests' bodies, and bounds the requests in progress and the memory of those bodies.
 *
 * <p>A body counts only as far as it has arrived. At a limit, the oldest slow upload is dropped to
 * make room. If there is none, the request that needs the room is refused at once. So an upload may
 * be as slow as it likes while it is in nobody's way.
 */
final class Admission {
  static final int MAX_REQUESTS = 64;
  static final int MAX_BODY_BYTES = 32 << 20;

  private static final int BYTES_OF_ALL_BODIES = 8 * MAX_BODY_BYTES;
  private static final int CHUNK_BYTES = 16 << 10;
  private static final Duration SLOW_AFTER = Duration.ofSeconds(2);
  private static final String BODY = "imgest.body";

  /** The requests in progress, oldest first. */
  private final Set<Place> places = new LinkedHashSet<>();

  private long bytes;
  private boolean closing;

  /** What one request holds. The admission's lock guards its fields. */
  private static final class Place {
    final Thread thread = Thread.currentThread();
    final long since = System.nanoTime();
    int bytes;
    boolean receiving;

    boolean isSlow() {
      return receiving && System.nanoTime() - since > SLOW_AFTER.toNanos();
    }
  }

  Handler limited(Handler handler) {
    return request -> {
      long length = request.req().getContentLengthLong();
      if (length > MAX_BODY_BYTES) {
        throw tooLarge();
      }
      boolean hasBody = length > 0 || request.header("Transfer-Encoding") != null;
      Place place = enter(hasBody);
      try {
        request.attribute(BODY, hasBody ? receive(request, place) : new byte[0]);
        handler.handle(request);
      } finally {
        request.attribute(BODY, null);
        leave(place);
      }
    };
  }

  /** Returns the whole body of a request that a {@link #limited} handler is answering. */
  static byte[] body(Context request) {
    return requireNonNull(request.attribute(BODY));
  }

  private byte[] receive(Context request, Place place) {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    byte[] chunk = new byte[CHUNK_BYTES];
    try {
      InputStream in = request.req().getInputStream();
      for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
        charge(place, count);
        body.write(chunk, 0, count);
      }
    } catch (IOException e) {
      requireNotDropped(place);
      throw Refusal.invalid("The body did not arrive whole. Send it again.");
    }
    received(place);
    return body.toByteArray();
  }

  private synchronized Place enter(boolean hasBody) {
    Place place = new Place();
    if (closing || !makeRoom(place, () -> places.size() < MAX_REQUESTS)) {
      throw Refusal.busy("The server works on up to " + MAX_REQUESTS + " requests at once.");
    }
    place.receiving = hasBody;
    places.add(place);
    return place;
  }

  private synchronized void charge(Place place, int count) {
    requireNotDropped(place);
    if (place.bytes + count > MAX_BODY_BYTES) {
      throw tooLarge();
    }
    if (!makeRoom(place, () -> bytes + count <= BYTES_OF_ALL_BODIES)) {
      throw Refusal.busy("Too many uploads are in progress.");
    }
    place.bytes += count;
    bytes += count;
  }

  /** Drops other requests' slow uploads until there is room, and says whether there is. */
  private boolean makeRoom(Place needy, BooleanSupplier roomy) {
    while (!roomy.getAsBoolean()) {
      Optional<Place> slow =
          places.stream().filter(place -> !place.equals(needy) && place.isSlow()).findFirst();
      if (slow.isEmpty()) {
        return false;
      }
      leave(slow.get());
      // This ends its wait for the next bytes.
      slow.get().thread.interrupt();
    }
    return true;
  }

  /** From here on the request is never interrupted, which would close the store's files. */
  private synchronized void received(Place place) {
    requireNotDropped(place);
    place.receiving = false;
  }

  private synchronized void requireNotDropped(Place place) {
    if (!places.contains(place)) {
      throw new Refusal(
          408,
          "too_slow",
          "The upload was slow, and other requests needed its place. Send it again, or send a"
              + " smaller picture.");
    }
  }

  private synchronized void leave(Place place) {
    if (places.remove(place)) {
      bytes -= place.bytes;
      notifyAll();
    } else {
      // It was dropped before. With the interrupt still pending, its answer could not be written.
      Thread.interrupted();
    }
  }

  private static Refusal tooLarge() {
    return new Refusal(
        413,
        "too_large",
        "The upload is over the limit of %s MiB. Send a smaller picture."
            .formatted(MAX_BODY_BYTES >> 20));
  }

  synchronized int inProgress() {
    return places.size();
  }

  synchronized long bytesOfBodies() {
    return bytes;
  }

  /** Refuses new requests, and waits this long at most for the others. */
  synchronized void drain(Duration patience) throws InterruptedException {
    closing = true;
    long end = System.nanoTime() + patience.toNanos();
    while (!places.isEmpty() && end - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
    }
  }
}
