package imgest.io;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** Does independent pieces of work on several threads, and waits for all of them. */
public final class Parallel {
  private Parallel() {}

  /** Returns the results in order. It throws what the first piece that failed has thrown. */
  public static <T, R> List<R> map(int threads, List<T> items, Function<T, R> work) {
    if (threads == 1 || items.size() <= 1) {
      return items.stream().map(work).toList();
    }
    ExecutorService pool = Executors.newFixedThreadPool(Math.min(threads, items.size()));
    try {
      List<Future<R>> pending =
          items.stream().map(item -> pool.submit(() -> work.apply(item))).toList();
      List<R> results = new ArrayList<>();
      for (Future<R> result : pending) {
        results.add(result.get());
      }
      return results;
    } catch (ExecutionException e) {
      throw ExceptionUtils.asRuntimeException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ImgestException(ErrorCode.INTERRUPTED, "The work was interrupted.", e);
    } finally {
      pool.shutdownNow();
    }
  }

  public static <T> void forEach(int threads, List<T> items, Consumer<T> work) {
    map(
        threads,
        items,
        item -> {
          work.accept(item);
          return true;
        });
  }

  /** Cuts a list into views of at most this size. */
  public static <T> List<List<T>> batches(List<T> items, int size) {
    return IntStream.iterate(0, from -> from < items.size(), from -> from + size)
        .mapToObj(from -> items.subList(from, Math.min(items.size(), from + size)))
        .toList();
  }
}
