package imgest.store.doris;

import imgest.api.DorisOptions;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.VectorSpace;
import imgest.row.Schema;
import imgest.store.Checklist;
import imgest.store.RowReader;
import imgest.store.StoreLocation;
import imgest.store.StoreRecord;
import imgest.store.WritableStore;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A Doris table that is a store, or will be. It connects when it is first opened. */
public final class DorisLocation implements StoreLocation {
  private final DorisAddress address;
  private final DorisClient client;
  private final DorisOptions options;
  private final PendingLoads pending;
  private final Set<String> warnings = new HashSet<>();

  /** It closes the client. The folder keeps the labels of unconfirmed loads between runs. */
  public DorisLocation(DorisAddress address, DorisClient client, Path pendingLoads) {
    this.address = address;
    this.client = client;
    this.options = client.options;
    this.pending = new PendingLoads(pendingLoads);
  }

  @Override
  public String name() {
    return address.name();
  }

  @Override
  public synchronized Optional<RowReader> openForReading() {
    return table(null).map(table -> store(table, width(table), false));
  }

  @Override
  public synchronized Optional<WritableStore> openForWriting(Schema carried) {
    Table table = table(carried).orElse(null);
    if (table == null) {
      return Optional.empty();
    }
    int width = width(table);
    table.requireWritable(options);
    awaitEarlierLoads();
    // With no width, it takes that of the first model that writes to it, as a new table would.
    return width == 0 ? Optional.empty() : Optional.of(store(table, width, true));
  }

  @Override
  public synchronized WritableStore create(VectorSpace space, int dimension, Schema carried) {
    if (table(carried).isEmpty()) {
      new TableCreator(client.sql(), address, options, carried)
          .create(new StoreRecord(dimension, space));
    }
    Table table =
        table(carried)
            .orElseThrow(
                () ->
                    new ImgestException(
                        ErrorCode.STORE_REFUSED,
                        "Cannot find %s after creating it. Check the letter case of its name, and that the user has SELECT_PRIV on it."
                            .formatted(name())));
    table.requireWritable(options);
    int width = width(table);
    return store(table, width == 0 ? dimension : width, true);
  }

  @Override
  public void requireReachable() {
    LoadChecks.require(client, address.database(), address.table());
  }

  public DorisAddress address() {
    return address;
  }

  /** Returns the variables with which another process logs in as this one does. They are secret. */
  public Map<String, String> login() {
    return Map.of(Password.VARIABLE, client.password.reveal());
  }

  /** Returns the certificates to trust, whether a setting or a catalog named them. */
  public Optional<Path> caFile() {
    return Optional.ofNullable(client.cluster.caFile());
  }

  @Override
  public void examine(Checklist list) {
    new TableChecks(client, address, list).run();
  }

  private void awaitEarlierLoads() {
    for (String label : pending.labels()) {
      new LoadStates(client.http(), address.database(), client.retries).awaitEnd(label);
      client.sql().catchUp();
      pending.remove(label);
    }
  }

  /** Takes the columns that a writer brings, or null for a reader. */
  private Optional<Table> table(@Nullable Schema carried) {
    return client
        .describe(address.database(), address.table())
        .map(description -> Table.of(address, description, options, carried));
  }

  /** Returns 0 for an empty table that states no width. */
  private int width(Table table) {
    if (table.index() != null) {
      return table.index().dimension();
    }
    if (table.record() != null) {
      return table.record().dimension();
    }
    String vector = Sql.name(table.vector().name());
    String sample =
        "SELECT %s FROM %s WHERE %s IS NOT NULL LIMIT 1"
            .formatted(vector, address.sqlName(), vector);
    return client
        .sql()
        .query("read " + name(), sample, List.of(), row -> Sql.parseVector(row.getString(1)).length)
        .stream()
        .findFirst()
        .orElse(0);
  }

  private DorisStore store(Table table, int width, boolean writable) {
    VectorIndex index = table.index();
    if (index == null) {
      warnOnce(
          "%s has no ANN index on %s, so each search reads the whole table"
              .formatted(name(), table.vector().name()));
    } else if (options.dialect() != null
        && index.baidu() != (options.dialect() == DorisOptions.Dialect.BAIDU)) {
      warnOnce(
          "--dialect %s is ignored: %s has a %s"
              .formatted(options.dialect(), name(), index.describe()));
    }
    TableWriter writer =
        writable
            ? new TableWriter(
                table, width, client.sql(), new StreamLoader(client, table, pending), options)
            : null;
    return new DorisStore(table, width, client, writer);
  }

  private void warnOnce(String message) {
    if (warnings.add(message)) {
      client.listener.warning(message);
    }
  }

  @Override
  public void close() {
    client.close();
  }
}
