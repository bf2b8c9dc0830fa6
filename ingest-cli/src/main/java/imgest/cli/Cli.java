package imgest.cli;

import static java.util.Objects.requireNonNullElse;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.settings.Wording;
import imgest.cli.command.BaseCommand;
import imgest.cli.command.ExitCodes;
import imgest.cli.command.Invocation;
import imgest.cli.command.Parsing;
import imgest.cli.console.Console;
import imgest.cli.console.StopSignal;
import imgest.io.NearestName;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The top command, and the one place where errors become messages and exit codes. */
@Command(
    name = "imgest",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    versionProvider = Cli.Version.class,
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    footerHeading = "%nExamples:%n",
    description = "Turns pictures, videos and documents into a searchable vector table.",
    footer = {
      "  imgest run photos --store index",
      "  imgest search \"a red circle\" --store index",
      "  imgest run photos --store doris://root@localhost:9030/demo/images --dim 4096",
      "",
      "A variable such as IMGEST_STORE or IMGEST_BATCH_SIZE stands in for the option of its name."
    })
final class Cli implements Supplier<Invocation> {

  private final Invocation invocation;

  private Cli(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Invocation get() {
    return invocation;
  }

  static int execute(
      String[] arguments, Map<String, String> environment, Console console, StopSignal stop) {
    return execute(arguments, environment, console, stop, null);
  }

  static int execute(
      String[] arguments,
      Map<String, String> environment,
      Console console,
      StopSignal stop,
      @Nullable Object platform) {
    Cli cli = new Cli(new Invocation(environment, console, stop, platform));
    try {
      int exitCode =
          commandLine(cli, List.of(arguments))
              .setOut(console.helpWriter())
              .setErr(console.errorWriter())
              .setExecutionStrategy(Cli::run)
              .setParameterExceptionHandler((error, ignored) -> cli.wrongUsage(error))
              .setExecutionExceptionHandler((error, command, parsed) -> cli.failed(error))
              .execute(arguments.length == 0 ? new String[] {"--help"} : arguments);
      console.close();
      return exitCode;
    } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
      return cli.failed(e);
    }
  }

  private static int run(CommandLine.ParseResult parsed) {
    List<CommandLine> commands = parsed.asCommandLineList();
    if (commands.get(commands.size() - 1).getCommand() instanceof BaseCommand command) {
      command.prepare();
    }
    return new CommandLine.RunLast().execute(parsed);
  }

  /** Reading every command's options would take a quarter of a search's time. */
  private static CommandLine commandLine(Cli cli, List<String> arguments) {
    String first = arguments.isEmpty() ? "" : arguments.get(0);
    List<Class<?>> named =
        CommandGroups.ALL.stream()
            .filter(
                type ->
                    BaseCommand.class.isAssignableFrom(type)
                        && CommandGroups.nameOf(type).equals(first))
            .toList();
    CommandLine line = new CommandLine(cli);
    (named.isEmpty() ? CommandGroups.ALL : named).forEach(line::addSubcommand);
    line.getHelpSectionMap()
        .put(CommandLine.Model.UsageMessageSpec.SECTION_KEY_COMMAND_LIST, CommandGroups::render);
    return Parsing.configure(line, cli.invocation.environment(), arguments);
  }

  private int wrongUsage(ParameterException error) {
    Console console = invocation.console();
    // What was mistyped may be a password, so only a word that cannot hold one is repeated.
    String message = String.valueOf(error.getMessage());
    if (error instanceof UnmatchedArgumentException unmatched
        && !unmatched.getUnmatched().isEmpty()) {
      String word = unmatched.getUnmatched().get(0);
      String unexpected =
          error.getCommandLine().getSubcommands().isEmpty()
              ? "Unexpected argument: "
              : "Unknown command: ";
      message =
          (unmatched.isUnknownOption() ? "Unknown option: " : unexpected)
              + word.replaceFirst("(?s)^(--[\\w-]+|-\\w|[a-z]+).*|.*", "$1");
      if (word.matches("(?s)-p.*|--password(=.*)?")) {
        message = "No option takes a password. Set DORIS_PASSWORD, or use --password-file.";
      }
    }
    console.note(message.replaceAll("://\\S*@", "://***@"));
    if (error instanceof UnmatchedArgumentException unmatched) {
      suggestion(unmatched).ifPresent(nearest -> console.note("Did you mean " + nearest + "?"));
    } else if (error.getValue() != null
        && error.getArgSpec() != null
        && invocation.environment().containsValue(error.getValue())) {
      console.note("That value may come from an IMGEST_ variable.");
    }
    console.note("See `" + error.getCommandLine().getCommandSpec().qualifiedName() + " --help`.");
    return ExitCodes.WRONG_USAGE;
  }

  /** Returns the option or the command that was probably meant. */
  private static Optional<String> suggestion(UnmatchedArgumentException error) {
    CommandSpec command = error.getCommandLine().getCommandSpec();
    Set<String> names =
        error.isUnknownOption() ? command.optionsMap().keySet() : command.subcommands().keySet();
    return error.getUnmatched().stream()
        .findFirst()
        .flatMap(word -> NearestName.ifClose(word.replaceFirst("(?s)=.*", ""), names));
  }

  private int failed(Throwable error) {
    Console console = invocation.console();
    console.endProgress();
    if (Invocation.isDebugging(invocation.environment())) {
      error.printStackTrace(console.errorWriter());
    }
    if (error instanceof Console.OutputClosed closed) {
      // The reader of a pipe, such as head, has all that it wants. But a run is left unfinished.
      if (!closed.isBrokenPipe()) {
        console.note("Cannot write the output: " + closed.getMessage() + ". Check where it goes.");
      }
      return closed.isBrokenPipe() && !invocation.stop().isArmed()
          ? ExitCodes.DONE
          : ExitCodes.FAILED;
    }
    if (error instanceof ImgestException known) {
      known.wordedAs(Wording.FLAGS).getMessage().lines().forEach(console::note);
      return known.code() == ErrorCode.INVALID_ARGUMENT ? ExitCodes.WRONG_USAGE : ExitCodes.FAILED;
    }
    console.note(
        error instanceof OutOfMemoryError
            ? "Ran out of memory. Give Java more with JAVA_OPTS=-Xmx4g, or lower --threads."
            : "imgest met a fault of its own: " + error + ". IMGEST_DEBUG=1 shows where.");
    return ExitCodes.FAILED;
  }

  /** The version that the build wrote into the jar. */
  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {
        "imgest "
            + requireNonNullElse(Cli.class.getPackage().getImplementationVersion(), "(unpackaged)")
      };
    }
  }
}
