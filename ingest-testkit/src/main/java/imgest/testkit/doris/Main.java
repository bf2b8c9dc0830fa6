package imgest.testkit.doris;

import imgest.testkit.doris.net.LoopbackServer;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/**
 * Runs the stand-in until it is killed, for trying the command line or a connector without a real
 * Doris. The port for scans is always a free one, which query plans name.
 */
public final class Main {
  private static final String USAGE =
      "Arguments: [apache|apache-4.0|baidu] [--query-port N] [--http-port N] [--be-port N]"
          + " [--fault-seed N]";
  private static final Map<String, ServerKind> KINDS =
      Map.of(
          "apache", ServerKind.APACHE,
          "apache-4.0", ServerKind.APACHE_4_0,
          "baidu", ServerKind.BAIDU);
  private static final List<String> OPTIONS =
      List.of("--query-port", "--http-port", "--be-port", "--fault-seed");
  private static final double FAULT_RATE = 0.3;
  private static final int FAULT_BUDGET = 20;

  private Main() {}

  public static void main(String[] args) throws InterruptedException {
    if (List.of(args).contains("--help")) {
      System.out.println(USAGE);
      return;
    }
    try {
      start(List.of(args), System.out);
      new CountDownLatch(1).await();
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage() + "\n" + USAGE);
      System.exit(2);
    } catch (UncheckedIOException e) {
      System.err.println(
          e.getMessage()
              + ". Choose another with --query-port, --http-port or --be-port; 0 picks a free"
              + " one.");
      System.exit(1);
    }
  }

  static DorisStandIn start(List<String> args, PrintStream out) {
    ServerKind kind = null;
    Map<String, Long> numbers = new HashMap<>();
    for (Iterator<String> rest = args.iterator(); rest.hasNext(); ) {
      String arg = rest.next();
      if (OPTIONS.contains(arg)) {
        numbers.put(arg, number(arg, rest.hasNext() ? rest.next() : ""));
      } else if (kind == null && KINDS.containsKey(arg)) {
        kind = KINDS.get(arg);
      } else {
        throw new IllegalArgumentException("Cannot use the argument \"" + arg + "\".");
      }
    }
    Servers.Ports ports =
        new Servers.Ports(
            port(numbers, "--query-port", 9030),
            port(numbers, "--http-port", 8030),
            port(numbers, "--be-port", 8040));
    DorisStandIn doris = new DorisStandIn(kind == null ? ServerKind.APACHE : kind, ports, null);
    String uri = doris.storeUri("root", "demo", "images");
    if (kind == ServerKind.BAIDU) {
      doris.createReferenceTable("default");
      uri = doris.storeUri("root", "default", DorisStandIn.REFERENCE_TABLE);
    }
    out.println("The Doris stand-in is running. Its tables are in memory; Ctrl-C discards them.");
    Long seed = numbers.get("--fault-seed");
    if (seed != null) {
      doris.injectFaults(seed, FAULT_RATE, FAULT_BUDGET);
      out.println(
          "%s%% of loads will meet a fault, until %s faults have fired."
              .formatted(Math.round(FAULT_RATE * 100), FAULT_BUDGET));
    }
    out.println(
        "For the Spark and Flink connectors: fenodes %s:%s, jdbc-url jdbc:mysql://%s:%s"
            .formatted(
                LoopbackServer.HOST, doris.feHttpPort(), LoopbackServer.HOST, doris.queryPort()));
    out.println("--store '" + uri + "'");
    return doris;
  }

  private static long number(String option, String text) {
    try {
      return Long.parseLong(text);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "Cannot use %s \"%s\": it takes a whole number.".formatted(option, text), e);
    }
  }

  private static int port(Map<String, Long> numbers, String option, long usual) {
    long port = numbers.getOrDefault(option, usual);
    if (port < 0 || port > 65_535) {
      throw new IllegalArgumentException(
          "Cannot use %s %s: a port is 0 to 65535.".formatted(option, port));
    }
    return (int) port;
  }
}
