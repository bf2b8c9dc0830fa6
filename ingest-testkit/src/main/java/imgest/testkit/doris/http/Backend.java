package imgest.testkit.doris.http;

import imgest.testkit.doris.Fault;
import imgest.testkit.doris.LoadRecord;
import imgest.testkit.doris.fault.Faults;
import imgest.testkit.doris.fault.Strike;
import imgest.testkit.doris.http.Answer.Silence;
import imgest.testkit.doris.load.LoadOutcome;
import imgest.testkit.doris.load.LoadRequest;
import imgest.testkit.doris.load.SecondPhase;
import imgest.testkit.doris.load.StreamLoad;
import imgest.testkit.doris.net.BackendAddress;
import imgest.testkit.doris.net.LoopbackServer;
import imgest.testkit.doris.storage.Cluster;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The backend's HTTP actions. One port plays every backend of the cluster. */
public final class Backend {
  private final Cluster cluster;
  private final BackendAddress address;
  private final Faults faults;
  private final Consumer<LoadRecord> loadLog;
  private final Map<String, String> errorLogs = new ConcurrentHashMap<>();

  public Backend(
      Cluster cluster, BackendAddress address, Faults faults, Consumer<LoadRecord> loadLog) {
    this.cluster = cluster;
    this.address = address;
    this.faults = faults;
    this.loadLog = loadLog;
  }

  public Answer handle(Exchange exchange) {
    if (exchange.is("PUT", "/api/*/*/_stream_load")) {
      return exchange.asLoad().label().isEmpty()
          ? streamLoad(exchange)
          : faults.pending().count(() -> streamLoad(exchange));
    }
    if (exchange.isSecondPhase()) {
      return Reply.prettyJson(SecondPhase.run(cluster, exchange.segment(1), exchange.headers()));
    }
    if (exchange.is("GET", "/")) {
      return Reply.text(200, "Doris");
    }
    if (exchange.is("GET", "/api/health")) {
      return Reply.ofJson("{\"status\": \"OK\",\"msg\": \"OK\"}");
    }
    String log =
        exchange.is("GET", "/api/_load_error_log")
            ? errorLogs.get(exchange.parameter("file"))
            : null;
    return log == null ? Reply.text(404, "Not Found") : Reply.text(200, log);
  }

  private Answer streamLoad(Exchange exchange) {
    LoadRequest request = exchange.asLoad();
    Strike strike =
        request.isProbe() ? null : faults.plan().atBackend(request.label()).orElse(null);
    if (strike == null) {
      return reply(run(exchange, null));
    }
    Silence silence = silence(strike);
    if (strike.fault() == Fault.FRONTEND_RESTART || strike.fault() == Fault.UNREACHABLE_BACKEND) {
      // The client went round the frontend, which would have acted these out.
      faults.plan().fire(strike);
      if (strike.fault() == Fault.FRONTEND_RESTART) {
        faults.restarts().begin(strike);
      }
      return Silence.RESET;
    }
    LoadOutcome outcome = run(exchange, strike);
    if (silence == null && !outcome.wasStruck()) {
      faults.plan().withdraw(strike);
      return reply(outcome);
    }
    faults.plan().fire(strike);
    if (strike.fault() == Fault.LOST_REPLY && strike.variant() > 0) {
      return strike.variant() == 1
          ? Reply.proxyError(502, "Bad Gateway")
          : Reply.proxyError(504, "Gateway Time-out");
    }
    return silence == null ? reply(outcome) : silence;
  }

  private LoadOutcome run(Exchange exchange, @Nullable Strike strike) {
    return new StreamLoad(cluster, exchange.asLoad(), strike, faults.pending(), loadLog)
        .run(exchange);
  }

  /** Returns how the fault ends the connection, or null if the reply gets through. */
  private static @Nullable Silence silence(Strike strike) {
    return switch (strike.fault()) {
      case RESET_BEFORE_COMMIT,
          RESET_AFTER_COMMIT,
          LABEL_RUNNING,
          UNREACHABLE_BACKEND,
          FRONTEND_RESTART ->
          Silence.RESET;
      case LOST_REPLY -> Silence.CLOSE;
      case STALL -> Silence.STALL;
      case PUBLISH_TIMEOUT, TOO_MANY_VERSIONS, TOO_MANY_SEGMENTS, WRONG_PASSWORD -> null;
    };
  }

  private Reply reply(LoadOutcome outcome) {
    Map<String, Object> reply = outcome.toReply();
    outcome
        .errorLog()
        .ifPresent(
            log -> {
              String file = "__shard_0/error_log_insert_stmt_" + UUID.randomUUID();
              errorLogs.put(file, log);
              reply.put(
                  "ErrorURL",
                  "%s://%s:%s/api/_load_error_log?file=%s"
                      .formatted(address.scheme(), LoopbackServer.HOST, address.port(), file));
            });
    return Reply.prettyJson(reply);
  }
}
