package imgest.cli;

import imgest.cli.command.Invocation;
import imgest.cli.console.Console;
import imgest.cli.console.StopSignal;
import imgest.model.Preload;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Connects the command line to the process. */
public final class Main {
  private static final Duration GRACE = Duration.ofSeconds(20);

  private Main() {}

  public static void main(String[] arguments) throws InterruptedException {
    Map<String, String> environment = System.getenv();
    configureLibraries(environment);
    Thread preload = new Thread(new Preload(), "imgest-preload");
    if (arguments.length > 1
        && List.of("search", "embed").contains(arguments[0])
        && !List.of(arguments).contains("--image")) {
      preload.start();
    }

    int exitCode = run(arguments, null);
    // A process that ends while a native library loads may crash.
    preload.join();
    System.exit(exitCode);
  }

  /** Runs a command line on the standard streams, inside this platform if there is one. */
  static int run(String[] arguments, @Nullable Object platform) {
    Console console =
        new Console(
            System.in,
            new FileOutputStream(FileDescriptor.out),
            new FileOutputStream(FileDescriptor.err),
            Boolean.getBoolean("imgest.terminal"));
    StopSignal stop = new StopSignal();
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  if (!stop.raiseAndWait(GRACE)) {
                    console.note(
                        "Stopped before the store confirmed the last rows. Run again to do the"
                            + " rest.");
                  }
                  // Java would exit with 143.
                  stop.ownExitCode().ifPresent(Runtime.getRuntime()::halt);
                }));
    int exitCode = Cli.execute(arguments, System.getenv(), console, stop, platform);
    stop.finished(exitCode);
    return exitCode;
  }

  static void configureLibraries(Map<String, String> environment) {
    quietenLibraries(environment);
    // This class configures no handler. Resetting the log manager instead would open every jar now.
    System.setProperty("java.util.logging.config.class", Object.class.getName());
  }

  /** The part that leaves a platform's own logging alone. */
  static void quietenLibraries(Map<String, String> environment) {
    // Libraries log stack traces for faults that imgest explains or retries.
    System.getProperties()
        .putIfAbsent(
            "org.slf4j.simpleLogger.defaultLogLevel",
            Invocation.isDebugging(environment) ? "info" : "off");
    System.setProperty("java.awt.headless", "true");
  }
}
