package imgest.cli.dataset;

import imgest.Imgest;
import imgest.api.Location;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "move",
    description =
        "Gives the rows of a folder or file the path that it has moved to. The files are not"
            + " touched.",
    footer = "  imgest move /mnt/old/photos /data/photos --store index")
public final class MoveCommand extends EditCommand {
  @Parameters(index = "0", paramLabel = "OLD", description = "Where it was.")
  private Location from;

  @Parameters(index = "1", paramLabel = "NEW", description = "Where it is.")
  private Location to;

  @Override
  public Integer call() {
    try (Imgest imgest = open(from, to)) {
      return report("moved", imgest.move(from, to, dryRun), from);
    }
  }
}
