package imgest.cli.catalog;

import imgest.catalog.Catalogs;
import imgest.cli.command.ExitCodes;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "add",
    description = "Tests a connection, and saves it under a name.",
    footer =
        "  imgest catalog add prod --query fe:9030 --http fe:8030 --user ingest --password-stdin")
final class CatalogAddCommand extends CatalogAction {
  @Parameters(paramLabel = "NAME", description = "Letters, digits, _ and -.")
  private String name;

  @Mixin private ConnectionOptions connection;

  @Override
  public Integer call() {
    String checked = Catalogs.checkedName(name);
    if (catalogs().has(checked)) {
      throw wrongUsage(
          "There is a catalog %1$s already. Change it with `imgest catalog edit %1$s`."
              .formatted(checked));
    }
    return save(connection.create(checked, invocation()), connection.untested)
        ? ExitCodes.DONE
        : ExitCodes.FAILED;
  }
}
