package imgest.cli.catalog;

import imgest.api.ImgestException;
import imgest.cli.command.ExitCodes;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "list",
    description = "Prints the saved catalogs.",
    footer = "  imgest catalog list")
final class CatalogListCommand extends CatalogAction {
  @Override
  public Integer call() {
    List<String> names = catalogs().names();
    if (names.isEmpty()) {
      console().note("There are no catalogs. Add one with `imgest catalog add`.");
    }
    int exitCode = ExitCodes.DONE;
    for (String name : names) {
      try {
        print(catalogs().get(name), catalogs().snapshot(name));
      } catch (ImgestException e) {
        console().note(e.getMessage());
        exitCode = ExitCodes.FAILED;
      }
    }
    return exitCode;
  }
}
