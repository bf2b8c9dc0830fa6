package imgest.cli;

import static java.util.Objects.requireNonNullElse;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.settings.Wording;
import imgest.cli.common.Period;
import imgest.source.FileNames;
import imgest.source.Locations;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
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
    description = "Turns a folder of images into a searchable vector table.",
    footer = {
      "  imgest run photos --store index",
      "  imgest search \"a red circle\" --store index",
      "  imgest run photos --store doris://root@localhost:9030/demo/images --dim 4096",
      "",
      "A variable such as IMGEST_STORE or IMGEST_BATCH_SIZE stands in for the option of its name."
    })
final class Cli {
  static final int DONE = 0;
  static final int FAILED = 1;
  static final int WRONG_USAGE = 2;
  static final int FILES_FAILED = 3;

  private static final List<Class<?>> COMMANDS =
      List.of(
          RunCommand.class,
          SearchCommand.class,
          ExportCommand.class,
          EmbedCommand.class,
          ListCommand.class,
          StatusCommand.class,
          DuplicatesCommand.class,
          MoveCommand.class,
          RemoveCommand.class,
          ServeCommand.class,
          WorkflowCommand.class,
          SparkCommand.class,
          FlinkCommand.class,
          ModelsCommand.class,
          CompareCommand.class,
          DoctorCommand.class,
          CatalogCommand.class,
          DdlCommand.class,
          CommandLine.HelpCommand.class);

  final Map<String, String> environment;
  final Console console;
  final StopSignal stop;

  /** What Spark or Flink offers, if the command runs inside one of them. */
  final @Nullable Object platform;

  private Cli(
      Map<String, String> environment,
      Console console,
      StopSignal stop,
      @Nullable Object platform) {
    this.platform = platform;
    this.environment = environment;
    this.console = console;
    this.stop = stop;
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
    Cli cli = new Cli(environment, console, stop, platform);
    try {
      int exitCode =
          commandLine(cli, List.of(arguments))
              .setOut(console.helpWriter())
              .setErr(console.errorWriter())
              .setParameterExceptionHandler((error, ignored) -> cli.wrongUsage(error))
              .setExecutionExceptionHandler((error, command, parsed) -> cli.failed(error))
              .execute(arguments.length == 0 ? new String[] {"--help"} : arguments);
      console.close();
      return exitCode;
    } catch (RuntimeException | OutOfMemoryError | LinkageError e) {
      return cli.failed(e);
    }
  }

  private static Path localPath(String text) {
    if (Location.InBucket.isAddress(text)) {
      throw new TypeConversionException("it takes a path of this machine, not a bucket.");
    }
    return FileNames.typed(text);
  }

  private static Location location(String text) {
    try {
      return Locations.typed(text);
    } catch (ImgestException e) {
      throw new TypeConversionException(e.getMessage());
    }
  }

  /** Reading every command's options would take a quarter of a search's time. */
  private static CommandLine commandLine(Cli cli, List<String> arguments) {
    String first = arguments.isEmpty() ? "" : arguments.get(0);
    List<Class<?>> named =
        COMMANDS.stream()
            .filter(
                type ->
                    BaseCommand.class.isAssignableFrom(type)
                        && type.getAnnotation(Command.class).name().equals(first))
            .toList();
    CommandLine line = new CommandLine(cli);
    (named.isEmpty() ? COMMANDS : named).forEach(line::addSubcommand);
    return line
        // A query or a path may start with @ or hold ${...}, and means just that.
        .setExpandAtFiles(false)
        .registerConverter(Period.class, Period::parse)
        .registerConverter(Path.class, Cli::localPath)
        .registerConverter(Location.class, Cli::location)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOverwrittenOptionsAllowed(true)
        .setDefaultValueProvider(new EnvironmentDefaults(cli.environment, arguments));
  }

  /** Reads a command line that has been checked, without running it. */
  static <T> T read(Class<T> command, List<String> arguments, Map<String, String> environment) {
    List<CommandLine> path =
        commandLine(new Cli(environment, Console.silent(), new StopSignal(), null), arguments)
            .parseArgs(arguments.toArray(String[]::new))
            .asCommandLineList();
    return command.cast(path.get(path.size() - 1).getCommand());
  }

  static boolean isDebugging(Map<String, String> environment) {
    return !environment.getOrDefault("IMGEST_DEBUG", "").isEmpty();
  }

  private int wrongUsage(ParameterException error) {
    // What was mistyped may be a password, so only a word that cannot hold one is repeated.
    String message = String.valueOf(error.getMessage());
    if (error instanceof UnmatchedArgumentException unmatched
        && !unmatched.getUnmatched().isEmpty()) {
      String word = unmatched.getUnmatched().get(0);
      message =
          (unmatched.isUnknownOption() ? "Unknown option: " : "Unexpected argument: ")
              + word.replaceFirst("(?s)^(--[\\w-]+|-\\w|[a-z]+).*|.*", "$1");
      if (word.matches("(?s)-p.*|--password(=.*)?")) {
        message = "No option takes a password. Set DORIS_PASSWORD, or use --password-file.";
      }
    }
    console.note(message.replaceAll("://\\S*@", "://***@"));
    if (error instanceof UnmatchedArgumentException
        || error.getValue() == null
        || error.getArgSpec() == null) {
      UnmatchedArgumentException.printSuggestions(error, console.errorWriter());
    } else if (environment.containsValue(error.getValue())) {
      console.note("That value may come from an IMGEST_ variable.");
    }
    console.note("See `" + error.getCommandLine().getCommandSpec().qualifiedName() + " --help`.");
    return WRONG_USAGE;
  }

  private int failed(Throwable error) {
    console.endProgress();
    if (isDebugging(environment)) {
      error.printStackTrace(console.errorWriter());
    }
    if (error instanceof Console.OutputClosed closed) {
      // The reader of a pipe, such as head, has all that it wants. But a run is left unfinished.
      if (!closed.isBrokenPipe()) {
        console.note("Cannot write the output: " + closed.getMessage() + ". Check where it goes.");
      }
      return closed.isBrokenPipe() && !stop.isArmed() ? DONE : FAILED;
    }
    if (error instanceof ImgestException known) {
      known.wordedAs(Wording.FLAGS).getMessage().lines().forEach(console::note);
      return known.code() == ErrorCode.INVALID_ARGUMENT ? WRONG_USAGE : FAILED;
    }
    console.note(
        error instanceof OutOfMemoryError
            ? "Ran out of memory. Give Java more with JAVA_OPTS=-Xmx4g, or lower --threads."
            : "imgest met a fault of its own: " + error + ". IMGEST_DEBUG=1 shows where.");
    return FAILED;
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
