package imgest.cli.setup;

import imgest.Imgest;
import imgest.cli.command.BaseCommand;
import imgest.cli.command.DorisLoadOptions;
import imgest.cli.command.ExitCodes;
import imgest.cli.command.ModelOptions;
import imgest.cli.command.StoreOptions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "doctor",
    description =
        "Checks, in order, all that a run needs, and says what to do about the first failure.",
    footer = {
      "  imgest doctor --store doris://root@fe:9030/demo/images",
      "  imgest doctor --store prod.demo.images --write",
      "  imgest doctor --store index --repair"
    })
public final class DoctorCommand extends BaseCommand {
  @Option(names = "--write", description = "Also load, find and delete one row.")
  private boolean write;

  @Option(
      names = "--repair",
      description = "First mend a damaged embedded store: drop the rows that fail their checksums.")
  private boolean repair;

  @Mixin private StoreOptions store;
  @Mixin private ModelOptions model;
  @Mixin private DorisLoadOptions load;

  @Override
  public Integer call() {
    try (Imgest imgest = load.applyTo(model.applyTo(store.applyTo(builder()))).open()) {
      return (!repair || imgest.repair(this::print)) && imgest.doctor(write, this::print)
          ? ExitCodes.DONE
          : ExitCodes.FAILED;
    }
  }
}
