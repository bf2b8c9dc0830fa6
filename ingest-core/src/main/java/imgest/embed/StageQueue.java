package imgest.embed;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** A bounded queue between two stages, which ends when its last producer has finished. */
final class StageQueue<T> {
  private final Deque<T> items = new ArrayDeque<>();
  private final int capacity;
  private final ToLongFunction<T> weight;
  private long filled;
  private int producers;

  StageQueue(int capacity) {
    this(capacity, item -> 1);
  }

  /** For items that take up different amounts of the capacity. */
  StageQueue(int capacity, ToLongFunction<T> weight) {
    this.capacity = capacity;
    this.weight = weight;
  }

  synchronized void addProducers(int count) {
    producers += count;
  }

  synchronized void put(T item) throws InterruptedException {
    while (filled >= capacity) {
      wait();
    }
    items.add(item);
    filled += weight.applyAsLong(item);
    notifyAll();
  }

  /** Puts items at the front, whatever the room. Once the queue has ended, it asks for none. */
  void jumpAhead(Supplier<List<T>> urgent) {
    synchronized (this) {
      if (hasEnded()) {
        return;
      }
      producers++;
    }
    try {
      List<T> found = urgent.get();
      synchronized (this) {
        found.forEach(items::addFirst);
        filled += found.stream().mapToLong(weight).sum();
      }
    } finally {
      producerFinished();
    }
  }

  synchronized void producerFinished() {
    producers--;
    notifyAll();
  }

  /** Waits for an item, and takes what is there up to the limit. Returns none only at the end. */
  List<T> take(int limit) throws InterruptedException {
    return takeShare(limit, 1);
  }

  /** The same for one of several takers, which leaves the others their share. */
  synchronized List<T> takeShare(int limit, int takers) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    while (items.isEmpty() && producers > 0) {
      wait();
    }
    return drain(Math.min(limit, (items.size() + takers - 1) / takers));
  }

  /** Waits, for this long at most, until there is an item or the end, and says if there is one. */
  synchronized boolean awaitItem(Duration patience) throws InterruptedException {
    long deadline = System.nanoTime() + patience.toNanos();
    while (items.isEmpty() && producers > 0 && deadline - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
    }
    return !items.isEmpty();
  }

  /** Takes what is there, up to the limit, without waiting. */
  synchronized List<T> drain(int limit) {
    List<T> taken = new ArrayList<>();
    while (taken.size() < limit && !items.isEmpty()) {
      filled -= weight.applyAsLong(items.element());
      taken.add(items.remove());
    }
    notifyAll();
    return taken;
  }

  synchronized boolean hasEnded() {
    return items.isEmpty() && producers == 0;
  }
}
