package imgest.cli.web;

import imgest.Imgest;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.StoreInfo;
import imgest.api.StoreStatus;
import imgest.cli.common.Fields;
import imgest.worker.Worker;
import imgest.worker.WorkerHistory;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Loads the model, and then keeps asking the store for a row. So a probe never waits for the store,
 * and during an outage a request is refused at once.
 */
final class Health implements AutoCloseable {
  private static final Duration WHILE_READY = Duration.ofSeconds(2);
  private static final Duration UNTIL_READY = Duration.ofMillis(500);

  /** A probe that takes longer is worth a word on the page, though requests are not yet refused. */
  private static final Duration SLOW = Duration.ofSeconds(3);

  private static final Duration SILENCE = Duration.ofSeconds(15);
  private static final Duration BETWEEN_TRIES_OF_A_MODEL = Duration.ofSeconds(30);

  private final Imgest imgest;
  private final @Nullable Worker worker;
  private final Listener listener;
  private final Thread thread = new Thread(this::follow, "imgest-health");
  private volatile @Nullable ImgestException storeFault;
  private volatile @Nullable Instant probing;
  private volatile @Nullable Model model;
  private volatile List<String> missingRoots = List.of();
  private Instant nextTry = Instant.MIN;

  /** The problem is why no query can be embedded. Searches by path or vector work regardless. */
  private record Model(StoreInfo store, boolean readsText, @Nullable String problem) {}

  Health(Imgest imgest, @Nullable Worker worker, Listener listener) {
    this.imgest = imgest;
    this.worker = worker;
    this.listener = listener;
  }

  /** Fails on what waiting would not mend, such as a wrong password. */
  void checkSettings() {
    ImgestException fault = probe();
    if (fault != null
        && fault.code() != ErrorCode.STORE_NOT_FOUND
        && fault.code() != ErrorCode.STORE_UNAVAILABLE) {
      throw fault;
    }
  }

  void start() {
    thread.setDaemon(true);
    thread.start();
  }

  private void follow() {
    try {
      while (true) {
        if (probe() == null && (worker == null || worker.isPrepared())) {
          loadModel();
        }
        missingRoots = worker == null ? List.of() : worker.missingRoots();
        Thread.sleep((notReady().isEmpty() ? WHILE_READY : UNTIL_READY).toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static boolean isAway(@Nullable ImgestException fault) {
    return fault != null && fault.code() == ErrorCode.STORE_UNAVAILABLE;
  }

  private @Nullable ImgestException probe() {
    probing = Instant.now();
    try {
      if (imgest.storedRows().refresh() && worker != null) {
        worker.doubtStore();
      }
      imgest.storedRows().page("", 1);
      storeFault = null;
    } catch (ImgestException e) {
      // A worker says so itself, or is about to make the store.
      if (storeFault == null
          && worker == null
          && (e.code() == ErrorCode.STORE_NOT_FOUND || isAway(e))) {
        listener.warning(e.getMessage() + " Waiting for it.");
      }
      storeFault = e;
    }
    probing = null;
    return storeFault;
  }

  /** A server that hangs fails no call until its timeout, which is minutes away. */
  private @Nullable ImgestException fault() {
    Instant since = probing;
    return since != null && since.plus(SILENCE).isBefore(Instant.now())
        ? new ImgestException(
            ErrorCode.STORE_UNAVAILABLE,
            "The store has not answered since %s. Check its server."
                .formatted(since.truncatedTo(ChronoUnit.SECONDS)))
        : storeFault;
  }

  private void loadModel() {
    StoreInfo store = imgest.storedRows().info();
    Model loaded = model;
    boolean due = loaded != null && loaded.problem() != null && nextTry.isBefore(Instant.now());
    if (loaded == null || !loaded.store().equals(store) || due) {
      try {
        model = new Model(store, imgest.prepareQueries(), null);
      } catch (ImgestException e) {
        if (!isAway(e) && !Thread.currentThread().isInterrupted()) {
          if (!due) {
            listener.warning(e.getMessage() + " Until then, only searches by path or vector work.");
          }
          nextTry = Instant.now().plus(BETWEEN_TRIES_OF_A_MODEL);
          model = new Model(store, false, e.getMessage());
        }
      }
    }
  }

  Optional<String> notReady() {
    return Optional.ofNullable(fault())
        .map(ImgestException::getMessage)
        .or(() -> model == null ? Optional.of("The model is loading.") : Optional.empty());
  }

  /** Saves a request the wait for a store that is known to be away. */
  Handler withStore(Handler handler) {
    return request -> {
      ImgestException fault = fault();
      if (fault != null && isAway(fault)) {
        throw Refusal.of(fault);
      }
      handler.handle(request);
    };
  }

  void status(Context request) {
    Model loaded = model;
    Map<String, @Nullable Object> fields =
        Fields.of(
            "store",
            imgest.runLog().store(),
            "ready",
            notReady().isEmpty(),
            "problem",
            problem(loaded).orElse(null),
            "problem_code",
            problemCode(loaded),
            "missing_roots",
            missingRoots,
            "text_search",
            loaded == null ? null : loaded.readsText(),
            "read_only",
            worker == null,
            "roots",
            worker == null ? List.of() : worker.roots(),
            "waiting_files",
            worker == null ? 0 : worker.waitingFiles(),
            "run_id",
            worker == null ? null : worker.history().runInProgress().orElse(null));
    if (fault() == null && !isSlow()) {
      StoreStatus status = imgest.status();
      StoreInfo info = status.info();
      fields.put("kind", info.kind());
      fields.put("rows", status.rows());
      fields.put("revision", revision(status.rows()));
      fields.put("dimension", info.dimension());
      fields.put("model", info.space() == null ? null : info.space().model());
    }
    request.json(fields);
  }

  /** Returns a text that changes when rows are added or deleted, or when the worker writes any. */
  String revision() {
    return revision(imgest.status().rows());
  }

  private String revision(long rows) {
    return rows
        + "-"
        + (worker == null
            ? 0
            : WorkerHistory.CHANGES.stream().mapToLong(worker.history()::files).sum());
  }

  private boolean isSlow() {
    Instant since = probing;
    return since != null && since.plus(SLOW).isBefore(Instant.now());
  }

  /** Names the problem for the page, which has its own words for each. */
  private @Nullable String problemCode(@Nullable Model loaded) {
    ImgestException fault = fault();
    if (fault != null && (worker == null || fault.code() != ErrorCode.STORE_NOT_FOUND)) {
      return Refusal.of(fault).code;
    }
    if (isSlow()) {
      return "store_slow";
    }
    if (!missingRoots.isEmpty()) {
      return "folder_missing";
    }
    if (loaded != null && loaded.problem() != null) {
      return "model_unavailable";
    }
    return problem(loaded).isPresent() ? "run_failed" : null;
  }

  private Optional<String> problem(@Nullable Model loaded) {
    return Optional.ofNullable(fault())
        .filter(fault -> worker == null || fault.code() != ErrorCode.STORE_NOT_FOUND)
        .map(ImgestException::getMessage)
        .or(() -> Optional.ofNullable(loaded).map(Model::problem))
        .or(() -> Optional.ofNullable(worker).flatMap(working -> working.history().trouble()));
  }

  /** Waits, since a model must not be freed while this thread is inside it. */
  @Override
  public void close() {
    thread.interrupt();
    try {
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
