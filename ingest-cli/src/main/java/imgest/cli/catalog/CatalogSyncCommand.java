package imgest.cli.catalog;

import imgest.catalog.Catalog;
import imgest.catalog.Change;
import imgest.catalog.Snapshot;
import imgest.cli.command.ExitCodes;
import imgest.cli.common.Fields;
import imgest.store.doris.DorisClient;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "sync",
    description = "Copies the cluster's metadata, and prints what has changed since the last copy.",
    footer = "  imgest catalog sync prod")
final class CatalogSyncCommand extends CatalogAction {
  @Parameters(paramLabel = "NAME", description = "The catalog.")
  private String name;

  @Override
  public Integer call() {
    Catalog catalog = catalogs().get(name);
    Snapshot before = catalogs().snapshot(name).orElse(Snapshot.EMPTY);
    Snapshot after;
    try (DorisClient client = connect(catalog)) {
      after = Snapshot.take(client, before, listener());
    }
    catalogs().save(name, after);
    List<Change> changes = Change.between(before, after);
    for (Change change : changes) {
      print(
          "change",
          Fields.of(
              "action",
              change.action(),
              "kind",
              change.kind(),
              "name",
              change.name(),
              "detail",
              change.detail()),
          "%s %s %s%s"
              .formatted(
                  change.action(),
                  change.kind(),
                  change.name(),
                  change.detail().isEmpty() ? "" : ": " + change.detail()));
    }
    int tables = after.databases().values().stream().mapToInt(Map::size).sum();
    print(
        "synced",
        Fields.of(
            "name",
            catalog.name(),
            "databases",
            after.databases().size(),
            "tables",
            tables,
            "changes",
            changes.size()),
        "Synced %s. Databases: %s; tables: %s; changes: %s"
            .formatted(catalog.name(), after.databases().size(), tables, changes.size()));
    return ExitCodes.DONE;
  }
}
