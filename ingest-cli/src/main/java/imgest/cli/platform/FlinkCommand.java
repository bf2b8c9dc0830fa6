package imgest.cli.platform;

import picocli.CommandLine.Command;

@Command(
    name = "flink",
    description = "Runs Flink SQL over the saved catalogs.",
    subcommands = FlinkSqlCommand.class,
    footer = "  imgest flink sql -f sql/flink/4-streaming-ingest.sql")
public final class FlinkCommand {}
