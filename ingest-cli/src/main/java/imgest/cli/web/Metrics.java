package imgest.cli.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import imgest.api.RunReport.Count;
import imgest.state.RunRecorder;
import imgest.worker.Worker;
import imgest.worker.WorkerHistory;
import io.javalin.http.Context;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What Prometheus reads. */
final class Metrics {
  private static final Duration[] BUCKETS =
      Stream.of(10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000)
          .map(Duration::ofMillis)
          .toArray(Duration[]::new);

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

  Metrics(Health health, Admission admission, @Nullable Worker worker) {
    new JvmMemoryMetrics().bindTo(registry);
    new UptimeMetrics().bindTo(registry);
    gauge("imgest.ready", "1 if /readyz passes", () -> health.notReady().isEmpty() ? 1 : 0);
    gauge(
        "imgest.http.in.progress", "Requests that count towards the limit", admission::inProgress);
    gauge(
        "imgest.http.body.bytes",
        "Bytes of the bodies that count towards the limit",
        admission::bytesOfBodies);
    if (worker != null) {
      follow(worker);
    }
  }

  private void follow(Worker worker) {
    WorkerHistory history = worker.history();
    gauge("imgest.waiting.files", "Changed files that no run has taken yet", worker::waitingFiles);
    gauge(
        "imgest.last.clean.scan.timestamp.seconds",
        "When a scan last ended without a problem",
        () -> history.lastCleanScan().orElse(Instant.EPOCH).getEpochSecond());
    for (Count count : WorkerHistory.CHANGES) {
      FunctionCounter.builder("imgest.files", history, done -> done.files(count))
          .description("Files, by what became of them")
          .tag("outcome", count.name().toLowerCase(Locale.ROOT))
          .register(registry);
    }
    for (RunRecorder.State state : List.of(RunRecorder.State.SUCCEEDED, RunRecorder.State.FAILED)) {
      FunctionCounter.builder("imgest.runs", history, done -> done.runs(state))
          .description("Runs, by how they ended")
          .tag("state", state.name().toLowerCase(Locale.ROOT))
          .register(registry);
    }
  }

  private void gauge(String name, String description, Supplier<Number> value) {
    Gauge.builder(name, value).description(description).register(registry);
  }

  /** The route is a pattern, never the path that was asked for, which would be endless. */
  void served(String route, int status, float milliseconds) {
    Timer.builder("imgest.http.requests")
        .description("The time to answer")
        .tags("route", route, "status", String.valueOf(status))
        .serviceLevelObjectives(BUCKETS)
        .register(registry)
        .record((long) (milliseconds * 1000), TimeUnit.MICROSECONDS);
  }

  void scrape(Context request) {
    request
        .contentType("text/plain; version=0.0.4; charset=utf-8")
        .result(registry.scrape().getBytes(UTF_8));
  }
}
