package imgest.source;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.commons.lang3.exception.ExceptionUtils;

/**
 * Makes calls to the file system, and gives up on one that makes no progress for too long. A call
 * to a stale mount cannot be interrupted, so each runs on a daemon thread that can be left behind.
 */
public final class FileCalls {
  static final String VARIABLE = "IMGEST_READ_TIMEOUT";

  /** With this many threads left behind, new calls fail at once until some return. */
  static final int MAX_STUCK = 256;

  /** The same for one path, so that a worker's scans of one stale mount do not use them all up. */
  static final int MAX_STUCK_ON_A_PATH = 4;

  /** This many stuck calls are an outage, and no longer the fault of single files. */
  private static final int STUCK_IN_AN_OUTAGE = 8;

  /** The wait is counted in slices, so that time in which the process was suspended is not. */
  private static final int SLICES = 10;

  private static final int BYTES_A_STEP = 64 << 10;
  private static final Set<Progress> STUCK = ConcurrentHashMap.newKeySet();
  private static final Executor THREADS =
      new ThreadPoolExecutor(
          0,
          Integer.MAX_VALUE,
          5,
          TimeUnit.SECONDS,
          new SynchronousQueue<>(),
          FileCalls::newThread);

  private final Duration timeout;

  /** Work on the file system. It must change nothing that others see, since it may end late. */
  interface Call<T> {
    T run(Progress progress) throws IOException;
  }

  /** Says that a call was given up. */
  static final class Stalled extends IOException {
    private static final long serialVersionUID = 1L;

    private Stalled(String reason) {
      super(reason);
    }
  }

  /** How far a call has come. Each step starts its deadline anew. */
  static final class Progress {
    private final AtomicLong steps = new AtomicLong();
    private volatile Object subject;
    private volatile boolean abandoned;

    private Progress(Object subject) {
      this.subject = subject;
    }

    /** Notes a step, or ends a call that nobody waits for any more. */
    void step() throws Stalled {
      if (abandoned) {
        throw new Stalled("the call was given up");
      }
      steps.incrementAndGet();
    }

    private void turnTo(Object next) throws Stalled {
      step();
      subject = next;
      if (!STUCK.isEmpty()
          && STUCK.stream().filter(call -> call.subject.equals(next)).count()
              >= MAX_STUCK_ON_A_PATH) {
        throw new Stalled("earlier reads of it are still blocked (check its volume)");
      }
    }

    /** Opens a file whose every read is a step. */
    InputStream open(Path file) throws IOException {
      return new FilterInputStream(Files.newInputStream(file)) {
        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
          step();
          return in.read(bytes, offset, Math.min(length, BYTES_A_STEP));
        }
      };
    }
  }

  /** Takes the deadline from the environment. */
  public FileCalls(Map<String, String> environment) {
    String typed = environment.getOrDefault(VARIABLE, "").strip();
    String seconds = typed.isEmpty() ? "60" : typed;
    if (!seconds.matches("(?=.*[1-9])\\d{1,7}(\\.\\d{1,3})?")) {
      throw ImgestException.invalid(
          "Cannot use %s=%s. Give a number of seconds above 0, such as 60."
              .formatted(VARIABLE, typed));
    }
    this.timeout = Duration.ofMillis(new BigDecimal(seconds).movePointRight(3).longValue());
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "file-call");
    thread.setDaemon(true);
    return thread;
  }

  /** Returns the error of a file that could not be read, with the bare reason as its message. */
  static ImgestException failure(IOException error) {
    boolean outage = error instanceof Stalled && STUCK.size() >= STUCK_IN_AN_OUTAGE;
    return new ImgestException(
        outage ? ErrorCode.SOURCE_LOST : ErrorCode.SOURCE_UNAVAILABLE,
        ImgestException.reason(error),
        error);
  }

  BasicFileAttributes attributes(Path file) throws IOException {
    return call(file, progress -> Files.readAttributes(file, BasicFileAttributes.class));
  }

  /** Returns the call's result. The subject is the path that it is about. */
  <T> T call(Object subject, Call<T> call) throws IOException {
    if (STUCK.size() >= MAX_STUCK) {
      throw new Stalled(
          MAX_STUCK + " earlier reads are still blocked (check the volumes, or restart imgest)");
    }
    Progress progress = new Progress(subject);
    progress.turnTo(subject);
    CompletableFuture<T> result = new CompletableFuture<>();
    THREADS.execute(
        () -> {
          try {
            result.complete(call.run(progress));
          } catch (IOException | RuntimeException | Error e) {
            result.completeExceptionally(e);
          }
        });
    try {
      return await(result, progress);
    } catch (ExecutionException e) {
      throw ExceptionUtils.asRuntimeException(e.getCause());
    } catch (InterruptedException e) {
      abandon(result, progress);
      Thread.currentThread().interrupt();
      throw new ImgestException(ErrorCode.INTERRUPTED, "The read was interrupted.", e);
    }
  }

  private <T> T await(CompletableFuture<T> result, Progress progress)
      throws ExecutionException, InterruptedException, Stalled {
    for (int quiet = 0; quiet < SLICES; ) {
      long before = progress.steps.get();
      try {
        return result.get(timeout.toNanos() / SLICES, TimeUnit.NANOSECONDS);
      } catch (TimeoutException e) {
        quiet = progress.steps.get() == before ? quiet + 1 : 0;
      }
    }
    abandon(result, progress);
    throw new Stalled(
        "no answer for %s s (check its volume, or raise %s)"
            .formatted(
                BigDecimal.valueOf(timeout.toMillis(), 3).stripTrailingZeros().toPlainString(),
                VARIABLE));
  }

  /** The thread is not interrupted: that closes its channel, which waits for the blocked read. */
  @SuppressWarnings("FutureReturnValueIgnored")
  private static void abandon(CompletableFuture<?> result, Progress progress) {
    progress.abandoned = true;
    STUCK.add(progress);
    result.whenComplete((value, error) -> STUCK.remove(progress));
  }

  /**
   * Looks at each item in turn, and goes on after one that blocks. All share one change of thread,
   * which costs more than a look at a local file.
   */
  <T, R> List<R> each(List<T> items, Function<T, R> look, BiFunction<T, IOException, R> blocked) {
    List<R> results = new ArrayList<>();
    while (results.size() < items.size()) {
      List<T> rest = items.subList(results.size(), items.size());
      Queue<R> done = new ConcurrentLinkedQueue<>();
      try {
        results.addAll(
            call(
                rest.get(0),
                progress -> {
                  for (T item : rest) {
                    progress.turnTo(item);
                    done.add(look.apply(item));
                  }
                  return done;
                }));
      } catch (IOException e) {
        results.addAll(done);
        if (results.size() < items.size()) {
          results.add(blocked.apply(items.get(results.size()), e));
        }
      }
    }
    return results;
  }

  /** Returns the paths that are folders, or links to folders. */
  List<Path> foldersAmong(List<Path> paths) {
    List<Boolean> isFolder = each(paths, Files::isDirectory, (path, error) -> false);
    return IntStream.range(0, paths.size()).filter(isFolder::get).mapToObj(paths::get).toList();
  }
}
