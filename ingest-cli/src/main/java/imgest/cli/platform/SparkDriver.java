package imgest.cli.platform;

import imgest.bridge.IcebergTables;
import imgest.bridge.SparkEngine;

/** Spark, for a command that runs on its driver. */
public record SparkDriver(SparkEngine engine, IcebergTables tables) {}
