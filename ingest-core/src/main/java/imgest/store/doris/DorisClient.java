package imgest.store.doris;

import imgest.api.DorisOptions;
import imgest.api.Listener;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Both ports of a cluster. Each is connected when it is first needed. */
public final class DorisClient implements AutoCloseable {
  private static final Set<String> SYSTEM_DATABASES =
      Set.of("information_schema", "mysql", "__internal_schema");

  final Cluster cluster;
  final Password password;
  final DorisOptions options;
  final Listener listener;
  final Retries retries;
  private @Nullable QueryPort sql;
  private @Nullable HttpPort http;

  public DorisClient(Cluster cluster, Password password, DorisOptions options, Listener listener) {
    this.cluster = cluster.trusting(options.caFile());
    this.password = password;
    this.options = options;
    this.listener = listener;
    this.retries = new Retries(options, listener);
  }

  synchronized QueryPort sql() {
    if (sql == null) {
      sql = new QueryPort(cluster, password, options, retries);
    }
    return sql;
  }

  synchronized HttpPort http() {
    if (http == null) {
      http = new HttpPort(cluster, password, options);
    }
    return http;
  }

  /** Returns the databases that the user can see, less Doris's own. */
  public List<String> databases() {
    return sql()
        .query("list the databases", "SHOW DATABASES", List.of(), row -> row.getString(1))
        .stream()
        .filter(name -> !SYSTEM_DATABASES.contains(name))
        .toList();
  }

  /** Returns the secret itself, for a connector that logs in by itself. */
  public String password() {
    return password.reveal();
  }

  /** Fails unless the user may read the table. */
  public void requireReadable(String database, String table) {
    sql()
        .execute(
            "read " + database + "." + table,
            "SELECT 1 FROM %s.%s LIMIT 0".formatted(Sql.name(database), Sql.name(table)),
            List.of());
  }

  public List<String> tables(String database) {
    return sql()
        .query(
            "list the tables of " + database,
            "SELECT TABLE_NAME FROM information_schema.tables WHERE TABLE_SCHEMA = ?"
                + Sql.ALL_ROWS,
            List.of(database),
            row -> row.getString(1));
  }

  public boolean hasRows(String database, String table) {
    String first = "SELECT 1 FROM %s.%s LIMIT 1".formatted(Sql.name(database), Sql.name(table));
    return !sql().query("read " + database + "." + table, first, List.of(), row -> true).isEmpty();
  }

  /** Returns nothing if the user can see no such table. */
  public Optional<TableDescription> describe(String database, String table) {
    return TableDescription.read(sql(), database, table);
  }

  @Override
  public synchronized void close() {
    if (sql != null) {
      sql.close();
    }
    if (http != null) {
      http.close();
    }
  }
}
