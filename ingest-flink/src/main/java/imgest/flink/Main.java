package imgest.flink;

import imgest.bridge.FlinkGuest;
import imgest.bridge.Isolation;

/** What {@code imgest flink} starts. */
public final class Main {
  private Main() {}

  static FlinkGuest imgest() {
    return Isolation.open(FlinkGuest.class, FlinkGuest.IMPLEMENTATION);
  }

  public static void main(String[] arguments) {
    System.exit(run(arguments));
  }

  /** Runs a command line in a Flink session of its own, and returns the exit code. */
  static int run(String[] arguments) {
    return imgest().command(arguments, new Session());
  }
}
