package imgest.cluster.sync;

import imgest.api.DorisOptions;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.store.doris.DorisAddress;
import imgest.store.doris.DorisClient;
import imgest.store.doris.LoadChecks;
import imgest.store.doris.Password;
import imgest.store.doris.TableDescription;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Checks the Doris table of a sync before any row is sent: the way to it, and its columns. */
record SyncTarget(SyncSettings settings, Listener listener) {
  /** An incremental sync with no snapshot to start from must not double the rows that are there. */
  void check(Map<String, String> columns, boolean startsOver) {
    DorisAddress address = settings.target;
    try (DorisClient client =
        new DorisClient(
            address.cluster(),
            new Password(settings.password),
            new DorisOptions().retries(2),
            listener)) {
      requireReachable(client);
      Optional<TableDescription> table = describe(client);
      table.ifPresent(found -> compare(columns, found));
      if (startsOver
          && table.filter(found -> !found.keyModel().isUnique()).isPresent()
          && client.hasRows(address.database(), address.table())) {
        throw new ImgestException(
            ErrorCode.STATE_UNAVAILABLE,
            "Cannot sync incrementally: no earlier sync with these settings is recorded, and %s has rows that copying all would double. Use the earlier --state-dir and --doris-fenodes, or sync once without --incremental."
                .formatted(name()));
      }
    }
  }

  private void requireReachable(DorisClient client) {
    try {
      LoadChecks.require(client, settings.target.database(), settings.target.table());
    } catch (ImgestException e) {
      throw e.code() != ErrorCode.STORE_UNAVAILABLE
          ? e
          : new ImgestException(
              e.code(),
              e.getMessage() + " A sync takes the FEs' HTTP addresses from --doris-fenodes.",
              e);
    }
  }

  /**
   * A job that reaches only the HTTP port, or a table in one of Baidu's catalogs, can still be
   * loaded.
   */
  private Optional<TableDescription> describe(DorisClient client) {
    DorisAddress address = settings.target;
    Optional<TableDescription> table;
    try {
      table = client.describe(address.database(), address.table());
    } catch (ImgestException e) {
      listener.warning(
          "The schemas are not compared. " + e.getMessage() + " See --doris-query-port.");
      return Optional.empty();
    }
    if (table.isEmpty() && settings.dorisCatalog.isEmpty()) {
      throw new ImgestException(
          ErrorCode.STORE_NOT_FOUND,
          "Doris has no table %s. Create it with the same columns, or check the names."
              .formatted(name()));
    }
    if (table.isEmpty()) {
      listener.warning(
          "The schemas are not compared: the query port does not show " + name() + ".");
    }
    return table;
  }

  private String name() {
    return settings.target.database() + "." + settings.target.table();
  }

  private void compare(Map<String, String> columns, TableDescription table) {
    Map<String, TableDescription.TableColumn> unfilled =
        new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    table.columns().forEach(column -> unfilled.put(column.name(), column));
    List<String> mismatches = new ArrayList<>();
    columns.forEach(
        (column, type) -> {
          TableDescription.TableColumn theirs = unfilled.remove(column);
          String both =
              "%s is %s in Iceberg, and %s in Doris"
                  .formatted(column, type, theirs == null ? "missing" : theirs.type());
          switch (theirs == null ? ColumnFit.Fit.NONE : ColumnFit.of(type, theirs.type())) {
            case NONE -> mismatches.add(both);
            case INEXACT ->
                listener.warning(both + ", so values may be rounded, converted or refused.");
            case EXACT -> {}
          }
        });
    for (TableDescription.TableColumn column : unfilled.values()) {
      if (column.key() && table.keyModel() != TableDescription.KeyModel.DUPLICATE) {
        mismatches.add(
            column.name()
                + " is a key in Doris and is not copied, so rows would replace each other");
      } else {
        listener.notice(column.name() + " is not copied, and gets its default in Doris");
      }
    }
    if (!mismatches.isEmpty()) {
      throw new ImgestException(
          ErrorCode.STORE_REFUSED,
          "Cannot sync into %s: the schemas differ.\n  %s\nNothing was copied. Change the Doris table, or choose columns with --columns."
              .formatted(name(), String.join("\n  ", mismatches)));
    }
  }
}
