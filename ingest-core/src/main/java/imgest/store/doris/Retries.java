package imgest.store.doris;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import imgest.api.DorisOptions;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/**
 * The one retry policy: for {@link ErrorCode#STORE_UNAVAILABLE}, with capped backoff and jitter.
 */
final class Retries {
  private static final int MAX_DOUBLINGS = 6;

  private final DorisOptions options;
  private final Listener listener;

  Retries(DorisOptions options, Listener listener) {
    this.options = options;
    this.listener = listener;
  }

  <T> T run(Supplier<T> attempt) {
    return run(attempt, () -> 0);
  }

  /** Each head start doubles the next wait once more, for faults that take long to pass. */
  <T> T run(Supplier<T> attempt, IntSupplier headStart) {
    RetryPolicy<T> policy =
        RetryPolicy.<T>builder()
            .handleIf(
                error ->
                    error instanceof ImgestException e && e.code() == ErrorCode.STORE_UNAVAILABLE)
            .withMaxRetries(options.retries())
            .withDelayFn(
                context -> {
                  int doublings = context.getAttemptCount() - 1 + headStart.getAsInt();
                  return options
                      .retryDelay()
                      .multipliedBy(1L << Math.min(MAX_DOUBLINGS, doublings));
                })
            .withJitter(0.25)
            .onRetryScheduled(
                event ->
                    listener.warning(
                        "Retry %s of %s: %s"
                            .formatted(
                                event.getAttemptCount(),
                                options.retries(),
                                event.getLastException().getMessage())))
            .build();
    try {
      return Failsafe.with(policy).get(attempt::get);
    } catch (FailsafeException e) {
      throw interrupted(e);
    }
  }

  /** Waits as long as before a first retry. */
  void pause() {
    try {
      Thread.sleep(options.retryDelay().toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw interrupted(e);
    }
  }

  private static ImgestException interrupted(Exception cause) {
    return new ImgestException(
        ErrorCode.INTERRUPTED, "Interrupted while waiting for Doris.", cause);
  }
}
