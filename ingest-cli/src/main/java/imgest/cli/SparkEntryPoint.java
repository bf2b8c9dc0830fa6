package imgest.cli;

import imgest.bridge.Bridge;
import imgest.bridge.IcebergTables;
import imgest.bridge.SparkEngine;
import imgest.bridge.SparkGuest;
import imgest.cli.platform.SparkDriver;
import imgest.cluster.ingest.IngestExecutor;
import java.util.Iterator;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** The command line and the tasks, as Spark's side calls them. */
public final class SparkEntryPoint implements SparkGuest {
  public SparkEntryPoint() {
    Main.quietenLibraries(System.getenv());
  }

  @Override
  public int command(String[] arguments, Object engine, Object tables) {
    // The script that sync replaces took its options with no command before them.
    boolean bare =
        arguments.length == 0
            || (arguments[0].startsWith("--") && !arguments[0].matches("--(help|version)"));
    String[] words =
        Stream.concat(bare ? Stream.of("spark", "sync") : Stream.of("spark"), Stream.of(arguments))
            .toArray(String[]::new);
    return Main.run(
        words,
        new SparkDriver(
            Bridge.adapt(SparkEngine.class, engine), Bridge.adapt(IcebergTables.class, tables)));
  }

  @Override
  public Iterator<Object[]> work(
      byte[] step, Iterator<Object[]> items, int partition, int cores, BooleanSupplier ended) {
    return IngestExecutor.work(step, items, partition, cores, ended);
  }
}
