package imgest.cli.dataset;

import imgest.Imgest;
import imgest.api.ExportReport;
import imgest.api.Location;
import imgest.cli.command.BaseCommand;
import imgest.cli.command.ExitCodes;
import imgest.cli.command.StoreOptions;
import imgest.cli.common.Fields;
import imgest.export.ExportTarget;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "export",
    description = "Writes every row to a file, which appears only when it is complete.",
    footer = {
      "  imgest export rows.parquet --store index",
      "  imgest export vectors.npy --store index --overwrite"
    })
public final class ExportCommand extends BaseCommand {
  @Parameters(
      paramLabel = "PATH",
      description = "Ends in .parquet, .jsonl, .csv or .npy; anything else is a folder of Parquet.")
  private Location path;

  @Option(names = "--overwrite", description = "Replace an earlier export.")
  private boolean overwrite;

  @Mixin private WhereOption where;
  @Mixin private StoreOptions store;

  @Override
  public Integer call() {
    try (Imgest imgest = store.applyTo(builder()).open()) {
      ExportReport report = imgest.export(path, overwrite, where.condition);
      summarise(
          "export",
          Fields.of("path", report.location().toString(), "rows", report.rows()),
          "Exported "
              + report.rows()
              + " rows to "
              + (ExportTarget.isFile(report.location()) ? "" : "a folder of Parquet files, ")
              + report.location());
    }
    return ExitCodes.DONE;
  }
}
