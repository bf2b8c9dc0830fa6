package imgest.store.doris;

import imgest.api.Check;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.store.Checklist;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Checks the way that a load takes, without loading anything. */
public final class LoadChecks {
  /** The FE hands the BEs out in turn, so several probes meet several. */
  private static final int PROBES = 6;

  private final DorisClient client;
  private final Checklist list;
  private final String database;
  private final String table;
  private @Nullable String denial;

  /** The table need not exist: only a BE would notice. */
  public LoadChecks(DorisClient client, Checklist list, String database, String table) {
    this.client = client;
    this.list = list;
    this.database = database;
    this.table = table;
  }

  /** Fails unless a load could reach the table. */
  public static void require(DorisClient client, String database, String table) {
    Checklist list =
        new Checklist(
            check -> {
              if (check.status() == Check.Status.FAILED) {
                throw new ImgestException(ErrorCode.STORE_UNAVAILABLE, check.message());
              }
            });
    LoadChecks checks = new LoadChecks(client, list, database, table);
    checks.run();
    checks.requirePrivilege();
  }

  /** Fails unless the FE's HTTP port answers. It needs no privilege. */
  public static void requireFrontend(DorisClient client, String database, String table) {
    new LoadChecks(client, new Checklist(check -> {}), database, table).frontend();
  }

  public void run() {
    list.check("HTTP port", this::frontend);
    list.check(
        "backend",
        client.cluster.backends().isEmpty() ? this::handedOutBackends : this::namedBackends);
  }

  /** Fails if the FE said that this user may not load. */
  void requirePrivilege() {
    if (denial != null) {
      throw new ImgestException(
          ErrorCode.STORE_REFUSED,
          "Cannot load into %s.%s: Doris says \"%s\". Grant %s LOAD_PRIV on it; searching needs only SELECT_PRIV."
              .formatted(database, table, denial, client.cluster.user()));
    }
  }

  private LoadReply probe() {
    return LoadReply.of(client.http().probeLoad(database, table, client.options.loadHeaders()));
  }

  private String message(LoadReply reply) {
    return ServerMessage.tidy(client.password.scrub(reply.message()));
  }

  private String frontend() {
    LoadReply reply = probe();
    for (int tried = 1; reply.hasPassingCode() && tried < client.cluster.http().size(); tried++) {
      reply = probe();
    }
    if (reply.http().redirect() == null) {
      String message = message(reply);
      if (!reply.isFromDoris() || reply.hasPassingCode()) {
        throw new ImgestException(
            reply.hasPassingCode() ? ErrorCode.STORE_UNAVAILABLE : ErrorCode.STORE_REFUSED,
            "Cannot load through %s: it answered \"%s\". Check that this is the FE's HTTP port (usually 8030), and any proxy before it."
                .formatted(reply.http().server(), message));
      }
      if (message.toLowerCase(Locale.ROOT).contains("privilege")) {
        denial = message;
      } else if (reply.isUnauthorized()) {
        throw new ImgestException(
            ErrorCode.STORE_REFUSED,
            "Cannot log in at %s as %s: Doris says \"%s\". Check the password, and that both ports belong to one cluster."
                .formatted(reply.http().server(), client.cluster.user(), message));
      }
    }
    return reply.http().url().scheme() + "://" + reply.http().server();
  }

  private String namedBackends() {
    Map<String, Runnable> contacts = new LinkedHashMap<>();
    client.cluster.backends().forEach(address -> contacts.put(address, () -> contact(address)));
    return reachAny(contacts);
  }

  private void contact(String backend) {
    // Only an FE wraps its answer in an envelope.
    if (LoadReply.of(client.http().requireBackend(backend)).json().has("code")) {
      list.warn(
          "%s is an FE, which sends loads on to the BE that it names. Give be= or --be a BE's HTTP port (usually 8040)."
              .formatted(backend));
    }
  }

  private String handedOutBackends() {
    if (denial != null) {
      return list.warn(
          "Not checked: %s may not load into %s.%s, so the FE names no BE."
              .formatted(client.cluster.user(), database, table));
    }
    Map<String, Runnable> contacts = new LinkedHashMap<>();
    for (int i = 0; i < PROBES; i++) {
      LoadReply reply = probe();
      HttpUrl backend = reply.http().redirect();
      if (backend == null && !reply.status().isEmpty()) {
        return reply.http().server() + " takes loads itself";
      }
      if (backend == null) {
        throw new ImgestException(
            ErrorCode.STORE_UNAVAILABLE,
            "Cannot load: the FE names no BE, and says \"%s\". Check SHOW BACKENDS; a new cluster needs a minute to start."
                .formatted(message(reply)));
      }
      Runnable contact = () -> client.http().requireBackend(reply.http().url(), backend);
      if (contacts.put(backend.scheme() + "://" + Cluster.hostAndPort(backend), contact) != null) {
        break;
      }
    }
    return reachAny(contacts);
  }

  /** One BE that is down only costs retries. */
  private String reachAny(Map<String, Runnable> contacts) {
    List<ImgestException> failures = new ArrayList<>();
    for (Runnable contact : contacts.values()) {
      try {
        contact.run();
      } catch (ImgestException e) {
        failures.add(e);
        list.warn(e.getMessage());
      }
    }
    if (failures.size() == contacts.size()) {
      throw failures.get(0);
    }
    return String.join(", ", contacts.keySet());
  }
}
