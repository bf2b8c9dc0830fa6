package imgest.cli;

import imgest.Imgest;
import imgest.ImgestBuilder;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.bridge.Bridge;
import imgest.bridge.FlinkEngine;
import imgest.bridge.FlinkGuest;
import imgest.io.CarriedFailure;
import imgest.streaming.Functions;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import picocli.CommandLine.ParameterException;

/** The command line and the functions, as Flink's side calls them. */
public final class InFlink implements FlinkGuest {
  /** So a process loads a model once, for all its tasks and jobs. */
  private static final Map<List<String>, Functions> BY_ARGUMENTS = new ConcurrentHashMap<>();

  public InFlink() {
    Main.quietenLibraries(System.getenv());
  }

  @Override
  public int command(String[] arguments, Object engine) {
    return Main.run(arguments, Bridge.adapt(FlinkEngine.class, engine));
  }

  @Override
  public Object functions(UnaryOperator<String> parameters) {
    List<String> arguments = new ArrayList<>(List.of("flink", "sql"));
    for (String option :
        Stream.concat(
                FlinkSqlCommand.FUNCTION_OPTIONS.stream(),
                Stream.of("store", "password-file", "trust-model"))
            .toList()) {
      parameters
          .apply(Functions.PREFIX + option)
          .lines()
          .forEach(value -> arguments.add("--" + option + "=" + value));
    }
    String weights = parameters.apply(Functions.PREFIX + Functions.WEIGHTS);
    List<String> key = Stream.concat(arguments.stream(), Stream.of(weights)).toList();
    return CarriedFailure.during(
        () -> BY_ARGUMENTS.computeIfAbsent(key, unknown -> load(arguments, weights)));
  }

  private static Functions load(List<String> arguments, String weights) {
    Map<String, String> environment = new HashMap<>(System.getenv());
    // Only the job says which table its vectors must fit.
    environment.remove("IMGEST_STORE");
    Console console =
        new Console(
            InputStream.nullInputStream(),
            OutputStream.nullOutputStream(),
            new FileOutputStream(FileDescriptor.err),
            false);
    ImgestBuilder builder =
        Imgest.builder()
            .environment(environment)
            .listener(new ConsoleListener(console, false, new StopSignal(), false));
    try {
      return new Functions(
          Cli.read(FlinkSqlCommand.class, arguments, environment).configured(builder), weights);
    } catch (ParameterException e) {
      throw new ImgestException(
          ErrorCode.INVALID_ARGUMENT, e.getMessage() + ". Check the job's imgest parameters.");
    }
  }
}
