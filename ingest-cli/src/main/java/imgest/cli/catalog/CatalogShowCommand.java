package imgest.cli.catalog;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.catalog.Catalog;
import imgest.catalog.Snapshot;
import imgest.cli.command.ExitCodes;
import imgest.cli.common.Fields;
import imgest.store.doris.TableDescription;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "show",
    description =
        "Prints a catalog, a database or a table from the synced copy. Contacts no server.",
    footer = {"  imgest catalog show prod", "  imgest catalog show prod.demo.images"})
final class CatalogShowCommand extends CatalogAction {
  @Parameters(paramLabel = "NAME[.DB[.TABLE]]", description = "What to show.")
  private String subject;

  @Override
  public Integer call() {
    String[] parts = subject.split("\\.", 3);
    Catalog catalog = catalogs().get(parts[0]);
    Optional<Snapshot> synced = catalogs().snapshot(parts[0]);
    print(catalog, synced);
    Snapshot snapshot = synced.orElse(Snapshot.EMPTY);
    if (parts.length == 1) {
      snapshot
          .databases()
          .forEach(
              (name, tables) ->
                  print(
                      "database",
                      Fields.of("name", name, "tables", tables.size()),
                      "  %s (tables: %s)".formatted(name, tables.size())));
      return ExitCodes.DONE;
    }
    String database = parts[1].isEmpty() ? catalog.database() : parts[1];
    Map<String, TableDescription> tables =
        find(snapshot.databases(), database, "database", catalog);
    if (parts.length == 2) {
      tables.values().forEach(this::printTable);
      return ExitCodes.DONE;
    }
    TableDescription table = find(tables, parts[2], "table", catalog);
    printTable(table);
    for (TableDescription.TableColumn column : table.columns()) {
      print(
          "column",
          Fields.of(
              "name",
              column.name(),
              "column_type",
              column.type(),
              "nullable",
              column.nullable(),
              "key",
              column.key(),
              "comment",
              column.comment()),
          "    " + column.name() + ": " + column.summary());
    }
    for (TableDescription.AnnIndex index : table.annIndexes()) {
      print(
          "index",
          Fields.of(
              "name", index.name(), "column", index.column(), "properties", index.properties()),
          "    index " + index.name() + ": " + index.summary());
    }
    return ExitCodes.DONE;
  }

  private void printTable(TableDescription table) {
    print(
        "table",
        Fields.of(
            "name",
            table.name(),
            "key_model",
            table.keyModel().name().toLowerCase(Locale.ROOT),
            "comment",
            table.comment()),
        "  " + table.name() + ": " + table.summary());
  }

  private static <T> T find(Map<String, T> items, String name, String kind, Catalog catalog) {
    T found = items.get(name);
    if (found == null) {
      throw new ImgestException(
          ErrorCode.STORE_NOT_FOUND,
          "The synced copy has no %s \"%s\". Check its letter case, or run `imgest catalog sync %s`."
              .formatted(kind, name, catalog.name()));
    }
    return found;
  }
}
