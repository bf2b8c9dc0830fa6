package imgest.testkit.doris.storage;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** A database's load transactions, by label. Like Doris, it forgets all but the newest 2000. */
public final class Labels {
  private static final int FINISHED_KEPT = 2000;
  private static final String ALREADY_ABORTED = "is already aborted. abort reason: User Abort";

  /** Where a label's transaction stands, under the names {@code get_load_state} uses. */
  public enum State {
    UNKNOWN,
    PREPARE,
    PRECOMMITTED,
    COMMITTED,
    VISIBLE,
    ABORTED
  }

  /** One use of a label. */
  public record Transaction(long id, String label, State state) {}

  /** The outcome of {@link #begin}: a new transaction, or the earlier one that holds the label. */
  public record Claim(Transaction transaction, boolean granted) {}

  private final AtomicLong ids;
  private final Map<String, Transaction> latest = new HashMap<>();
  private final Deque<Transaction> finished = new ArrayDeque<>();
  private final Map<Long, Runnable> precommitted = new HashMap<>();

  Labels(AtomicLong ids) {
    this.ids = ids;
  }

  public synchronized Claim begin(String label) {
    Transaction earlier = latest.get(label);
    if (earlier != null && earlier.state() != State.ABORTED) {
      return new Claim(earlier, false);
    }
    Transaction begun = new Transaction(ids.incrementAndGet(), label, State.PREPARE);
    latest.put(label, begun);
    return new Claim(begun, true);
  }

  /** Notes a commit that is not visible yet, unless it has become so in the meantime. */
  public synchronized void markCommitted(Transaction begun) {
    latest.replace(
        begun.label(), begun, new Transaction(begun.id(), begun.label(), State.COMMITTED));
  }

  /** Throws if a client has aborted the transaction while its load was running. */
  public synchronized void checkRunning(Transaction begun) {
    if (!begun.equals(latest.get(begun.label()))) {
      throw refusal(begun.id(), ALREADY_ABORTED);
    }
  }

  /** Holds the transaction, and the action that writes its rows, until a client decides. */
  public synchronized void precommit(Transaction begun, Runnable write) {
    checkRunning(begun);
    latest.put(begun.label(), new Transaction(begun.id(), begun.label(), State.PRECOMMITTED));
    precommitted.put(begun.id(), write);
  }

  /** Commits, and returns the write. The caller runs it, since a table locks before its labels. */
  public synchronized Runnable commit(long id) {
    Transaction transaction = find(id);
    Runnable write = precommitted.remove(id);
    if (write == null) {
      throw refusal(
          id,
          switch (transaction.state()) {
            case ABORTED -> ALREADY_ABORTED;
            case VISIBLE -> "is already visible, not pre-committed.";
            case COMMITTED -> "is already committed, not pre-committed.";
            case UNKNOWN, PREPARE, PRECOMMITTED -> "is prepare, not pre-committed.";
          });
    }
    latest.put(transaction.label(), new Transaction(id, transaction.label(), State.COMMITTED));
    return write;
  }

  public synchronized void abort(long id) {
    Transaction transaction = find(id);
    if (transaction.state() == State.ABORTED) {
      throw refusal(id, ALREADY_ABORTED);
    }
    if (transaction.state() == State.COMMITTED || transaction.state() == State.VISIBLE) {
      throw refusal(id, "is already " + transaction.state() + ", could not abort.");
    }
    precommitted.remove(id);
    finish(transaction, State.ABORTED);
  }

  public synchronized long idOf(String label) {
    Transaction transaction = latest.get(label);
    if (transaction == null) {
      throw DorisException.of("transaction not found, label=" + label);
    }
    return transaction.id();
  }

  /** Ends the transaction, unless an abort has done so and its label may be another's by now. */
  public synchronized void finish(Transaction transaction, State outcome) {
    Transaction current = latest.get(transaction.label());
    if (current == null || current.id() != transaction.id() || current.state() == State.ABORTED) {
      return;
    }
    Transaction ended = new Transaction(transaction.id(), transaction.label(), outcome);
    latest.put(ended.label(), ended);
    finished.addLast(ended);
    if (finished.size() > FINISHED_KEPT) {
      Transaction oldest = finished.removeFirst();
      latest.remove(oldest.label(), oldest);
    }
  }

  public synchronized State state(String label) {
    Transaction transaction = latest.get(label);
    return transaction == null ? State.UNKNOWN : transaction.state();
  }

  private Transaction find(long id) {
    return Stream.concat(latest.values().stream(), finished.stream())
        .filter(transaction -> transaction.id() == id)
        .findFirst()
        .orElseThrow(() -> refusal(id, "not found"));
  }

  private static DorisException refusal(long id, String reason) {
    return DorisException.of("transaction [" + id + "] " + reason);
  }
}
