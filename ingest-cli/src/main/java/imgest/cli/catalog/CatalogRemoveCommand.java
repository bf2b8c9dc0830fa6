package imgest.cli.catalog;

import imgest.cli.command.ExitCodes;
import imgest.cli.common.Fields;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "remove",
    description = "Forgets a catalog and its synced copy. The cluster is not touched.",
    footer = "  imgest catalog remove prod")
final class CatalogRemoveCommand extends CatalogAction {
  @Parameters(paramLabel = "NAME", description = "The catalog.")
  private String name;

  @Override
  public Integer call() {
    catalogs().remove(name);
    print("removed", Fields.of("name", name), "Removed the catalog " + name);
    return ExitCodes.DONE;
  }
}
