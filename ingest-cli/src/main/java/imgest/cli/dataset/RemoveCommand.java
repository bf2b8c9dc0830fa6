package imgest.cli.dataset;

import imgest.Imgest;
import imgest.api.Location;
import imgest.source.Locations;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "remove",
    description =
        "Deletes the rows of a file, or of all under a folder. The files are not touched.",
    footer = "  imgest remove /photos/2019 --store index --dry-run")
public final class RemoveCommand extends EditCommand {
  @Parameters(
      paramLabel = "PREFIX",
      description =
          "A file or folder, which need not exist, or a key that is not a path. Whole names match:"
              + " /a/b leaves /a/bc alone.")
  private String prefix;

  @Override
  public Integer call() {
    Location path = Locations.typed(prefix);
    try (Imgest imgest = open(path)) {
      long rows = imgest.remove(path, dryRun);
      boolean mayBeAKey = rows == 0 && !Locations.text(path).equals(prefix);
      return report("removed", mayBeAKey ? imgest.removeItem(prefix, dryRun) : rows, path);
    }
  }
}
