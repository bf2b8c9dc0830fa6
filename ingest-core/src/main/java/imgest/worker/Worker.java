package imgest.worker;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.Location;
import imgest.api.RunOptions;
import imgest.api.RunOrigin;
import imgest.api.RunReport;
import imgest.api.settings.Setting;
import imgest.export.ExportTarget;
import imgest.model.Models;
import imgest.run.Ingester;
import imgest.run.RunTarget;
import imgest.run.ShardWriter;
import imgest.settings.Configuration;
import imgest.source.FileNames;
import imgest.source.FolderWatch;
import imgest.source.Locations;
import imgest.source.Roots;
import imgest.source.Source;
import imgest.source.Storage;
import imgest.state.RunRecorder;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a store in step with some folders, on a thread of its own: one run after another, over what
 * a scan, file events or a request brings. After a failure it waits, and scans.
 */
public final class Worker implements AutoCloseable {
  public static final int MAX_QUEUED_RUNS = 8;

  private static final Duration ROUND = Duration.ofMillis(100);
  private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
  private static final Duration PATIENCE_AT_THE_END = Duration.ofSeconds(10);

  private final Configuration settings;
  private final Ingester ingester;
  private final Assignment plan;
  private final ShardWriter writer;
  private final FolderWatch watch;
  private final WorkerHistory history = new WorkerHistory();
  private final Deque<Job> requests = new ArrayDeque<>();
  private final CountDownLatch stop = new CountDownLatch(1);
  private final Thread thread = new Thread(this::work, "imgest-worker");
  private final AtomicBoolean doubted = new AtomicBoolean();
  private volatile boolean prepared;
  private volatile @Nullable Throwable fatal;
  private long nextScan = System.nanoTime();
  private Duration pause = FIRST_PAUSE;

  /**
   * What a worker does.
   *
   * @param scanEvery from the end of one scan to the start of the next
   * @param settle how long a file must stay unchanged before it is read
   * @param finished hears of each run that did or found something new
   */
  public record Assignment(
      List<Location> roots,
      RunOptions options,
      Duration scanEvery,
      Duration settle,
      Consumer<RunReport> finished) {}

  /** A job is whole if it scans every root. */
  private record Job(Source source, RunOptions options, RunRecorder recorder, boolean whole) {}

  public Worker(Configuration settings, Ingester ingester, Storage storage, Assignment plan) {
    Ingester.requireUsable(plan.roots(), plan.options());
    Roots source =
        Roots.of(
            plan.roots(),
            withoutArchives(plan.options(), settings.listener()),
            settings.pathMap(),
            storage);
    if (!source.namedItems().isEmpty()) {
      throw ImgestException.invalid("Cannot watch a single file. Give --watch its folder.");
    }
    Location export = plan.options().export();
    if (export != null) {
      if (ExportTarget.isFile(export)) {
        throw ImgestException.invalid(
            "Cannot export a worker's many runs to one file. Give --export a folder.");
      }
      ExportTarget.of(export, ExportTarget.IfExists.REFUSE, storage);
    }
    source.requireAccess();
    this.settings = settings;
    this.ingester = ingester;
    this.plan = plan;
    this.writer = ingester.begin(plan.options(), source.carried());
    this.watch = new FolderWatch(source, plan.settle(), settings.listener());
  }

  /**
   * A worker writes to a store whose columns it knows from the start, and an archive brings its
   * own.
   */
  private static RunOptions withoutArchives(RunOptions options, Listener listener) {
    if (!options.takesArchives()) {
      return options;
    }
    listener.warning(
        "A worker does not open archives. Take them with `imgest run --media archives`.");
    String others =
        Stream.of(RunReport.Skipped.VIDEO, RunReport.Skipped.DOCUMENT, RunReport.Skipped.RAW)
            .filter(options::takes)
            .map(Enum::name)
            .collect(Collectors.joining(","));
    return new RunOptions(options.settings().with(Setting.MEDIA, others.isEmpty() ? null : others));
  }

  public void start() {
    thread.start();
  }

  public List<String> roots() {
    return plan.roots().stream().map(Locations::text).toList();
  }

  /** Returns the watched folders that are not there. */
  public List<String> missingRoots() {
    return watch.missingRoots().stream().map(FileNames::text).toList();
  }

  /** Says whether the model is loaded and the store exists. */
  public boolean isPrepared() {
    return prepared;
  }

  public WorkerHistory history() {
    return history;
  }

  public int waitingFiles() {
    return watch.waitingFiles();
  }

  /** Throws what kept it from starting, such as a wrong password or model. */
  public void requireAlive() {
    if (fatal instanceof Error error) {
      throw error;
    }
    if (fatal instanceof RuntimeException error) {
      throw error;
    }
  }

  /** Says whether a scan of the roots would enter this folder. */
  public boolean covers(Location folder) {
    return watch.below(folder).isPresent();
  }

  /**
   * Queues a run over a folder that it {@link #covers}, or over all roots. Such a run never
   * deletes. Returns its id, or nothing if too many are waiting.
   */
  public synchronized Optional<String> request(
      @Nullable Location folder, boolean retryFailed, boolean reembed) {
    if (requests.size() >= MAX_QUEUED_RUNS) {
      return Optional.empty();
    }
    RunOptions options =
        options("http", "request")
            .prune(false)
            .retryFailed(retryFailed)
            .reembed(reembed)
            .skipExisting(plan.options().skipExisting() && !reembed);
    Job job =
        folder == null
            ? wholeScan(options)
            : job(watch.below(folder).orElseThrow(), List.of(folder), options);
    requests.add(job);
    return Optional.of(job.recorder().runId());
  }

  private void work() {
    try {
      Duration wait = Duration.ZERO;
      while (!stop.await(wait.toMillis(), TimeUnit.MILLISECONDS)) {
        wait = step();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException | Error e) {
      fatal = isStopping() ? null : e;
    }
  }

  /** Returns how long to wait before the next. */
  private Duration step() {
    try {
      if (!prepared) {
        writer.withTarget(RunTarget::prepare);
        prepared = true;
      }
      if (doubted.getAndSet(false)) {
        checkStore();
      }
      Optional<Job> job = next();
      job.ifPresent(this::run);
      pause = FIRST_PAUSE;
      return job.isPresent() ? Duration.ZERO : ROUND;
    } catch (ImgestException e) {
      // At the start, anything but an absent server is a mistake that waiting will not mend.
      if (!prepared && !isAnAbsentServer(e)) {
        throw e;
      }
      Duration wait = pause;
      pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
      nextScan = System.nanoTime();
      history.troubled(e.getMessage());
      String next =
          isStopping()
              ? "The next start does the rest."
              : "Trying again in " + wait.toSeconds() + " s.";
      settings.listener().warning(e.getMessage() + " " + next);
      return wait;
    }
  }

  private boolean isAnAbsentServer(ImgestException error) {
    String model = settings.model();
    return error.code() == ErrorCode.STORE_UNAVAILABLE
        || (error.code() == ErrorCode.MODEL_UNAVAILABLE
            && model != null
            && Models.isAddress(model));
  }

  /** Has it look whether its store was dropped or made anew. */
  public void doubtStore() {
    doubted.set(true);
  }

  private void checkStore() {
    if (writer.lostItsStore()) {
      settings.listener().warning("The store was dropped or made anew. Filling it again.");
      nextScan = System.nanoTime();
      writer.withTarget(RunTarget::prepare);
    }
  }

  private Optional<Job> next() {
    Optional<Job> requested = takeRequest();
    if (requested.isPresent()) {
      return requested;
    }
    if (System.nanoTime() - nextScan >= 0) {
      watch.takeMissed();
      return Optional.of(wholeScan(options("worker", "scan")));
    }
    return watch.takeMissed()
        ? Optional.of(wholeScan(options("worker", "events").prune(false)))
        : watch.arrived().map(this::eventJob);
  }

  private synchronized Optional<Job> takeRequest() {
    return Optional.ofNullable(requests.poll());
  }

  private Job eventJob(Source source) {
    return job(source, plan.roots(), options("worker", "events").prune(false));
  }

  private Job job(Source source, List<Location> roots, RunOptions options) {
    return new Job(source, options, ingester.recorder(roots, options), false);
  }

  private Job wholeScan(RunOptions options) {
    return new Job(watch.everything(), options, ingester.recorder(plan.roots(), options), true);
  }

  private RunOptions options(String origin, String trigger) {
    return plan.options()
        .copy()
        .origin(new RunOrigin(origin, Map.of("trigger", trigger)))
        .stopWhen(this::isStopping);
  }

  private void run(Job job) {
    RunRecorder recorder = job.recorder();
    Object trigger = job.options().origin().parameters().get("trigger");
    history.began(recorder);
    RunReport report;
    boolean news;
    try {
      report =
          recorder.record(
              () -> {
                checkStore();
                return writer.run(job.source(), job.options(), recorder);
              });
    } finally {
      news = history.ended(recorder, "request".equals(trigger));
    }
    if ("scan".equals(trigger)) {
      nextScan = System.nanoTime() + plan.scanEvery().toNanos();
    }
    if (job.whole()) {
      history.scanned(report);
    }
    if (news) {
      report.warnings().forEach(settings.listener()::warning);
      plan.finished().accept(report);
    }
  }

  private boolean isStopping() {
    return stop.getCount() == 0;
  }

  /** Returns once what has been embedded is stored. */
  @Override
  public void close() {
    if (isStopping()) {
      return;
    }
    stop.countDown();
    if (!prepared) {
      // It may be in the middle of a download, and has no rows to lose.
      thread.interrupt();
    }
    try (writer;
        watch) {
      thread.join(PATIENCE_AT_THE_END.toMillis());
      // Ends a wait for a store that is away. The next start finds those files again.
      history.abandon();
      thread.interrupt();
      thread.join();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    for (Optional<Job> job = takeRequest(); job.isPresent(); job = takeRequest()) {
      job.get().recorder().cancel();
    }
  }
}
