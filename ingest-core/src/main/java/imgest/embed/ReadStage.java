package imgest.embed;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.RunReport;
import imgest.plan.RunContext;
import imgest.plan.Task;
import imgest.row.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** The stage that reads and hashes files, and hands on only those whose vector is not known. */
final class ReadStage {
  /** The files that share one question to the store. */
  private static final int BATCH = 16;

  private static final int BUDGET_KIB =
      (int) Math.min(256 << 10, Runtime.getRuntime().maxMemory() / 8 / 1024);

  /** So many files that the service gives no answer for are an outage, not bad files. */
  private static final int LOST_IN_A_ROW = 32;

  private final AtomicInteger lostInARow = new AtomicInteger();
  private final RunContext run;
  private final KnownVectors known;
  private final CopiesInFlight copies;
  private final StageQueue<Content> unknown;
  private final StageQueue<Outcome> outcomes;
  private final Semaphore budget = new Semaphore(BUDGET_KIB, true);

  ReadStage(
      RunContext run,
      KnownVectors known,
      CopiesInFlight copies,
      StageQueue<Content> unknown,
      StageQueue<Outcome> outcomes) {
    this.outcomes = outcomes;
    this.run = run;
    this.known = known;
    this.copies = copies;
    this.unknown = unknown;
  }

  void readAll(StageQueue<Task> tasks) throws InterruptedException {
    for (List<Task> next = tasks.take(BATCH); !next.isEmpty(); next = tasks.take(BATCH)) {
      List<Content> batch = new ArrayList<>();
      Set<String> replaced =
          next.stream()
              .filter(Task::replaces)
              .map(task -> task.item().key())
              .collect(Collectors.toSet());
      for (Task task : next) {
        int expected = cost(task.item().version().size());
        reserve(expected, batch, replaced);
        Optional<byte[]> bytes = read(task);
        // An item whose version does not tell its size pays once it has been read.
        int cost = Math.max(expected, bytes.map(read -> cost(read.length)).orElse(0));
        if (bytes.isEmpty() || cost > expected) {
          budget.release(expected);
        }
        if (bytes.isPresent()) {
          reserve(cost > expected ? cost : 0, batch, replaced);
          batch.add(
              run.tally()
                  .timed(
                      RunReport.Stage.READ,
                      () -> new Content(task.item(), bytes.get(), () -> budget.release(cost))));
        }
      }
      dispatch(batch, replaced);
    }
  }

  private static int cost(long bytes) {
    return (int) Math.min(BUDGET_KIB, bytes >> 10);
  }

  private void reserve(int cost, List<Content> batch, Set<String> replaced)
      throws InterruptedException {
    if (cost > 0 && !budget.tryAcquire(cost, 0, TimeUnit.SECONDS)) {
      // Waiting with files in hand could block every reader.
      dispatch(batch, replaced);
      budget.acquire(cost);
    }
  }

  private Optional<byte[]> read(Task task) throws InterruptedException {
    try {
      byte[] bytes =
          run.tally()
              .timed(
                  RunReport.Stage.READ,
                  () -> run.source().read(task.item().key(), run.options().maxFileBytes()));
      lostInARow.set(0);
      return Optional.of(bytes);
    } catch (ImgestException e) {
      if (e.code() == ErrorCode.SOURCE_LOST && lostInARow.incrementAndGet() >= LOST_IN_A_ROW) {
        throw new ImgestException(
            e.code(),
            "Cannot go on reading: %s. What was embedded is stored: run again once it is back."
                .formatted(e.getMessage()),
            e);
      }
      outcomes.put(Outcome.Failed.of(task.item(), e));
      return Optional.empty();
    }
  }

  private void dispatch(List<Content> batch, Set<String> replaced) throws InterruptedException {
    Set<String> own =
        batch.stream()
            .map(content -> content.item.key())
            .filter(replaced::contains)
            .collect(Collectors.toSet());
    Map<String, List<Row>> found =
        run.options().reembed() || batch.isEmpty()
            ? Map.of()
            : run.tally().timed(RunReport.Stage.READ, () -> known.find(batch, own));
    for (Content content : batch) {
      List<Row> rows = found.get(content.identity());
      if (rows != null) {
        content.close();
        outcomes.put(Outcome.Embedded.reusing(content.item, content.hash, rows));
      } else if (copies.leads(content)) {
        unknown.put(content);
      } else {
        content.close();
      }
    }
    batch.clear();
  }
}
