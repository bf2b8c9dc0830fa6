package imgest.cli.console;

import java.time.Duration;
import java.util.OptionalInt;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Lets Ctrl-C or SIGTERM wait for a run to store what it has embedded. */
public final class StopSignal {
  private final CountDownLatch finished = new CountDownLatch(1);
  private volatile boolean raised;
  private volatile boolean worthWaiting;
  private volatile boolean normalEnd;
  private volatile int exitCode;

  public boolean isRaised() {
    return raised;
  }

  /** From now on there is work that exiting at once would lose. */
  public void arm() {
    worthWaiting = true;
  }

  /** For a service, which is meant to end by a signal. */
  public void awaitAsTheNormalEnd() {
    normalEnd = true;
    arm();
  }

  /** Returns the exit code that should replace the signal's own, also if the wait was in vain. */
  public OptionalInt ownExitCode() {
    return normalEnd ? OptionalInt.of(exitCode) : OptionalInt.empty();
  }

  public boolean isArmed() {
    return worthWaiting;
  }

  public void finished(int code) {
    exitCode = code;
    finished.countDown();
  }

  /** Returns false if there was work to wait for, and it did not end in time. */
  public boolean raiseAndWait(Duration patience) {
    raised = true;
    try {
      return !worthWaiting || finished.await(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }
}
