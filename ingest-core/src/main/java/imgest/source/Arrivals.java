package imgest.source;

import imgest.row.Item;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Files that have just changed, each held back until it has stopped changing. Thread-safe. */
final class Arrivals {
  /** More are left to a scan, which bounds the memory however long the store is away. */
  private static final int MAX_FILES = 100_000;

  /** A copy often starts as an empty file, and stays one while its first bytes are fetched. */
  private static final int PATIENCE_WITH_EMPTY_FILES = 5;

  private final long settleNanos;
  private final Map<String, Waiting> waiting = new LinkedHashMap<>();
  private final Map<String, Item> ready = new LinkedHashMap<>();

  private record Waiting(Item file, long due) {}

  Arrivals(Duration settle) {
    this.settleNanos = settle.toNanos();
  }

  /** Starts the file's wait again. Returns false if there is no room for it. */
  synchronized boolean note(Item file) {
    ready.remove(file.key());
    waiting.remove(file.key());
    if (size() >= MAX_FILES) {
      return false;
    }
    long wait = settleNanos * (file.version().size() == 0 ? PATIENCE_WITH_EMPTY_FILES : 1);
    waiting.put(file.key(), new Waiting(file, System.nanoTime() + wait));
    return true;
  }

  synchronized boolean holds(String path) {
    return waiting.containsKey(path) || ready.containsKey(path);
  }

  synchronized int size() {
    return waiting.size() + ready.size();
  }

  /** Looks again at each file whose wait is over. A network mount changes without an event. */
  void settle(Function<String, Optional<Item>> examine) {
    for (Waiting entry : due()) {
      settle(entry, examine.apply(entry.file().key()));
    }
  }

  private synchronized List<Waiting> due() {
    long now = System.nanoTime();
    return waiting.values().stream().filter(entry -> now - entry.due() >= 0).toList();
  }

  private synchronized void settle(Waiting entry, Optional<Item> now) {
    if (waiting.remove(entry.file().key(), entry) && now.isPresent()) {
      if (now.get().version().equals(entry.file().version())) {
        ready.put(now.get().key(), now.get());
      } else {
        note(now.get());
      }
    }
  }

  synchronized List<Item> takeReady() {
    List<Item> files = List.copyOf(ready.values());
    ready.clear();
    return files;
  }
}
