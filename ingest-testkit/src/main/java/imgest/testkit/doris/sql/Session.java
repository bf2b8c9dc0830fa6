package imgest.testkit.doris.sql;

import imgest.testkit.doris.Privilege;
import imgest.testkit.doris.net.BackendAddress;
import imgest.testkit.doris.storage.Cluster;
import imgest.testkit.doris.storage.DorisException;
import imgest.testkit.doris.storage.Table;
import imgest.testkit.doris.storage.User;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One client's user, current database and variables. Use it from one thread. */
public final class Session {
  private final Cluster cluster;
  private final User user;
  private final BackendAddress backend;
  private final Variables variables;
  private @Nullable String database;
  private String queryId = "Not Available";
  private String lastQueryId = queryId;

  public Session(Cluster cluster, User user, BackendAddress backend) {
    this.cluster = cluster;
    this.user = user;
    this.backend = backend;
    this.variables = new Variables(cluster);
  }

  /**
   * Runs one statement.
   *
   * @throws DorisException if it is refused
   */
  public Result execute(String sql) {
    UUID id = UUID.randomUUID();
    lastQueryId = queryId;
    queryId = "%x-%x".formatted(id.getMostSignificantBits(), id.getLeastSignificantBits());
    return new CommandParser(sql, this).parse().get();
  }

  /** Makes a database the current one, if it exists and the user may see it. */
  public void use(String name) {
    if (!InformationSchema.systemDatabases(user).contains(name)
        && !InformationSchema.isNamed(name)) {
      if (!user.seesTables()) {
        throw user.deniedDatabase(name);
      }
      cluster.database(name);
    }
    database = name;
  }

  Cluster cluster() {
    return cluster;
  }

  User user() {
    return user;
  }

  String queryId() {
    return queryId;
  }

  String lastQueryId() {
    return lastQueryId;
  }

  int backendPort() {
    return backend.port();
  }

  Variables variables() {
    return variables;
  }

  @Nullable String currentDatabase() {
    return database;
  }

  String databaseOr(@Nullable String named) {
    String name = named != null ? named : database;
    if (name == null) {
      throw DorisException.coded(1046, "3D000", "No database selected");
    }
    return name;
  }

  /** Finds a table for a query or a write, whose errors differ from those of SHOW and DDL. */
  Table plannedTable(TableName name, Privilege privilege) {
    String databaseName = databaseOr(name.database());
    Table table =
        cluster
            .findDatabase(databaseName)
            .orElseThrow(() -> DorisException.of("Database [" + databaseName + "] does not exist."))
            .findTable(name.table())
            .orElseThrow(
                () ->
                    DorisException.of(
                        "Table [%s] does not exist in database [%s]."
                            .formatted(name.table(), databaseName)));
    if (privilege == Privilege.SELECT && !user.has(privilege)) {
      throw DorisException.of(
          "Permission denied: user ['%s'@'%%'] does not have privilege for [SELECT] command on [internal].[%s].[%s]"
              .formatted(user.name(), databaseName, name.table()));
    }
    user.requireOnTable(privilege, databaseName + ": " + name.table());
    return table;
  }
}
