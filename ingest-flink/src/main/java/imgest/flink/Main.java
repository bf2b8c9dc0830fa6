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
    System.exit(imgest().command(arguments, new Session()));
  }
}
