package imgest.embed;

import static java.util.Objects.requireNonNull;

import imgest.row.Item;
import imgest.row.Row;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives files of one run that have the same bytes the outcome of the first of them. Thread-safe.
 */
public final class CopiesInFlight {
  /** Covers the rows that the store has not confirmed yet, and so cannot find. */
  private static final long MAX_RECENT_VALUES = 12 << 20;

  private final StageQueue<Outcome> outcomes;
  private final Map<String, List<Item>> followers = new HashMap<>();
  private final Map<String, Row> recent = new LinkedHashMap<>();

  public CopiesInFlight(StageQueue<Outcome> outcomes) {
    this.outcomes = outcomes;
  }

  /** Returns true if the caller must embed it, and then call {@link #settle}. */
  boolean leads(Content content) throws InterruptedException {
    Row done;
    synchronized (this) {
      done = recent.get(content.hash);
      if (done == null) {
        List<Item> waiting = followers.putIfAbsent(content.hash, new ArrayList<>());
        if (waiting != null) {
          waiting.add(content.file());
        }
        return waiting == null;
      }
    }
    publish(Outcome.Embedded.reusing(content.file(), content.hash, done));
    return false;
  }

  void settle(String hash, Outcome outcome) throws InterruptedException {
    List<Item> waiting;
    synchronized (this) {
      waiting = requireNonNull(followers.remove(hash));
      if (outcome instanceof Outcome.Embedded embedded) {
        recent.put(hash, embedded.row());
        if ((long) recent.size() * embedded.row().vector().length > MAX_RECENT_VALUES) {
          recent.remove(recent.keySet().iterator().next());
        }
      }
    }
    publish(outcome);
    for (Item file : waiting) {
      if (outcome instanceof Outcome.Embedded embedded) {
        publish(Outcome.Embedded.reusing(file, hash, embedded.row()));
      } else if (outcome instanceof Outcome.Failed failed) {
        publish(new Outcome.Failed(file, failed.reason(), failed.code()));
      }
    }
  }

  void publish(Outcome outcome) throws InterruptedException {
    outcomes.put(outcome);
  }
}
