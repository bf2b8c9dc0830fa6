package imgest.spark;

import imgest.bridge.Isolation;
import imgest.bridge.SparkGuest;

/** What spark-submit starts. */
public final class Main {
  static final SparkGuest IMGEST = Isolation.open(SparkGuest.class, SparkGuest.IMPLEMENTATION);

  private Main() {}

  public static void main(String[] arguments) {
    int exitCode = run(arguments);
    // YARN takes even an exit with 0 for a driver that ended early.
    if (exitCode != 0) {
      System.exit(exitCode);
    }
  }

  /** Runs a command line in a Spark session of its own, and returns the exit code. */
  static int run(String[] arguments) {
    try (Engine engine = new Engine()) {
      return IMGEST.command(arguments, engine, new Tables(engine));
    }
  }
}
