package imgest.cli.dataset;

import imgest.Imgest;
import imgest.api.Location;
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
          "A file or folder, which need not exist. Whole names match: /a/b leaves /a/bc alone.")
  private Location path;

  @Override
  public Integer call() {
    try (Imgest imgest = open(path)) {
      return report("removed", imgest.remove(path, dryRun), path);
    }
  }
}
