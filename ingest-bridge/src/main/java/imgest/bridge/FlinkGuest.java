package imgest.bridge;

import java.util.function.UnaryOperator;

/** What Flink's side asks of imgest. */
public interface FlinkGuest {
  String IMPLEMENTATION = "imgest.cli.FlinkEntryPoint";

  /** Runs a command line on a {@link FlinkEngine}, and returns its exit code. */
  int command(String[] arguments, Object engine);

  /** Returns the {@link ImageFunctions} for a job's parameters, which are empty where unset. */
  Object functions(UnaryOperator<String> parameters);
}
