package imgest.cli.command;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IDefaultValueProvider;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Lets {@code IMGEST_BATCH_SIZE} stand in for {@code --batch-size}. Empty counts as unset. */
public record EnvironmentDefaults(Map<String, String> environment, List<String> arguments)
    implements IDefaultValueProvider {
  /** IMGEST_VERSION and IMGEST_IMAGE are common in deployment scripts, and mean something else. */
  private static final Set<String> NEVER = Set.of("--help", "--version", "--image", "--like");

  /** Marks a command that takes no option from a variable, but for {@code --json}. */
  public interface Ignored {}

  @Override
  public @Nullable String defaultValue(ArgSpec argument) {
    if (!(argument instanceof OptionSpec option)
        || NEVER.contains(option.longestName())
        || (option.command().userObject() instanceof Ignored
            && !option.longestName().equals("--json"))) {
      return null;
    }
    String name =
        option.longestName().replaceFirst("^-+", "").replace('-', '_').toUpperCase(Locale.ROOT);
    String value = environment.getOrDefault("IMGEST_" + name, "").strip();
    // Kubernetes sets IMGEST_PORT=tcp://... in every pod beside a service named imgest.
    if (value.isEmpty() || (name.equals("PORT") && value.startsWith("tcp://"))) {
      return null;
    }
    if (option.typeInfo().isBoolean()) {
      // picocli sets a typed flag to the opposite of its default, which would turn it off.
      if (arguments.stream()
          .takeWhile(word -> !word.equals("--"))
          .anyMatch(List.of(option.names())::contains)) {
        return null;
      }
      return value
          .replaceFirst("(?i)^(1|yes|on)$", "true")
          .replaceFirst("(?i)^(0|no|off)$", "false");
    }
    // picocli would take ${...} in a default for a variable.
    return value.replace("${", "$${");
  }
}
