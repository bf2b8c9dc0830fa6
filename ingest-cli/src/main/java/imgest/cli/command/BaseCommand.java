package imgest.cli.command;

import imgest.Imgest;
import imgest.ImgestBuilder;
import imgest.api.Check;
import imgest.api.Listener;
import imgest.api.settings.Wording;
import imgest.cli.common.Fields;
import imgest.cli.console.Console;
import imgest.cli.console.ConsoleListener;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What every command has. */
public abstract class BaseCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(names = "--json", description = "Print JSON Lines, each with a \"type\".")
  protected boolean json;

  @Option(
      names = "--quiet",
      description = "Print only results, warnings and failures, as suits cron.")
  private boolean quiet;

  /** Applies the shared options before the command runs. Those of a parent command count too. */
  public void prepare() {
    if (spec.parent() != null && spec.parent().userObject() instanceof BaseCommand parent) {
      json |= parent.json;
      quiet |= parent.quiet;
    }
    console().setQuiet(quiet);
  }

  protected Invocation invocation() {
    return (Invocation) ((Supplier<?>) spec.root().userObject()).get();
  }

  protected Console console() {
    return invocation().console();
  }

  protected ImgestBuilder builder() {
    return Imgest.builder()
        .environment(invocation().environment())
        .listener(listener())
        .wording(Wording.FLAGS);
  }

  protected Listener listener() {
    return new ConsoleListener(console(), json, invocation().stop(), true);
  }

  protected void print(Check check) {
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
  protected void print(String type, Map<String, ?> fields, String... lines) {
    if (json) {
      console().json(type, fields);
    } else {
      Stream.of(lines).forEach(console()::line);
    }
  }

  /**
   * Prints what a job has done. Only as JSON is that a result, so otherwise --quiet leaves it out.
   */
  protected void summarise(String type, Map<String, ?> fields, String... lines) {
    print(type, fields, quiet ? new String[0] : lines);
  }

  /** Returns an option's value if it is on the command line, and not just in a variable. */
  protected Optional<String> typedValue(String option) {
    return Optional.ofNullable(spec.commandLine().getParseResult().matchedOption(option))
        .map(matched -> String.valueOf(matched.<Object>getValue()));
  }

  protected List<String> arguments() {
    return List.copyOf(spec.root().commandLine().getParseResult().originalArgs());
  }

  protected ParameterException wrongUsage(String message) {
    return new ParameterException(spec.commandLine(), message);
  }
}
