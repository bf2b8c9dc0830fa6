package imgest.cli.platform;

import picocli.CommandLine.Command;

@Command(
    name = "spark",
    description = "Runs on Spark: here in local mode, or by spark-submit with imgest-spark.jar.",
    subcommands = {SparkIngestCommand.class, SparkSyncCommand.class},
    footer = "  imgest spark ingest photos --store doris://root@fe:9030/demo/images")
public final class SparkCommand {}
