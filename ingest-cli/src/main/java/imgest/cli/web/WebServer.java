package imgest.cli.web;

import static java.util.Objects.requireNonNullElse;

import imgest.Imgest;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.RunOptions;
import imgest.cli.common.Fields;
import imgest.worker.Worker;
import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpResponseException;
import io.javalin.util.JavalinBindException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The routes, and what all their answers have in common. */
public final class WebServer implements AutoCloseable {
  private static final String ROUTE = "imgest.route";
  private static final Duration PATIENCE_AT_THE_END = Duration.ofSeconds(5);

  /** A stored path of 2,560 bytes is three times as long in a URL. */
  private static final int MAX_HEADER_BYTES = 32 << 10;

  private static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'self'; img-src 'self' blob:; base-uri 'none'; frame-ancestors 'none'",
          "X-Content-Type-Options",
          "nosniff",
          "Cross-Origin-Resource-Policy",
          "same-origin",
          "Cache-Control",
          "no-cache");

  private final Gate gate;
  private final RunOptions limits;
  private final Listener listener;
  private final Admission admission = new Admission();
  private final Health health;
  private final Metrics metrics;
  private final DuplicateRoutes duplicates;
  private final Javalin javalin;

  /** Without a worker it only reads. */
  public WebServer(
      Imgest imgest, @Nullable Worker worker, Gate gate, RunOptions limits, Listener listener) {
    this.limits = limits;
    this.gate = gate;
    this.listener = listener;
    this.health = new Health(imgest, worker, listener);
    this.metrics = new Metrics(health, admission, worker);
    this.duplicates = new DuplicateRoutes(imgest, health::revision);
    this.javalin =
        Javalin.create(
            config -> {
              configure(config);
              route(config.routes, imgest, new RunRoutes(imgest.runLog(), worker));
            });
  }

  private void configure(JavalinConfig config) {
    config.startup.showJavalinBanner = false;
    config.startup.showOldJavalinVersionWarning = false;
    config.startup.startupWatcherEnabled = false;
    config.http.prefer405over404 = true;
    config.jetty.modifyHttpConfiguration(
        http -> {
          http.setRequestHeaderSize(MAX_HEADER_BYTES);
          // Otherwise Jetty swaps a token for one that the connection sent before in another case.
          http.setHeaderCacheCaseSensitive(true);
        });
    config.staticFiles.add(
        files -> {
          files.directory = "/imgest/page";
          files.headers = Map.of();
        });
    config.requestLogger.http(
        (request, milliseconds) ->
            metrics.served(
                requireNonNullElse(request.attribute(ROUTE), "other"),
                request.statusCode(),
                milliseconds));
    config.routes.before(
        request -> {
          HEADERS.forEach(request::header);
          gate.checkHostAndOrigin(request);
        });
    config.routes.exception(Refusal.class, WebServer::refuse);
    config.routes.exception(ImgestException.class, (e, request) -> refuse(Refusal.of(e), request));
    config.routes.exception(
        HttpResponseException.class,
        (e, request) ->
            refuse(
                new Refusal(
                    e.getStatus(), "no_such_route", "There is no such route. See /openapi.yaml."),
                request));
    config.routes.exception(
        Exception.class,
        (e, request) -> {
          listener.warning("imgest met a fault of its own in " + request.path() + ": " + e);
          refuse(
              new Refusal(500, "internal", "imgest met a fault of its own. See its log."), request);
        });
  }

  private void route(RoutesConfig routes, Imgest imgest, RunRoutes runs) {
    SearchRoutes searches = new SearchRoutes(imgest);
    RowRoutes rows = new RowRoutes(imgest, limits);
    guarded(routes, HandlerType.GET, "/api/search", ofStore(searches::search));
    guarded(routes, HandlerType.POST, "/api/search", ofStore(searches::search));
    guarded(routes, HandlerType.POST, "/api/embed", admission.limited(searches::embed));
    guarded(routes, HandlerType.GET, "/api/rows", ofStore(rows::list));
    guarded(routes, HandlerType.GET, "/api/row", ofStore(rows::one));
    guarded(routes, HandlerType.GET, "/api/columns", ofStore(rows::columns));
    guarded(routes, HandlerType.GET, "/api/folders", ofStore(rows::folders));
    guarded(routes, HandlerType.GET, "/api/thumbnail", ofStore(rows::thumbnail));
    guarded(routes, HandlerType.GET, "/api/duplicates", ofStore(duplicates::list));
    guarded(routes, HandlerType.GET, "/api/status", admission.limited(health::status));
    guarded(routes, HandlerType.GET, "/api/runs", admission.limited(runs::list));
    guarded(routes, HandlerType.GET, "/api/runs/{id}", admission.limited(runs::one));
    guarded(routes, HandlerType.POST, "/api/runs", admission.limited(runs::start));
    guarded(routes, HandlerType.GET, "/metrics", metrics::scrape);
    routes.get("/healthz", request -> request.json(Map.of("status", "ok")));
    routes.get("/readyz", this::ready);
  }

  private Handler ofStore(Handler handler) {
    return admission.limited(health.withStore(handler));
  }

  private void guarded(RoutesConfig routes, HandlerType method, String path, Handler handler) {
    routes.addHttpHandler(
        method,
        path,
        request -> {
          request.attribute(ROUTE, path);
          gate.checkToken(request);
          handler.handle(request);
        });
  }

  private void ready(Context request) {
    Optional<String> reason = health.notReady();
    if (reason.isPresent()) {
      throw new Refusal(503, "not_ready", gate.isAuthorised(request) ? reason.get() : "Not ready.");
    }
    request.json(Map.of("status", "ok"));
  }

  private static void refuse(Refusal refusal, Context request) {
    if (refusal.status == 429) {
      request.header("Retry-After", "1");
    }
    if (refusal.status == 408) {
      request.header("Connection", "close");
    }
    Map<String, @Nullable Object> body =
        Fields.of("code", refusal.code, "message", refusal.getMessage());
    body.compute("reason", (name, none) -> refusal.reason);
    request.status(refusal.status).json(body);
  }

  /** Starts to listen, on any free port for 0, and returns the page's address. */
  public URI start(int port) {
    health.checkSettings();
    InetAddress address = gate.address();
    try {
      javalin.start(address.getHostAddress(), port);
    } catch (JavalinBindException e) {
      Throwable cause = ImgestException.rootOf(e);
      throw new ImgestException(
          ErrorCode.PORT_UNAVAILABLE,
          "Cannot listen on %s port %s: %s. Name another with --port or --host."
              .formatted(address.getHostAddress(), port, ImgestException.reason(cause)),
          e);
    }
    health.start();
    String host = address.isAnyLocalAddress() ? "127.0.0.1" : address.getHostAddress();
    boolean bracketed = address instanceof Inet6Address && !address.isAnyLocalAddress();
    return URI.create(
        "http://" + (bracketed ? "[" + host + "]" : host) + ":" + javalin.port() + "/");
  }

  @Override
  public void close() {
    try (health;
        duplicates) {
      admission.drain(PATIENCE_AT_THE_END);
      javalin.stop();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
