package imgest.embed;

import static java.util.Objects.requireNonNull;

import imgest.row.Item;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gives the items of one run that have the same content the outcome of the first. Thread-safe. */
final class CopiesInFlight {
  /** Covers the rows that the store has not confirmed yet, and so cannot find. */
  private static final long MAX_RECENT_VALUES = 12 << 20;

  private final StageQueue<Outcome> outcomes;
  private final Map<String, List<Item>> followers = new HashMap<>();
  private final Map<String, Outcome.Embedded> recent = new LinkedHashMap<>();
  private long recentValues;

  CopiesInFlight(StageQueue<Outcome> outcomes) {
    this.outcomes = outcomes;
  }

  /** Returns true if the caller must embed it, and then call {@link #settle}. */
  boolean leads(Content content) throws InterruptedException {
    Outcome done;
    synchronized (this) {
      done = recent.get(content.identity());
      if (done == null) {
        List<Item> waiting = followers.putIfAbsent(content.identity(), new ArrayList<>());
        if (waiting != null) {
          waiting.add(content.item);
        }
        return waiting == null;
      }
    }
    outcomes.put(done.forCopy(content.item));
    return false;
  }

  void settle(String identity, Outcome outcome) throws InterruptedException {
    List<Item> waiting;
    synchronized (this) {
      waiting = requireNonNull(followers.remove(identity));
      if (outcome instanceof Outcome.Embedded embedded) {
        recent.put(identity, embedded);
        recentValues += values(embedded);
        for (Iterator<Outcome.Embedded> oldest = recent.values().iterator();
            recentValues > MAX_RECENT_VALUES;
            oldest.remove()) {
          recentValues -= values(oldest.next());
        }
      }
    }
    outcomes.put(outcome);
    for (Item copy : waiting) {
      outcomes.put(outcome.forCopy(copy));
    }
  }

  private static long values(Outcome.Embedded embedded) {
    return (long) embedded.rows().size() * embedded.rows().get(0).vector().length;
  }
}
