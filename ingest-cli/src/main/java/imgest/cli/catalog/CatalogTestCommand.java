package imgest.cli.catalog;

import imgest.cli.command.ExitCodes;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "test",
    description = "Checks the query and the HTTP addresses, each by itself.",
    footer = "  imgest catalog test prod")
final class CatalogTestCommand extends CatalogAction {
  @Parameters(paramLabel = "NAME", description = "The catalog.")
  private String name;

  @Override
  public Integer call() {
    return passesTest(catalogs().get(name)) ? ExitCodes.DONE : ExitCodes.FAILED;
  }
}
