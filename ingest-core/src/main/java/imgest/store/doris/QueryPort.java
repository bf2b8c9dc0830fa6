package imgest.store.doris;

import static java.util.Objects.requireNonNullElse;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import imgest.api.DorisOptions;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** Pooled connections to the FEs' query port. Every statement sent here is safe to repeat. */
final class QueryPort implements AutoCloseable {
  private static final int ACCESS_DENIED = 1045;
  private static final int POOL_SIZE = 8;

  private final Cluster cluster;
  private final Password password;
  private final Retries retries;
  private final HikariDataSource pool;

  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  /** Connects at once, and does not retry: at first contact a wrong address is the likely cause. */
  QueryPort(Cluster cluster, Password password, DorisOptions options, Retries retries) {
    this.cluster = cluster;
    this.password = password;
    this.retries = retries;
    HikariConfig config = new HikariConfig();
    config.setDataSource(new FrontendDataSource(cluster, password, options.loadTimeout()));
    config.setMaximumPoolSize(POOL_SIZE);
    config.setMinimumIdle(0);
    config.setConnectionTimeout(
        FrontendDataSource.CONNECT_TIMEOUT.toMillis() * cluster.query().size());
    try {
      this.pool = new HikariDataSource(config);
    } catch (HikariPool.PoolInitializationException e) {
      throw explain("connect to Doris", requireNonNullElse(e.getCause(), e));
    }
  }

  /** Returns all rows. The action completes "Cannot ..." in an error. */
  <T> List<T> query(String action, String sql, List<?> parameters, RowReader<T> reader) {
    return retries.run(
        () -> {
          try (Connection connection = pool.getConnection();
              PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.size(); i++) {
              statement.setObject(i + 1, parameters.get(i));
            }
            List<T> rows = new ArrayList<>();
            if (statement.execute()) {
              try (ResultSet result = statement.getResultSet()) {
                while (result.next()) {
                  rows.add(reader.read(result));
                }
              }
            }
            return rows;
          } catch (SQLException e) {
            throw explain(action, e);
          }
        });
  }

  void execute(String action, String sql, List<?> parameters) {
    query(action, sql, parameters, row -> true);
  }

  /** Runs a query with its profile turned on, and returns the id under which the FE keeps that. */
  String profile(String action, String sql) {
    try (Connection connection = pool.getConnection()) {
      try (Statement statement = connection.createStatement()) {
        // The scan's counters are of the second level, and a cached result has none.
        statement.execute("SET enable_profile = true, profile_level = 2, enable_sql_cache = false");
        statement.execute(sql);
        try (ResultSet id = statement.executeQuery("SELECT last_query_id()")) {
          return id.next() ? requireNonNullElse(id.getString(1), "") : "";
        }
      } finally {
        pool.evictConnection(connection);
      }
    } catch (SQLException e) {
      throw explain(action, e);
    }
  }

  /** Makes this FE catch up with the master. Until then, a follower may not show a load. */
  void catchUp() {
    try {
      execute("catch up with the master FE", "SYNC", List.of());
    } catch (ImgestException e) {
      // Any user may SYNC, but a managed service's gateway may not pass it on.
      if (e.code() != ErrorCode.STORE_REFUSED) {
        throw e;
      }
    }
  }

  private ImgestException explain(String action, Throwable error) {
    // The pool wraps what kept it from connecting.
    Throwable cause = error.getCause() instanceof SQLException inner ? inner : error;
    String reason = password.scrub(ServerMessage.tidy(ImgestException.reason(cause)));
    if (cause instanceof SQLException sql && sql.getErrorCode() == ACCESS_DENIED) {
      return new ImgestException(
          ErrorCode.STORE_REFUSED,
          "Cannot log in to Doris as %s: %s. Check the user, and the password in DORIS_PASSWORD, --password-file or the catalog.%s"
              .formatted(cluster.user(), reason, password.hint()));
    }
    if (FrontendDataSource.isConnectionFault(cause)) {
      Throwable root = ImgestException.rootOf(cause);
      return new ImgestException(
          ErrorCode.STORE_UNAVAILABLE,
          "Cannot reach Doris's query port at %s: %s. %s"
              .formatted(
                  String.join(", ", cluster.query()),
                  password.scrub(ServerMessage.tidy(ImgestException.reason(root))),
                  Tls.remedy(cause)
                      .orElse(
                          "Check that the FE is running, and that this is its MySQL port (usually"
                              + " 9030).")));
    }
    return ServerMessage.failure(action, reason);
  }

  @Override
  public void close() {
    pool.close();
  }
}
