package imgest.cli.ingest;

import imgest.Imgest;
import imgest.api.Location;
import imgest.api.RunReport;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
    name = "run",
    description =
        "Ingests the images of folders, tables or archives. A second run does only what has"
            + " changed.",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {"0:Done", "1:Failed", "2:Wrong usage", "3:Done, but some files newly failed"},
    footer = {
      "  imgest run photos --store index",
      "  imgest run photos --store index --export new-rows.parquet",
      "  imgest run photos --store index --prune --dry-run",
      "  imgest run catalog.csv --image-column image_url --id-column sku --store shop",
      "  imgest run shards --media archives --store crawl",
      "  find photos -mtime -1 -type f -print0 | imgest run - --store index",
      "  imgest run /data/a /data/b --store doris://root@fe:9030/demo/images --dim 4096"
    })
public final class RunCommand extends IngestCommand {
  @Override
  public Integer call() {
    List<Location> roots = roots();
    RunReport report;
    try (Imgest imgest = configured(builder()).open()) {
      report = imgest.ingest(roots, options("command"));
    }
    return report(report);
  }
}
