package imgest.embed;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.RunReport;
import imgest.api.RunReport.Count;
import imgest.media.Blob;
import imgest.media.Media;
import imgest.media.Medium;
import imgest.plan.LivePhotos;
import imgest.plan.RunContext;
import imgest.plan.Task;
import imgest.row.Column;
import imgest.row.Item;
import imgest.row.Row;
import imgest.source.Opener;
import imgest.source.Versions;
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

  private final AtomicInteger recentCost = new AtomicInteger(BUDGET_KIB / 16);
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

  /** Works until the tasks end, as one of so many readers. */
  void readAll(StageQueue<Task> tasks, int readers) throws InterruptedException {
    for (List<Task> next = tasks.takeShare(BATCH, readers);
        !next.isEmpty();
        next = tasks.takeShare(BATCH, readers)) {
      List<Task> current = new ArrayList<>();
      readEach(next, current);
      update(current);
    }
  }

  /** Reads the tasks' content, and adds to a list those whose stored vectors still hold. */
  private void readEach(List<Task> tasks, List<Task> current) throws InterruptedException {
    List<Content> batch = new ArrayList<>();
    Set<String> replaced =
        tasks.stream()
            .filter(Task::replaces)
            .map(task -> task.item().key())
            .collect(Collectors.toSet());
    for (Task task : tasks) {
      if (task.current() != null && !task.current().revalidate()) {
        current.add(task);
        continue;
      }
      Medium medium = mediumOf(task);
      if (medium.streams() && readInPlace(task, medium, batch, replaced)) {
        continue;
      }
      int expected = expectedCost(task);
      reserve(expected, batch, replaced);
      Optional<Opener.Opened> opened = read(task, current);
      int cost = opened.map(read -> cost(read.bytes().length)).orElse(0);
      // One that is larger than was expected pays anew.
      budget.release(cost > expected ? expected : expected - cost);
      if (opened.isPresent()) {
        recentCost.updateAndGet(recent -> Math.max(cost, recent - recent / 8));
        reserve(cost > expected ? cost : 0, batch, replaced);
        Item item =
            task.item().at(Versions.validated(task.item().version(), opened.get().validator()));
        batch.add(
            run.tally()
                .timed(
                    RunReport.Stage.READ,
                    () ->
                        new Content(
                            item,
                            medium,
                            Blob.of(opened.get().bytes()),
                            () -> budget.release(cost))));
      }
      if (Versions.isOfUrl(task.item().version())) {
        // The next download may take seconds, for which the model should not wait.
        dispatch(batch, replaced);
      }
    }
    dispatch(batch, replaced);
  }

  /**
   * Hashes an item that need not be held in memory. Returns false if its source can only give it
   * whole.
   */
  private boolean readInPlace(Task task, Medium medium, List<Content> batch, Set<String> replaced)
      throws InterruptedException {
    // Hashing it may take minutes, for which the model should not wait.
    dispatch(batch, replaced);
    try {
      Blob data = opener(task).inPlace().orElse(null);
      if (data == null) {
        return false;
      }
      if (task.content() == null && new LivePhotos(run).isVideo(task.item(), data)) {
        run.tally().add(Count.SCANNED, -1);
        run.tally().advance(0, 1);
        run.skipped(task.item().key(), RunReport.Skipped.SIDECAR);
      } else {
        batch.add(
            run.tally()
                .timed(
                    RunReport.Stage.READ, () -> new Content(task.item(), medium, data, () -> {})));
      }
      lostInARow.set(0);
    } catch (ImgestException e) {
      fail(task, e);
    }
    dispatch(batch, replaced);
    return true;
  }

  /**
   * A TIFF that has rows for its pages keeps having them, also in a run that would not ask for
   * that.
   */
  private Medium mediumOf(Task task) {
    Medium medium = Media.of(task.item(), run.options());
    Optional<Medium> paged =
        Media.withParts(task.item().key()).filter(own -> !own.equals(medium) && task.replaces());
    return paged.filter(own -> known.hasParts(task.item().key())).orElse(medium);
  }

  private Opener opener(Task task) {
    return requireNonNullElseGet(task.content(), () -> run.source().opener(task.item().key()));
  }

  /** Gives items whose picture is unchanged their new columns, if they have any. */
  private void update(List<Task> current) throws InterruptedException {
    List<Item> changed = new ArrayList<>();
    for (Task task : current) {
      if (requireNonNull(task.current()).update()) {
        changed.add(task.item().at(task.current().version()));
      } else {
        run.tally().add(Count.UNCHANGED, 1);
        run.tally().advance(0, 1);
        run.state().forgetFailure(task.item().key());
      }
    }
    if (changed.isEmpty()) {
      return;
    }
    Map<String, Outcome> updated =
        run.tally().timed(RunReport.Stage.READ, () -> known.updated(changed));
    for (Outcome outcome : updated.values()) {
      outcomes.put(outcome);
    }
    // A row that another program has rewritten meanwhile is made anew.
    readEach(
        current.stream()
            .filter(
                task ->
                    requireNonNull(task.current()).update()
                        && !updated.containsKey(task.item().key()))
            .map(task -> new Task(task.item(), true, task.content(), null))
            .toList(),
        new ArrayList<>());
  }

  /** An item whose size is not known, such as a URL, is taken to be as large as recent ones. */
  private int expectedCost(Task task) {
    long size = task.content() == null ? task.item().version().size() : task.content().size();
    return size > 0 ? cost(size) : recentCost.get();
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

  /** Returns nothing for an item that fails, or that its server calls unchanged. */
  private Optional<Opener.Opened> read(Task task, List<Task> current) throws InterruptedException {

    String validator = task.current() == null ? "" : Versions.validator(task.current().version());
    try {
      Optional<Opener.Opened> opened =
          run.tally()
              .timed(
                  RunReport.Stage.READ,
                  () -> opener(task).open(run.options().maxFileBytes(), validator));
      lostInARow.set(0);
      if (opened.isEmpty()) {
        current.add(task);
      }
      return opened;
    } catch (ImgestException e) {
      fail(task, e);
      return Optional.empty();
    }
  }

  private void fail(Task task, ImgestException error) throws InterruptedException {
    if (error.code() == ErrorCode.SOURCE_LOST && lostInARow.incrementAndGet() >= LOST_IN_A_ROW) {
      throw new ImgestException(
          error.code(),
          "Cannot go on reading: %s. What was embedded is stored: run again once it is back."
              .formatted(error.getMessage()),
          error);
    }
    // An id does not say where the picture was looked for.
    String place =
        task.item().columns().get(Column.ITEM_PATH) instanceof String path
            ? " (" + run.source().describe(path) + ")"
            : "";
    outcomes.put(
        Outcome.Failed.of(
            task.item(), new ImgestException(error.code(), error.getMessage() + place)));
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
        outcomes.put(Outcome.Embedded.reusing(content.item, content.hash, rows, Count.REUSED));
      } else if (copies.leads(content)) {
        unknown.put(content);
      } else {
        content.close();
      }
    }
    batch.clear();
  }
}
