package imgest.cli.web;

import imgest.Imgest;
import imgest.api.DuplicateGroup;
import imgest.api.ImgestException;
import imgest.cli.common.Fields;
import io.javalin.http.Context;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Groups of copies. Finding them reads the whole store, so it runs apart, and its result is kept.
 */
final class DuplicateRoutes implements AutoCloseable {
  private static final int MAX_GROUPS = 200;
  private static final int MAX_PATHS_A_GROUP = 100;

  /** A small store answers within one request. */
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private final Imgest imgest;
  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private @Nullable Search latest;

  private record Scope(double minScore, @Nullable String where) {}

  private record Search(Scope scope, Instant started, Future<List<DuplicateGroup>> groups) {}

  DuplicateRoutes(Imgest imgest) {
    this.imgest = imgest;
  }

  void list(Context request) throws InterruptedException {
    Question question = new Question(request, "min_score", "refresh", "offset", "limit", "where");
    int offset = question.number("offset", 0, 0, Integer.MAX_VALUE);
    int limit = question.number("limit", 20, 1, MAX_GROUPS);
    Search search =
        search(
            new Scope(
                question.cosine("min_score").orElse(Imgest.NEAR_COPY),
                question.text("where").orElse(null)),
            question.flag("refresh"));
    Map<String, @Nullable Object> answer =
        Fields.of(
            "min_score", search.scope().minScore(), "started_at", search.started().toString());
    try {
      List<DuplicateGroup> groups = search.groups().get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
      answer.put("total", groups.size());
      answer.put(
          "groups",
          groups.stream().skip(offset).limit(limit).map(DuplicateRoutes::fields).toList());
    } catch (TimeoutException e) {
      request.status(202).header("Retry-After", "1");
    } catch (ExecutionException e) {
      forget(search);
      throw e.getCause() instanceof ImgestException known ? known : new IllegalStateException(e);
    }
    request.json(answer);
  }

  private static Map<String, @Nullable Object> fields(DuplicateGroup group) {
    return Fields.of(
        "identical", group.identical(),
        "score", (float) group.score(),
        "size", group.paths().size(),
        "paths", group.paths().stream().limit(MAX_PATHS_A_GROUP).toList());
  }

  private synchronized Search search(Scope scope, boolean refresh) {
    if (latest != null && !latest.groups().isDone()) {
      if (!latest.scope().equals(scope)) {
        throw Refusal.busy("Duplicates are being looked for with another min_score or where.");
      }
    } else if (latest == null || refresh || !latest.scope().equals(scope)) {
      latest =
          new Search(
              scope,
              Instant.now().truncatedTo(ChronoUnit.SECONDS),
              thread.submit(() -> imgest.duplicates(scope.minScore(), scope.where())));
    }
    return latest;
  }

  private synchronized void forget(Search failed) {
    if (failed.equals(latest)) {
      latest = null;
    }
  }

  @Override
  public void close() {
    thread.shutdownNow();
    try {
      // Long enough to delete a temporary index.
      thread.awaitTermination(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
