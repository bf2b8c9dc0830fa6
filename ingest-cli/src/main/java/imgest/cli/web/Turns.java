package imgest.cli.web;

import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** Lets as many requests compute as there are cores, in order. More at once would all end late. */
final class Turns {
  private final Semaphore cores = new Semaphore(Runtime.getRuntime().availableProcessors(), true);

  <T> T take(Supplier<T> work) {
    try {
      cores.acquire();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw Refusal.busy("The server is stopping.");
    }
    try {
      return work.get();
    } finally {
      cores.release();
    }
  }
}
