package imgest.cli.command;

import imgest.cli.console.Console;
import imgest.cli.console.StopSignal;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one command line runs with. The top command supplies it to the others.
 *
 * @param platform what Spark or Flink offers, if the command runs inside one of them
 */
public record Invocation(
    Map<String, String> environment, Console console, StopSignal stop, @Nullable Object platform) {
  public static boolean isDebugging(Map<String, String> environment) {
    return !environment.getOrDefault("IMGEST_DEBUG", "").isEmpty();
  }
}
