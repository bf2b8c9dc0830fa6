package imgest.cli.dataset;

import imgest.Imgest;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.TransferOptions;
import imgest.api.settings.Setting;
import imgest.api.settings.Settings;
import imgest.api.settings.Wording;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "import",
    description = "Loads vectors that already exist from a file into --store, and embeds nothing.",
    footer = {
      "  imgest import rows.parquet --store index --model google/siglip-base-patch16-224",
      "  imgest import theirs.csv --key-column id --vector-column vec --model ./m --trust-model",
      "",
      "Here --key-column and --vector-column name the file's columns. For those of a Doris table,",
      "use --target-key-column and --target-vector-column."
    })
public final class ImportCommand extends TransferCommand {
  private static final List<Setting<?>> COLUMNS = Setting.in(Setting.Group.COLUMNS);
  private static final Wording TABLE_FLAGS =
      setting -> (COLUMNS.contains(setting) ? "--target-" : "--") + setting.name();

  @Parameters(
      paramLabel = "FILE",
      description = "A .parquet, .jsonl, .csv or .npy file, or a folder of Parquet.")
  private Location file;

  @Override
  public Integer call() {
    if (!(file instanceof Location.Local local)) {
      throw wrongUsage("Cannot import from a bucket. Download the file, and name the copy.");
    }
    TransferOptions options = options();
    typedValue("--key-column").ifPresent(options::keyColumn);
    typedValue("--vector-column").ifPresent(options::vectorColumn);
    // The variables of the same names describe the table, as they do for every other command.
    Settings table =
        settings()
            .with(Setting.KEY_COLUMN, null)
            .with(Setting.VECTOR_COLUMN, null)
            .completed(COLUMNS, setting -> setting.variableIn(invocation().environment()));
    try (Imgest imgest = target(table, "Importing").open()) {
      return report("import", imgest.importFile(local.path(), options));
    } catch (ImgestException e) {
      throw new ImgestException(e.code(), e.wordedAs(TABLE_FLAGS).getMessage(), e);
    }
  }
}
