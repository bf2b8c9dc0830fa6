package imgest.cli.platform;

import imgest.ImgestBuilder;
import imgest.api.RunOptions;
import imgest.api.settings.Setting;
import imgest.cli.ingest.IngestCommand;
import imgest.cluster.ingest.SparkIngest;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "ingest",
    description =
        "Does what `run` does, on Spark's executors. With --export or --iceberg it needs no store.",
    footer = {
      "  imgest spark ingest s3://bucket/photos --store prod.demo.images",
      "  spark-submit imgest-spark.jar ingest /mnt/photos --export /mnt/vectors"
    })
final class SparkIngestCommand extends IngestCommand {
  @Option(
      names = "--iceberg",
      paramLabel = "TABLE",
      description = "Write to this Iceberg table, CATALOG.NAMESPACE.TABLE, instead of a store.")
  private String iceberg = "";

  @Mixin private SparkOptions spark;

  @Override
  public Integer call() {
    if (!iceberg.isEmpty() && typedValue("--store").isPresent()) {
      throw wrongUsage(
          "Give either --iceberg or --store. `imgest spark sync` copies from one to the other.");
    }
    if (!(invocation().platform() instanceof SparkDriver driver)) {
      ImgestBuilder checked = configured(builder());
      checked.open().close();
      return PlatformLibraries.await(
          spark.submit(
              arguments(), checked.configuration().encoder().threads(), invocation().environment()),
          process -> {});
    }
    RunOptions options = options("spark");
    boolean hasStore = store.settings().find(Setting.STORE).isPresent() || options.export() == null;
    return report(
        new SparkIngest(roots(), options, iceberg, hasStore, spark.settings())
            .run(configured(builder()), driver.engine(), driver.tables()));
  }
}
