package imgest.source.web;

import static java.util.Objects.requireNonNullElse;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Limits the requests that each host gets, and remembers the hosts that are down. Thread-safe. */
final class Hosts {
  /** After so many URLs in a row have failed, a host's others fail without being tried. */
  private static final int FAILURES_OF_A_DEAD_HOST = 4;

  private static final Duration DEAD_FOR = Duration.ofSeconds(30);

  private final int connections;
  private final Map<String, Host> known = new HashMap<>();

  /** A host that is being asked, or has failed. Times are those of {@link System#nanoTime}. */
  private final class Host {
    final Semaphore free = new Semaphore(connections, true);
    int users;
    int failures;
    long failedAt;
    String reason = "";
    long quietUntil = System.nanoTime();
  }

  /** A request to a host. It is told how to keep every request away for a while. */
  interface Visit<T> {
    T run(Runnable awaitTurn, Consumer<Duration> pause);
  }

  Hosts(int connections) {
    this.connections = connections;
  }

  /** Runs a request, with its retries, once the host has room for it. */
  <T> T visit(String name, Visit<T> visit) {
    Host host = enter(name);
    try {
      host.free.acquire();
      try {
        requireAlive(host);
        return judged(host, visit);
      } finally {
        host.free.release();
      }
    } catch (InterruptedException e) {
      throw interrupted(e);
    } finally {
      leave(name, host);
    }
  }

  private <T> T judged(Host host, Visit<T> visit) {
    try {
      T result = visit.run(() -> awaitTurn(host), wait -> pause(host, wait));
      note(host, null);
      return result;
    } catch (ImgestException e) {
      note(host, e.code() == ErrorCode.HOST_UNAVAILABLE ? e.getMessage() : null);
      throw e;
    }
  }

  private synchronized Host enter(String name) {
    Host host = known.computeIfAbsent(name, unknown -> new Host());
    host.users++;
    return host;
  }

  private synchronized void leave(String name, Host host) {
    if (--host.users == 0 && host.failures == 0) {
      known.remove(name);
    }
  }

  private synchronized void requireAlive(Host host) {
    if (host.failures >= FAILURES_OF_A_DEAD_HOST
        && System.nanoTime() - host.failedAt < DEAD_FOR.toNanos()) {
      throw new ImgestException(ErrorCode.HOST_UNAVAILABLE, host.reason);
    }
  }

  private synchronized void note(Host host, @Nullable String failure) {
    host.failures = failure == null ? 0 : host.failures + 1;
    host.failedAt = System.nanoTime();
    host.reason = requireNonNullElse(failure, "");
  }

  private synchronized void pause(Host host, Duration wait) {
    if (wait.toNanos() > nanosToWait(host)) {
      host.quietUntil = System.nanoTime() + wait.toNanos();
    }
  }

  private synchronized long nanosToWait(Host host) {
    return host.quietUntil - System.nanoTime();
  }

  private void awaitTurn(Host host) {
    try {
      for (long left = nanosToWait(host); left > 0; left = nanosToWait(host)) {
        TimeUnit.NANOSECONDS.sleep(left);
      }
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  static ImgestException interrupted(Throwable cause) {
    Thread.currentThread().interrupt();
    return new ImgestException(ErrorCode.INTERRUPTED, "it was interrupted", cause);
  }
}
