package imgest.catalog;

import imgest.api.Check;
import imgest.api.DorisOptions;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.store.Checklist;
import imgest.store.doris.Cluster;
import imgest.store.doris.DorisAddress;
import imgest.store.doris.DorisClient;
import imgest.store.doris.LoadChecks;
import imgest.store.doris.Password;
import imgest.store.doris.QueryChecks;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;

/**
 * A saved connection.
 *
 * @param database the default database, or empty
 */
public record Catalog(String name, Cluster cluster, PasswordSource password, String database) {
  /** An empty database name stands for the default. */
  public DorisAddress table(String databaseName, String table) {
    if (databaseName.isEmpty() && database.isEmpty()) {
      throw new ImgestException(
          ErrorCode.INVALID_ARGUMENT,
          "Cannot use %1$s..%2$s: the catalog has no default database. Write %1$s.DATABASE.%2$s."
              .formatted(name, table));
    }
    return new DorisAddress(cluster, databaseName.isEmpty() ? database : databaseName, table);
  }

  /** A password file in the options wins over the catalog's own password. */
  public DorisClient connect(
      DorisOptions options, Map<String, String> environment, Listener listener) {
    Path file = options.passwordFile();
    return new DorisClient(
        cluster,
        file == null ? password.resolve(name, environment) : Password.read(file),
        options,
        listener);
  }

  /**
   * Checks the query and the HTTP addresses apart, since either can work without the other. Returns
   * whether both do.
   */
  public boolean test(DorisClient client, Consumer<Check> report) {
    Checklist queries = new Checklist(report);
    new QueryChecks(client, queries).run();
    if (!database.isEmpty()) {
      queries.check(
          "database",
          () ->
              client.databases().contains(database)
                  ? database
                  : queries.warn(
                      "%s sees no database %s. `imgest run` creates it."
                          .formatted(cluster.user(), database)));
    }
    Checklist loads = new Checklist(report);
    new LoadChecks(client, loads, database.isEmpty() ? "imgest" : database, "imgest_probe").run();
    return !queries.hasFailed() && !loads.hasFailed();
  }
}
