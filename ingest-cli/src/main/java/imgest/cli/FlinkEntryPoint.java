package imgest.cli;

import imgest.Imgest;
import imgest.ImgestBuilder;
import imgest.api.ImgestException;
import imgest.bridge.Bridge;
import imgest.bridge.FlinkEngine;
import imgest.bridge.FlinkGuest;
import imgest.cli.console.Console;
import imgest.cli.console.ConsoleListener;
import imgest.cli.console.StopSignal;
import imgest.io.CarriedFailure;
import imgest.streaming.JobParameters;
import imgest.streaming.SqlFunctions;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;

/** The command line and the functions, as Flink's side calls them. */
public final class FlinkEntryPoint implements FlinkGuest {
  /** So a process loads a model once, for all its tasks and jobs. */
  private static final Map<JobParameters, SqlFunctions> LOADED = new ConcurrentHashMap<>();

  public FlinkEntryPoint() {
    Main.quietenLibraries(System.getenv());
  }

  @Override
  public int command(String[] arguments, Object engine) {
    return Main.run(arguments, Bridge.adapt(FlinkEngine.class, engine));
  }

  @Override
  public Object functions(UnaryOperator<String> parameters) {
    return CarriedFailure.during(
        () -> {
          try {
            return LOADED.computeIfAbsent(
                JobParameters.read(parameters, System.getenv()), FlinkEntryPoint::load);
          } catch (ImgestException e) {
            throw e.wordedAs(JobParameters.NAMES);
          }
        });
  }

  private static SqlFunctions load(JobParameters parameters) {
    Console console =
        new Console(
            InputStream.nullInputStream(),
            OutputStream.nullOutputStream(),
            new FileOutputStream(FileDescriptor.err),
            false);
    ImgestBuilder builder =
        Imgest.builder()
            .with(parameters.settings())
            .listener(new ConsoleListener(console, false, new StopSignal(), false));
    return new SqlFunctions(builder, parameters.weights());
  }
}
