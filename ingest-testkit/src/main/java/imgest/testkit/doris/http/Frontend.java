package imgest.testkit.doris.http;

import imgest.testkit.doris.Fault;
import imgest.testkit.doris.Privilege;
import imgest.testkit.doris.fault.Faults;
import imgest.testkit.doris.fault.Strike;
import imgest.testkit.doris.load.BasicAuth;
import imgest.testkit.doris.load.LoadRequest;
import imgest.testkit.doris.net.BackendAddress;
import imgest.testkit.doris.net.LoopbackServer;
import imgest.testkit.doris.scan.Plans;
import imgest.testkit.doris.storage.Cluster;
import imgest.testkit.doris.storage.DorisException;
import imgest.testkit.doris.storage.Table;
import imgest.testkit.doris.storage.User;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** The frontend's REST actions. */
public final class Frontend {
  private static final Set<Fault> OWN_FAULTS =
      Set.of(Fault.UNREACHABLE_BACKEND, Fault.FRONTEND_RESTART, Fault.WRONG_PASSWORD);
  private static final String NO_BACKEND =
      "errCode = 2, detailMessage = No backend load available.";

  private final Cluster cluster;
  private final BackendAddress backend;
  private final Faults faults;
  private final QueryPlans plans;

  private record Envelope(String msg, int code, Object data, int count) {}

  private record Refusal(String status, String msg) {}

  public Frontend(Cluster cluster, BackendAddress backend, Faults faults, Plans plans) {
    this.cluster = cluster;
    this.backend = backend;
    this.faults = faults;
    this.plans = new QueryPlans(cluster, backend, plans);
  }

  public Answer handle(Exchange exchange) {
    if (exchange.is("PUT", "/api/*/*/_stream_load")) {
      return streamLoad(exchange);
    }
    if (exchange.isSecondPhase()) {
      return asUser(exchange, user -> secondPhase(exchange, user));
    }
    if (exchange.is("POST", "/api/*/*/_query_plan")) {
      return asUser(exchange, user -> queryPlan(exchange, user));
    }
    if (exchange.is("GET", "/")) {
      return Reply.text(200, "Doris");
    }
    if (exchange.is("GET", "/api/health")) {
      return success(
          Map.of(
              "online_backend_num",
              cluster.backendCount(),
              "total_backend_num",
              cluster.backendCount()));
    }
    if (exchange.is("GET", "/api/backends")) {
      return asUser(exchange, user -> backends());
    }
    if (exchange.is("GET", "/api/*/get_load_state")) {
      String label = exchange.parameter("label");
      return faults
          .pending()
          .count(() -> asUser(exchange, user -> loadState(exchange.segment(1), label)));
    }
    if (exchange.is("GET", "/api/*/*/_schema")) {
      return asUser(exchange, user -> schema(user, exchange.segment(1), exchange.segment(2)));
    }
    if (exchange.is("GET", "/rest/v2/manager/query/profile/text/*")) {
      return asUser(exchange, user -> profile(user, exchange.segment(6)));
    }
    return Reply.text(404, "Not Found");
  }

  private Answer asUser(Exchange exchange, Function<User, Answer> action) {
    BasicAuth auth = BasicAuth.of(exchange.headers()).orElse(null);
    if (auth == null) {
      return unauthorized("Need auth information.");
    }
    try {
      return auth.authenticate(cluster).map(action).orElseGet(() -> unauthorized(auth.refusal()));
    } catch (DorisException e) {
      return Reply.json(new Envelope("Error", 1, e.getMessage(), 0));
    }
  }

  private Answer streamLoad(Exchange exchange) {
    try {
      exchange.asLoad().usesGroupCommit();
    } catch (DorisException e) {
      return refusal(e.getMessage());
    }
    return asUser(exchange, user -> admit(exchange, user));
  }

  private Answer admit(Exchange exchange, User user) {
    if (!exchange.headers().containsKey("expect")) {
      return refusal("There is no 100-continue header");
    }
    if (!user.has(Privilege.LOAD)) {
      return refusal(deniedWithout(Privilege.LOAD));
    }
    if (cluster.backendCount() == 0) {
      return refusal(NO_BACKEND);
    }
    String policy = exchange.headers().getOrDefault("redirect-policy", "").toLowerCase(Locale.ROOT);
    if (policy.equals("public") || policy.equals("private")) {
      return refusal(
          "errCode = 2, detailMessage = "
              + policy
              + " endpoint is null, please check be "
              + policy
              + " endpoint config");
    }
    LoadRequest load = exchange.asLoad();
    if (load.isProbe()) {
      return redirect(exchange, user, backend.port());
    }
    Optional<Strike> strike = faults.plan().atFrontend(load.label());
    if (strike.isEmpty() || !OWN_FAULTS.contains(strike.get().fault())) {
      faults.plan().passOn(load.label(), strike);
      return redirect(exchange, user, backend.port());
    }
    // The attempt will not reach the backend, which counts all the others.
    Supplier<Answer> struck = () -> actOut(strike.get(), exchange, user);
    return load.label().isEmpty() ? struck.get() : faults.pending().count(struck);
  }

  private Answer actOut(Strike strike, Exchange exchange, User user) {
    faults.plan().fire(strike);
    if (strike.fault() == Fault.FRONTEND_RESTART) {
      faults.restarts().begin(strike);
      return Answer.Silence.RESET;
    }
    return strike.fault() == Fault.WRONG_PASSWORD
        ? unauthorized(new BasicAuth(user.name(), "").refusal())
        : redirect(exchange, user, backend.closedPort());
  }

  private Reply secondPhase(Exchange exchange, User user) {
    Map<String, String> headers = exchange.headers();
    if (headers.getOrDefault("txn_id", "").isEmpty()
        && headers.getOrDefault("label", "").isEmpty()) {
      return refusal("No transaction id or label selected.");
    }
    if (headers.getOrDefault("txn_operation", "").isEmpty()) {
      return refusal("No transaction operation('commit' or 'abort') selected.");
    }
    return cluster.backendCount() == 0
        ? refusal(NO_BACKEND)
        : redirect(exchange, user, backend.port());
  }

  private Reply queryPlan(Exchange exchange, User user) {
    String sql = QueryPlans.sql(exchange);
    if (sql.isEmpty()) {
      return Reply.json(
          new Envelope("Bad Request", 403, "POST body must contains [sql] root object", 0));
    }
    if (!user.has(Privilege.SELECT)) {
      return success(QueryPlans.refusal("1", deniedWithout(Privilege.SELECT)));
    }
    String database = exchange.segment(1);
    Table table = cluster.database(database).table(exchange.segment(2));
    return success(plans.plan(user, database, table.schema().name(), sql));
  }

  private Reply redirect(Exchange exchange, User user, int port) {
    try {
      URI location =
          new URI(
              backend.redirectScheme(),
              user.name() + ":" + user.password(),
              LoopbackServer.HOST,
              port,
              exchange.path(),
              "",
              null);
      return new Reply(307, Map.of("Location", location.toASCIIString()), "");
    } catch (URISyntaxException e) {
      return refusal(e.getReason());
    }
  }

  private Reply backends() {
    Map<String, Object> entry =
        Map.of("ip", LoopbackServer.HOST, "http_port", backend.port(), "is_alive", true);
    return success(Map.of("backends", Collections.nCopies(cluster.backendCount(), entry)));
  }

  private Reply loadState(String database, String label) {
    if (label.isEmpty()) {
      return Reply.json(new Envelope("Bad Request", 403, "No label selected", 0));
    }
    return success(cluster.database(database).labels().state(label).name());
  }

  private Reply schema(User user, String database, String table) {
    if (!user.has(Privilege.SELECT)) {
      return unauthorized(deniedWithout(Privilege.SELECT));
    }
    return success(SchemaReply.of(cluster.database(database).table(table).schema()));
  }

  private Reply profile(User user, String queryId) {
    return success(
        cluster
            .searches()
            .profile(queryId)
            .filter(profile -> profile.user().equals(user.name()) || user.has(Privilege.ADMIN))
            .map(profile -> Map.of("profile", profile.text()))
            .orElse(Map.of()));
  }

  private static String deniedWithout(Privilege privilege) {
    return "Access denied; you need (at least one of) the ("
        + privilege
        + ") privilege(s) for this operation";
  }

  private static Reply success(Object data) {
    return Reply.json(new Envelope("success", 0, data, 0));
  }

  private static Reply unauthorized(String reason) {
    return Reply.json(new Envelope("Unauthorized", 401, reason, 0));
  }

  private static Reply refusal(String reason) {
    return Reply.json(new Refusal("FAILED", reason));
  }
}
