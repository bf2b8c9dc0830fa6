package imgest.cli.web;

import static java.util.Objects.requireNonNullElse;

import imgest.Imgest;
import imgest.api.DuplicateGroup;
import imgest.api.DuplicateOptions;
import imgest.api.ImgestException;
import imgest.cli.common.Fields;
import io.javalin.http.Context;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Groups of copies. Finding them reads the whole store, so it runs apart, and its result is kept.
 */
final class DuplicateRoutes implements AutoCloseable {
  private static final int MAX_GROUPS = 200;

  /** A small store answers within one request. */
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private final Imgest imgest;
  private final Supplier<String> revision;
  private final ExecutorService thread = Executors.newSingleThreadExecutor();
  private @Nullable Search latest;
  private long searches;

  private record Search(
      long number,
      DuplicateOptions scope,
      Instant started,
      String revision,
      Future<List<DuplicateGroup>> groups) {}

  DuplicateRoutes(Imgest imgest, Supplier<String> revision) {
    this.revision = revision;
    this.imgest = imgest;
  }

  void list(Context request) throws InterruptedException {
    Question question =
        new Question(
            request,
            "min_score",
            "refresh",
            "offset",
            "limit",
            "where",
            "similar",
            "folder",
            "against",
            "keep");
    int offset = question.number("offset", 0, 0, Integer.MAX_VALUE);
    int limit = question.number("limit", 20, 1, MAX_GROUPS);
    Search before = finished();
    Search search =
        search(
            new DuplicateOptions(
                question.cosine("min_score").orElse(null),
                question.flag("similar"),
                question.text("where").orElse(null),
                question.path("folder").orElse(null),
                question.path("against").orElse(null),
                question
                    .parsed(
                        "keep",
                        "largest, oldest or newest",
                        rule -> DuplicateOptions.Keep.valueOf(rule.toUpperCase(Locale.ROOT)))
                    .orElse(null)),
            question.flag("refresh"));
    Map<String, @Nullable Object> answer =
        Fields.of(
            "min_score",
            requireNonNullElse(search.scope().minScore(), Imgest.NEAR_COPY),
            "started_at",
            search.started().toString());
    try {
      List<DuplicateGroup> groups = search.groups().get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
      List<DuplicateGroup> page = groups.stream().skip(offset).limit(limit).toList();
      if (search.equals(before) && hasLostAFile(page)) {
        forget(search);
        list(request);
        return;
      }
      answer.put("total", groups.size());
      answer.put("search", search.number());
      answer.put("stale", !search.revision().equals(revision.get()));
      answer.put("groups", page.stream().map(DuplicateRoutes::fields).toList());
    } catch (TimeoutException e) {
      request.status(202).header("Retry-After", "1");
    } catch (ExecutionException e) {
      forget(search);
      throw e.getCause() instanceof ImgestException known ? known : new IllegalStateException(e);
    }
    request.json(answer);
  }

  private static Map<String, @Nullable Object> fields(DuplicateGroup group) {
    Map<String, @Nullable Object> fields = Fields.ofGroup(group);
    fields.put("size", group.paths().size());
    fields.put("spare", group.spare());
    return fields;
  }

  private synchronized Search search(DuplicateOptions scope, boolean refresh) {
    if (latest != null && !latest.groups().isDone()) {
      if (!latest.scope().equals(scope)) {
        throw Refusal.busy("Duplicates are being looked for with other options.");
      }
    } else if (latest == null || refresh || !latest.scope().equals(scope)) {
      latest =
          new Search(
              ++searches,
              scope,
              Instant.now().truncatedTo(ChronoUnit.SECONDS),
              revision.get(),
              thread.submit(() -> imgest.duplicates(scope)));
    }
    return latest;
  }

  private synchronized @Nullable Search finished() {
    return latest != null && latest.groups().isDone() ? latest : null;
  }

  /** A kept result must not offer a file that has been deleted since. */
  private boolean hasLostAFile(List<DuplicateGroup> groups) {
    return groups.stream()
        .filter(DuplicateGroup::confirmed)
        .flatMap(group -> group.members().stream())
        .anyMatch(file -> imgest.storedRows().isGone(file.path()));
  }

  private synchronized void forget(Search outdated) {
    if (outdated.equals(latest)) {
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
