package imgest.cli.dataset;

import imgest.Imgest;
import imgest.api.Location;
import imgest.cli.command.BaseCommand;
import imgest.cli.command.DorisLoadOptions;
import imgest.cli.command.ExitCodes;
import imgest.cli.command.StoreOptions;
import imgest.cli.common.Fields;
import imgest.source.Locations;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What moving and removing rows share. */
abstract class EditCommand extends BaseCommand {
  @Option(names = "--dry-run", description = "Print the rows, and change nothing.")
  boolean dryRun;

  @Mixin private StoreOptions store;
  @Mixin private DorisLoadOptions load;

  Imgest open(Location... paths) {
    // An unset shell variable would otherwise stand for the working folder.
    if (List.of(paths).contains(Location.parse(""))) {
      throw wrongUsage("A path is empty. Write . for the working folder.");
    }
    return load.applyTo(store.applyTo(builder())).open();
  }

  int report(String done, long rows, Location path) {
    if (rows == 0) {
      console()
          .note(
              "No row is at or under %s. `imgest list` prints the keys; a row with an id goes by that, and not by its picture's path."
                  .formatted(Locations.text(path)));
    }
    summarise(
        done,
        Fields.of("rows", rows, "dry_run", dryRun),
        "Rows " + (dryRun ? "that would be " : "") + done + ": " + rows);
    return ExitCodes.DONE;
  }
}
