package imgest.cli;

import imgest.Imgest;
import imgest.ImgestBuilder;
import imgest.api.Check;
import imgest.api.Listener;
import imgest.cli.common.Fields;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What every command has. */
abstract class BaseCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(names = "--json", description = "Print JSON Lines, each with a \"type\".")
  boolean json;

  Cli cli() {
    return (Cli) spec.root().userObject();
  }

  Console console() {
    return cli().console;
  }

  ImgestBuilder builder() {
    return Imgest.builder().environment(cli().environment).listener(listener());
  }

  Listener listener() {
    return new ConsoleListener(console(), json, cli().stop, true);
  }

  void print(Check check) {
    String status = check.status().name().toLowerCase(Locale.ROOT);
    console().endProgress();
    print(
        "check",
        Fields.of("name", check.name(), "status", status, "message", check.message()),
        "%-8s %-13s %s"
            .formatted(
                check.status() == Check.Status.FAILED ? "FAILED" : status,
                check.name(),
                check.message())
            .lines()
            .toArray(String[]::new));
    console().flush();
  }

  /** Prints one result, in the form that was asked for. */
  void print(String type, Map<String, ?> fields, String... lines) {
    if (json) {
      console().json(type, fields);
    } else {
      Stream.of(lines).forEach(console()::line);
    }
  }

  /** Returns an option's value if it is on the command line, and not just in a variable. */
  Optional<String> typedValue(String option) {
    return Optional.ofNullable(spec.commandLine().getParseResult().matchedOption(option))
        .map(matched -> String.valueOf(matched.<Object>getValue()));
  }

  List<String> arguments() {
    return List.copyOf(spec.root().commandLine().getParseResult().originalArgs());
  }

  ParameterException wrongUsage(String message) {
    return new ParameterException(spec.commandLine(), message);
  }
}
