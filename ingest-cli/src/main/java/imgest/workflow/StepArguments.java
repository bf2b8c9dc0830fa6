package imgest.workflow;

import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.io.UserFolders;
import imgest.source.Locations;
import java.nio.file.InvalidPathException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The values of one step's parameters. An empty one is left out.
 *
 * @param overridden the names that were set after the file was read
 * @param ofWorkflow every step's values, for the run's record
 */
public record StepArguments(
    Map<String, String> values, Set<String> overridden, Map<String, Object> ofWorkflow) {
  public Optional<String> text(String name) {
    return Optional.ofNullable(values.get(name));
  }

  public Optional<Integer> number(String name) {
    return text(name).map(value -> number(name, value));
  }

  static int number(String name, String value) {
    try {
      return Integer.parseInt(value);
    } catch (NumberFormatException e) {
      throw ImgestException.invalid(
          "Cannot use %s %s. Give a whole number.".formatted(name, value));
    }
  }

  public boolean flag(String name) {
    return text(name).filter(value -> flag(name, value)).isPresent();
  }

  static boolean flag(String name, String value) {
    if (!value.matches("(?i)true|yes|on|1|false|no|off|0")) {
      throw ImgestException.invalid(
          "Cannot use %s %s. Write true or false.".formatted(name, value));
    }
    return value.matches("(?i)true|yes|on|1");
  }

  /** No shell has seen a value from a file, so the tilde is expanded here. */
  Location location(String name, WorkflowHost host) {
    String value = text(name).orElseThrow();
    try {
      return value.startsWith("~/")
          ? Location.of(new UserFolders(host.environment()).home().resolve(value.substring(2)))
          : Locations.typed(value);
    } catch (InvalidPathException e) {
      throw ImgestException.invalid(
          "Cannot use that %s: %s. Give a path.".formatted(name, e.getReason()));
    }
  }
}
