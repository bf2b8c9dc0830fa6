package imgest.testkit.doris.storage;

import imgest.testkit.doris.Privilege;
import imgest.testkit.doris.ServerKind;
import imgest.testkit.doris.net.FrontendAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Everything the servers share: users, databases and the number of backends. */
public final class Cluster {
  private final ServerKind kind;
  private final FrontendAddress frontend;
  private final Map<String, User> users = new ConcurrentHashMap<>();
  private final Map<String, Database> databases = new ConcurrentSkipListMap<>();
  private final AtomicLong transactionIds = new AtomicLong(1000);
  private volatile int backendCount = 1;
  private volatile boolean follower;
  private volatile boolean indexOutOfMemory;
  private final AtomicInteger createsBeforeDisks = new AtomicInteger();
  private final Map<String, String> globalVariables = new ConcurrentHashMap<>();
  private final Set<String> withheldVariables = ConcurrentHashMap.newKeySet();
  private final Searches searches = new Searches();
  private final Map<Table, List<Row>> replayed = new ConcurrentHashMap<>();

  public Cluster(ServerKind kind, FrontendAddress frontend) {
    this.frontend = frontend;
    this.kind = kind;
    users.put("root", new User("root", "", Set.of(Privilege.NODE, Privilege.ADMIN)));
  }

  public ServerKind kind() {
    return kind;
  }

  public FrontendAddress frontend() {
    return frontend;
  }

  public int backendCount() {
    return backendCount;
  }

  public void setBackendCount(int count) {
    backendCount = count;
  }

  public void reportDisksAfter(int creates) {
    createsBeforeDisks.set(creates);
  }

  /** Says whether the backends have reported their disks, and counts this CREATE if not. */
  boolean hasDisksForCreate() {
    return createsBeforeDisks.getAndUpdate(left -> Math.max(0, left - 1)) == 0;
  }

  public boolean isIndexOutOfMemory() {
    return indexOutOfMemory;
  }

  public void setIndexOutOfMemory(boolean outOfMemory) {
    indexOutOfMemory = outOfMemory;
  }

  /** Returns the values that each new session starts with, in place of the defaults. */
  public Map<String, String> globalVariables() {
    return globalVariables;
  }

  /** Returns the variables that new sessions do not have. */
  public Set<String> withheldVariables() {
    return withheldVariables;
  }

  public Searches searches() {
    return searches;
  }

  public void queryThroughFollower() {
    follower = true;
  }

  /** Returns what a query sees. A follower keeps showing that until {@link #sync}. */
  public List<Row> scan(Table table) {
    return follower ? replayed.computeIfAbsent(table, Table::scan) : table.scan();
  }

  public void sync() {
    replayed.clear();
  }

  public void addUser(User user) {
    users.put(user.name(), user);
  }

  public Optional<User> findUser(String name) {
    return Optional.ofNullable(users.get(name));
  }

  /** Returns false if the database was already there. */
  public boolean createDatabase(String name) {
    return databases.putIfAbsent(name, new Database(name, transactionIds)) == null;
  }

  /** Returns false if there was no such database. */
  public boolean dropDatabase(String name) {
    return databases.remove(name) != null;
  }

  public Optional<Database> findDatabase(String name) {
    return Optional.ofNullable(databases.get(name));
  }

  public Database database(String name) {
    return findDatabase(name)
        .orElseThrow(() -> DorisException.coded(1049, "42000", "Unknown database '" + name + "'"));
  }

  public List<Database> databasesSeenBy(User user) {
    return user.seesTables() ? List.copyOf(databases.values()) : List.of();
  }
}
