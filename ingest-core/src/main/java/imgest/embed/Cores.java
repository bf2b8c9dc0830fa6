package imgest.embed;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** The cores that runs compute on, where a query has the right of way. Thread-safe. */
public final class Cores {
  /** Under endless queries a run still advances. */
  private static final Duration PATIENCE = Duration.ofMillis(500);

  private final int count;
  private int queries;

  public Cores(int count) {
    this.count = count;
  }

  public int count() {
    return count;
  }

  /** Does work that somebody is waiting for. */
  public <T> T urgently(Supplier<T> query) {
    addQueries(1);
    try {
      return query.get();
    } finally {
      addQueries(-1);
    }
  }

  private synchronized void addQueries(int change) {
    queries += change;
    notifyAll();
  }

  synchronized void giveWay() throws InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (queries > 0 && deadline - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
  }
}
