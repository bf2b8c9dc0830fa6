package imgest.streaming;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.bridge.DorisCatalogs;
import imgest.catalog.Catalog;
import imgest.catalog.Catalogs;
import imgest.settings.Configuration;
import imgest.store.doris.Cluster;
import imgest.store.doris.DorisClient;
import imgest.store.doris.LoadChecks;
import imgest.store.doris.Password;
import imgest.store.doris.TableDescription;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;

/**
 * The saved catalogs, as Flink's connector needs them. None is contacted until a statement names
 * it.
 */
final class SavedCatalogs implements DorisCatalogs, AutoCloseable {
  private static final String PROPERTY = "sink.properties.";

  private final Configuration settings;
  private final Catalogs saved;
  private final Map<String, DorisClient> clients = new HashMap<>();
  private final Set<String> loggedIn = new HashSet<>();
  private final List<Password> passwords = new ArrayList<>();

  SavedCatalogs(Configuration settings) {
    this.settings = settings;
    this.saved = new Catalogs(settings.environment());
  }

  boolean has(String name) {
    return saved.names().contains(name);
  }

  @Override
  public Map<String, Map<String, String>> connections() {
    Map<String, Map<String, String>> all = new TreeMap<>();
    for (String name : saved.names()) {
      Map<String, String> options =
          new HashMap<>(
              Map.of(
                  "default-database",
                  "default",
                  "fenodes",
                  "-",
                  "jdbc-url",
                  "-",
                  "username",
                  "-",
                  "password",
                  ""));
      try {
        describe(saved.get(name), options);
      } catch (ImgestException e) {
        // A statement that names it gets this error again, and the others need not care.
        LoggerFactory.getLogger(SavedCatalogs.class).debug("A catalog cannot be used", e);
      }
      all.put(name, options);
    }
    return all;
  }

  private void describe(Catalog catalog, Map<String, String> options) {
    Cluster cluster = catalog.cluster();
    String password = client(catalog.name()).password();
    passwords.add(new Password(password));
    options.put(
        "jdbc-url",
        "jdbc:mysql://"
            + String.join(",", cluster.query())
            + "/?characterEncoding=UTF-8&connectTimeout=10000&failOverReadOnly=false");
    options.put("fenodes", hosts(cluster.http()));
    options.put("username", cluster.user());
    options.put("password", password);
    if (!catalog.database().isEmpty()) {
      options.put("default-database", catalog.database());
    }
    if (!cluster.backends().isEmpty()) {
      options.putAll(Map.of("benodes", hosts(cluster.backends()), "auto-redirect", "false"));
    }
    // CSV, the default, would split a text at its tabs and line ends.
    options.putAll(Map.of(PROPERTY + "format", "json", PROPERTY + "read_json_by_line", "true"));
  }

  private static String hosts(List<String> urls) {
    return urls.stream()
        .map(url -> url.replaceFirst("^http://", ""))
        .collect(Collectors.joining(","));
  }

  private DorisClient client(String name) {
    return clients.computeIfAbsent(
        name,
        key ->
            saved.get(name).connect(settings.doris(), settings.environment(), settings.listener()));
  }

  @Override
  public void requireLogin(String catalog) {
    if (!loggedIn.contains(catalog)) {
      Cluster cluster = saved.get(catalog).cluster();
      if (cluster.tls() || cluster.http().stream().anyMatch(url -> url.startsWith("https"))) {
        throw new ImgestException(
            ErrorCode.STORE_REFUSED,
            "Cannot use the catalog %s from Flink: it needs TLS, which the connector lacks. Save one without."
                .formatted(catalog));
      }
      client(catalog).databases();
      loggedIn.add(catalog);
    }
  }

  /** Returns the name under which a table's runs are recorded. */
  String storeName(List<String> table) {
    return saved.get(table.get(0)).table(table.get(1), table.get(2)).name();
  }

  TableDescription description(List<String> table) {
    return client(table.get(0))
        .describe(table.get(1), table.get(2))
        .orElseThrow(
            () ->
                new ImgestException(
                    ErrorCode.STORE_NOT_FOUND,
                    "There is no table " + String.join(".", table) + " any more. Check its name."));
  }

  @Override
  public Map<String, String> columns(List<String> table) {
    return description(table).columns().stream()
        .collect(
            Collectors.toMap(
                TableDescription.TableColumn::name, TableDescription.TableColumn::type));
  }

  @Override
  public void requireReadable(List<String> table) {
    client(table.get(0)).requireReadable(table.get(1), table.get(2));
    LoadChecks.requireFrontend(client(table.get(0)), table.get(1), table.get(2));
  }

  @Override
  public Map<String, String> sinkOptions(List<String> table, List<String> columns) {
    LoadChecks.require(client(table.get(0)), table.get(1), table.get(2));
    // The sink asks for the table's schema, which takes the right to read.
    client(table.get(0)).requireReadable(table.get(1), table.get(2));
    TableDescription description = description(table);
    // Or a value that does not fit would silently become NULL, or be cut.
    Map<String, String> options = new HashMap<>(Map.of(PROPERTY + "strict_mode", "true"));
    if (!columns.isEmpty() && columns.size() < description.columns().size()) {
      // Flink fills the others with NULL. Left out, they keep their values, or get their defaults.
      String names =
          columns.stream().map(name -> "`" + name + "`").collect(Collectors.joining(","));
      boolean unique = description.keyModel().isUnique();
      options.put(PROPERTY + "columns", unique ? names + ",__DORIS_DELETE_SIGN__" : names);
      if (description.keyModel() == TableDescription.KeyModel.UNIQUE_MERGE_ON_WRITE) {
        // Before Doris 3.1, strict mode refuses a partial update's new keys.
        options.putAll(
            Map.of(PROPERTY + "partial_columns", "true", PROPERTY + "strict_mode", "false"));
      }
    }
    return options;
  }

  String scrub(String text) {
    return passwords.stream()
        .reduce(text, (bare, password) -> password.scrub(bare), (first, second) -> second);
  }

  @Override
  public void close() {
    clients.values().forEach(DorisClient::close);
  }
}
