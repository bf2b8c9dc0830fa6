package imgest.cli.dataset;

import imgest.Imgest;
import imgest.api.settings.Setting;
import imgest.api.settings.Settings;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "copy",
    description = "Copies the rows of --store into another store, and embeds nothing.",
    footer = {
      "  imgest copy doris://root@localhost:9030/demo/images --store index --dim 4096",
      "  imgest copy laptop-index --store prod.demo.images",
      "",
      "Doris's options hold for both stores, unless a --target- option says otherwise."
    })
public final class CopyCommand extends TransferCommand {
  @Parameters(
      paramLabel = "TARGET",
      description = "The store to fill, in any form that --store takes. It is made if need be.")
  private String target;

  @Option(
      names = "--target-password-file",
      paramLabel = "FILE",
      description = "Doris: a file with the target's password.")
  private @Nullable String passwordFile;

  @Option(
      names = "--target-ca-file",
      paramLabel = "FILE",
      description = "Doris: the PEM certificates to trust for the target.")
  private @Nullable String caFile;

  @Mixin private WhereOption where;

  @Override
  public Integer call() {
    if (target.isBlank()) {
      throw wrongUsage("The target's name is empty. Name a folder or a table.");
    }
    Settings written = settings().withText(Setting.STORE, target);
    written = with(with(written, Setting.PASSWORD_FILE, passwordFile), Setting.CA_FILE, caFile);
    // --dim is the width of the target alone.
    try (Imgest from = builder().with(settings().with(Setting.DIM, null)).open();
        Imgest to = target(written, "Copying").open()) {
      return report("copy", from.copyTo(to, options().where(where.condition)));
    }
  }
}
