package imgest.bridge;

import java.util.Iterator;
import java.util.function.BooleanSupplier;

/** What Spark's side asks of imgest. */
public interface SparkGuest {
  String IMPLEMENTATION = "imgest.cli.SparkEntryPoint";

  /**
   * Runs a command line on the driver, and returns its exit code.
   *
   * @param engine a {@link SparkEngine}
   * @param tables an {@link IcebergTables}
   */
  int command(String[] arguments, Object engine, Object tables);

  /** Does one partition of a step that the driver gave to {@link SparkEngine#map}. */
  Iterator<Object[]> work(
      byte[] step, Iterator<Object[]> items, int partition, int cores, BooleanSupplier ended);
}
