package imgest.cli.catalog;

import imgest.catalog.Catalog;
import imgest.cli.command.ExitCodes;
import java.util.Collections;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "edit",
    description =
        "Changes some of a catalog's settings, and tests the result. An empty value clears one.",
    footer = "  imgest catalog edit prod --be 127.0.0.1:8040")
final class CatalogEditCommand extends CatalogAction {
  @Parameters(paramLabel = "NAME", description = "The catalog.")
  private String name;

  @Mixin private ConnectionOptions connection;

  @Override
  public Integer call() {
    Catalog old = catalogs().get(name);
    Catalog changed = connection.change(old, console());
    if (!save(changed, connection.untested)) {
      return ExitCodes.FAILED;
    }
    if (Collections.disjoint(old.cluster().query(), changed.cluster().query())) {
      // It may describe another cluster.
      catalogs().forgetSnapshot(name);
    }
    return ExitCodes.DONE;
  }
}
