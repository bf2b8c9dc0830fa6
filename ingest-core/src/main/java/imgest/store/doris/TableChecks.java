package imgest.store.doris;

import imgest.api.Listener;
import imgest.store.Checklist;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Checks a table, and what the user may do with it. */
record TableChecks(DorisClient client, DorisAddress address, Checklist list) {
  void run() {
    new QueryChecks(client, list).run();
    LoadChecks loads = new LoadChecks(client, list, address.database(), address.table());
    loads.run();
    list.check(
        "privileges",
        () -> {
          loads.requirePrivilege();
          return privileges();
        });
    list.check("table", this::columns);
    list.check("index", this::index);
    list.check("search", this::search);
  }

  private String privileges() {
    if (client.tables(address.database()).contains(address.table())) {
      client
          .sql()
          .execute(
              "read " + address.name(),
              "SELECT 1 FROM " + address.sqlName() + " LIMIT 1",
              List.of());
      return "may load and select";
    }
    return mayCreate()
        ? "may load"
        : list.warn(
            "%s has no CREATE_PRIV, and there is no such table. Grant it, or have the table made from `imgest ddl`."
                .formatted(client.cluster.user()));
  }

  /** Says no only if no grant at any level could allow it. */
  private boolean mayCreate() {
    String grants =
        String.join(
            " ",
            client
                .sql()
                .query(
                    "read the grants",
                    "SHOW GRANTS",
                    List.of(),
                    row -> {
                      StringBuilder cells = new StringBuilder();
                      for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
                        cells.append(row.getString(column)).append(' ');
                      }
                      return cells.toString();
                    }));
    return Pattern.compile("(?i)(create|admin)_priv").matcher(grants).find();
  }

  private Optional<Table> table() {
    return client
        .describe(address.database(), address.table())
        .map(description -> Table.of(address, description, client.options));
  }

  private String columns() {
    Table table = table().orElse(null);
    if (table == null) {
      return address.name() + " does not exist yet; `imgest run` creates it";
    }
    table.requireWritable(client.options);
    LoadFormats formats = new LoadFormats(table, client.options.loadFormat(), Listener.SILENT);
    return "%s; fills %s; loads %s"
        .formatted(
            table.keys(),
            table.ownColumns().stream()
                .map(TableDescription.TableColumn::name)
                .collect(Collectors.joining(", ")),
            formats.forRows(List.of()).headers().get("format"));
  }

  private String search() {
    return table()
        .filter(table -> table.index() != null)
        .map(table -> new SearchCheck(client, table, list).run())
        .orElse("not tried: there is no ANN index");
  }

  private String index() {
    Table table = table().orElse(null);
    if (table == null) {
      return "will be HNSW";
    }
    return table.index() != null
        ? table.index().describe()
        : list.warn(
            "There is no ANN index on %s, so each search reads the whole table. `imgest ddl` shows a table with one."
                .formatted(table.vector().name()));
  }
}
