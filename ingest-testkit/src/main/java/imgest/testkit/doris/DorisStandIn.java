package imgest.testkit.doris;

import imgest.testkit.doris.fault.Countdown;
import imgest.testkit.doris.fault.FaultPlan;
import imgest.testkit.doris.fault.Faults;
import imgest.testkit.doris.fault.Restarts;
import imgest.testkit.doris.http.Backend;
import imgest.testkit.doris.http.Frontend;
import imgest.testkit.doris.http.HttpProtocol;
import imgest.testkit.doris.mysql.MysqlProtocol;
import imgest.testkit.doris.net.BackendAddress;
import imgest.testkit.doris.net.FrontendAddress;
import imgest.testkit.doris.net.LoopbackServer;
import imgest.testkit.doris.net.Tls;
import imgest.testkit.doris.scan.Plans;
import imgest.testkit.doris.scan.ScanProtocol;
import imgest.testkit.doris.sql.Session;
import imgest.testkit.doris.storage.Cluster;
import imgest.testkit.doris.storage.Column;
import imgest.testkit.doris.storage.Row;
import imgest.testkit.doris.storage.Table;
import imgest.testkit.doris.storage.User;
import imgest.testkit.doris.storage.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * A Doris cluster for tests, in memory, on four loopback ports. It is thread-safe. The user {@code
 * root} has an empty password and every privilege.
 *
 * <p>It is stricter than Doris in one deliberate way. On a table with an ANN index, a top-K query
 * fails if Doris would silently answer it by a full scan, or if its {@code hnsw_ef_search} is below
 * its LIMIT. Sorting by an exact function such as {@code inner_product} is allowed.
 */
public final class DorisStandIn implements AutoCloseable {
  /** The name of the table that {@link #createReferenceTable} creates. */
  public static final String REFERENCE_TABLE = "test_only_image";

  private static final String REFERENCE_DEFINITION =
      """
      (
        `images` varchar(2560) NULL DEFAULT "",
        `embedding` array<float> NOT NULL,
        INDEX index_emb (`embedding`) USING ANN PROPERTIES(
          "algorithm" = "hnsw", "dimension" = "4096", "distance" = "cosine",
          "hnsw_efConstruction" = "200", "hnsw_m" = "16")
      ) ENGINE=OLAP
      UNIQUE KEY(`images`)
      DISTRIBUTED BY HASH(`images`) BUCKETS 10
      """;

  private final Cluster cluster;
  private final Queue<String> statements = new ConcurrentLinkedQueue<>();
  private final Queue<LoadRecord> loads = new ConcurrentLinkedQueue<>();
  private final Servers servers;
  private final Faults faults;

  DorisStandIn(ServerKind kind, Servers.Ports ports, @Nullable Tls tls) {
    servers = Servers.bind(ports, tls == null ? "http" : "https");
    cluster =
        new Cluster(kind, new FrontendAddress(servers.queries().port(), servers.frontend().port()));
    Restarts restarts = new Restarts(List.of(servers.queries(), servers.frontend()));
    faults = new Faults(new FaultPlan(), new Countdown(), restarts);
    BackendAddress address = servers.address();
    Backend backend = new Backend(cluster, address, faults, loads::add);
    Plans plans = new Plans();
    Frontend frontend = new Frontend(cluster, address, faults, plans);
    MysqlProtocol mysql = new MysqlProtocol(cluster, address, faults.plan(), tls, statements::add);
    servers.backend().start(new HttpProtocol(backend::handle, tls));
    servers.scans().start(new ScanProtocol(plans));
    servers.frontend().start(restarts.guard(new HttpProtocol(frontend::handle, tls)));
    servers.queries().start(restarts.guard(mysql));
  }

  /** Starts an empty cluster with one backend. */
  public static DorisStandIn start(ServerKind kind) {
    return new DorisStandIn(kind, Servers.Ports.FREE, null);
  }

  /** Starts a cluster whose HTTP ports speak only HTTPS, and whose query port offers TLS. */
  public static DorisStandIn startWithTls(ServerKind kind, SSLContext context) {
    return new DorisStandIn(kind, Servers.Ports.FREE, new Tls(context));
  }

  public int queryPort() {
    return servers.queries().port();
  }

  public int feHttpPort() {
    return servers.frontend().port();
  }

  public int beHttpPort() {
    return servers.backend().port();
  }

  /** Returns the backend's Thrift port, from which connectors read. It never speaks TLS. */
  public int beScanPort() {
    return servers.scans().port();
  }

  /** Returns {@code doris://user@127.0.0.1:QUERY/db/table?http=127.0.0.1:FEHTTP}. */
  public String storeUri(String user, String db, String table) {
    return "doris://%s@%s:%s/%s/%s?http=%s:%s"
        .formatted(
            user, LoopbackServer.HOST, queryPort(), db, table, LoopbackServer.HOST, feHttpPort());
  }

  /** Adds a user, or replaces the one of that name. A user with no privilege sees no tables. */
  public void addUser(String name, String password, Privilege... privileges) {
    cluster.addUser(new User(name, password, Set.copyOf(Arrays.asList(privileges))));
  }

  /** Sets how many live backends the cluster reports. With none, loads are not redirected. */
  public void setBackendCount(int count) {
    if (count < 0) {
      throw new IllegalArgumentException("Cannot have " + count + " backends");
    }
    cluster.setBackendCount(count);
  }

  /** Refuses so many CREATE TABLEs, as a cluster does whose backends have not reported a disk. */
  public void reportDisksAfter(int creates) {
    cluster.reportDisksAfter(creates);
  }

  /** Fails each load into an ANN index, however small, as a backend too small for it does. */
  public void setIndexOutOfMemory(boolean outOfMemory) {
    cluster.setIndexOutOfMemory(outOfMemory);
  }

  /** Gives a variable this value in each new session, as {@code SET GLOBAL} does. */
  public void setGlobal(String variable, String value) {
    cluster.globalVariables().put(variable, value);
  }

  /** Has new sessions refuse a variable as unknown, as a managed service may. */
  public void withholdVariable(String variable) {
    cluster.withheldVariables().add(variable);
  }

  /**
   * From now on, a search by ANN index of a table with over 64 equal vectors finds only those. That
   * is the worst case of Faiss's HNSW index, where most such searches end so.
   */
  public void letCopiesTrapSearches() {
    cluster.searches().letCopiesTrap();
  }

  /** Returns how many searches passed over their ANN index because of the delete sign's filter. */
  public int fullScans() {
    return cluster.searches().fullScans();
  }

  /**
   * Queues one fault for each of the next load attempts, whether they start at the frontend or go
   * straight to the backend. The choices that a fault leaves open follow the seed last given to
   * {@link #injectFaults}, or 0.
   */
  public void failNextLoads(Fault... next) {
    faults.plan().queue(List.of(next));
  }

  /**
   * Makes each load attempt meet any one fault with the probability {@code rate}, until {@code
   * budget} of them have fired. A quarter as often, a statement's connection is reset before or
   * after it is applied; the statements that set a session up are spared.
   */
  public void injectFaults(long seed, double rate, int budget) {
    faults.plan().randomize(seed, rate, budget);
  }

  /**
   * Returns the faults that fired, oldest first. One whose load was refused too early for it to
   * matter, such as a publish timeout for a label already used, is left out.
   */
  public List<Fault> injectedFaults() {
    return faults.plan().fired();
  }

  /** Takes the frontend away, until {@link #settle}. */
  public void beginOutage() {
    faults.restarts().beginOutage();
  }

  /** Lets running loads commit or abort, committed ones become visible, and a restart end. */
  public void settle() {
    faults.pending().finish();
    faults.restarts().finish();
  }

  /** Makes the cluster name a closed port as its backend's, as it does behind Docker's NAT. */
  public void advertiseUnreachableBackend(boolean unreachable) {
    servers.address().setUnreachable(unreachable);
  }

  /** Makes the query port a lagging follower's: it shows a load only after SYNC or DELETE. */
  public void queryThroughFollower() {
    cluster.queryThroughFollower();
  }

  /** Has SHOW CREATE TABLE refuse this table, as it does an asynchronous materialized view. */
  public void markAsMaterializedView(String db, String table) {
    cluster.database(db).table(table).markAsMaterializedView();
  }

  /** Makes redirects say {@code http://}, as a real frontend's do, whatever the backend speaks. */
  public void redirectToPlainHttp() {
    servers.address().redirectToPlainHttp();
  }

  /** Closes the frontend's HTTP port for good, and leaves the others open. */
  public void stopFrontendHttp() {
    servers.frontend().close();
  }

  /**
   * Runs one statement in a fresh session with every privilege. It is left out of {@link
   * #statements}.
   *
   * @throws DorisException if it is refused
   */
  public void execute(String sql) {
    new Session(cluster, new User("root", "", Set.of(Privilege.ADMIN)), servers.address())
        .execute(sql);
  }

  /**
   * Creates the database if need be, and in it the table of Baidu DataBuilder's guide.
   *
   * @throws DorisException on an Apache server, which does not know that dialect
   */
  public void createReferenceTable(String db) {
    String database = "`" + db.replace("`", "``") + "`";
    execute("CREATE DATABASE IF NOT EXISTS " + database);
    execute("CREATE TABLE " + database + "." + REFERENCE_TABLE + REFERENCE_DEFINITION);
  }

  /**
   * Returns a copy of the visible rows in key order, each from column name to value.
   * ARRAY&lt;FLOAT&gt; is {@code float[]}, BIGINT is Long, the narrower integers are Integer,
   * LARGEINT is BigInteger, DECIMAL is BigDecimal, DATE is LocalDate, DATETIME is LocalDateTime,
   * and NULL is null. Other arrays, and a vector that holds a NULL, are Lists; a MAP is a Map, and
   * so is a STRUCT, with its fields in order.
   *
   * @throws DorisException if there is no such table
   */
  public List<Map<String, @Nullable Object>> rows(String db, String table) {
    Table stored = cluster.database(db).table(table);
    List<Column> columns = stored.schema().columns();
    List<Map<String, @Nullable Object>> rows = new ArrayList<>();
    for (Row row : stored.rowsInKeyOrder()) {
      Map<String, @Nullable Object> values = new LinkedHashMap<>();
      for (int i = 0; i < columns.size(); i++) {
        values.put(columns.get(i).name(), Values.copy(row.get(i)));
      }
      rows.add(values);
    }
    return rows;
  }

  /** Returns the SQL received on the query port, oldest first, a driver's own included. */
  public List<String> statements() {
    return List.copyOf(statements);
  }

  /** Returns the loads that reached the backend, in the order they ended. */
  public List<LoadRecord> loads() {
    return List.copyOf(loads);
  }

  /** Closes every socket and waits for every thread. Closing again does nothing. */
  @Override
  public void close() {
    servers.close();
  }
}
