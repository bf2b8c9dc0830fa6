package imgest.cli.platform;

import static java.util.Objects.requireNonNullElse;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import java.io.File;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that set Spark up, and the way to start it on this machine. */
final class SparkOptions {
  /** As often as a cluster tries a task. */
  private static final int ATTEMPTS = 4;

  @Option(
      names = "--conf",
      paramLabel = "KEY=VALUE",
      description =
          "A setting for Spark, such as a catalog's, unless the platform has made it. May be"
              + " repeated.")
  private List<String> settings = List.of();

  @Option(
      names = "--master",
      paramLabel = "URL",
      description = "Without spark-submit: where to run. Default: on this machine's cores.")
  private @Nullable String master;

  Map<String, String> settings() {
    return pairs(settings);
  }

  /** Reads the values of --conf. */
  static Map<String, String> pairs(List<String> settings) {
    Map<String, String> all = new LinkedHashMap<>();
    for (String setting : settings) {
      String[] sides = setting.split("=", 2);
      if (sides.length < 2 || sides[0].isBlank()) {
        throw new ImgestException(
            ErrorCode.INVALID_ARGUMENT, "A --conf has no name or no \"=\". Write KEY=VALUE.");
      }
      all.put(sides[0].strip(), sides[1]);
    }
    return all;
  }

  /** Returns the spark-submit that runs a command line, which starts with "spark". */
  ProcessBuilder submit(List<String> arguments, int cores, Map<String, String> environment) {
    Map<String, String> own = settings();
    String where =
        requireNonNullElse(
            master, own.getOrDefault("spark.master", "local[" + cores + "," + ATTEMPTS + "]"));
    boolean oneProcess = where.matches("local(\\[.*)?");
    PlatformLibraries spark = PlatformLibraries.find("spark", environment);
    Map<String, String> defaults =
        new LinkedHashMap<>(
            Map.of("spark.ui.enabled", "false", "spark.ui.showConsoleProgress", "false"));
    // The user's own reach Spark through the command, and may hold secrets.
    defaults.keySet().removeAll(own.keySet());
    // These are of no use once the driver runs.
    own.keySet().stream()
        .filter(name -> name.startsWith("spark.jars"))
        .forEach(name -> defaults.put(name, own.get(name)));
    List<String> submit =
        new ArrayList<>(List.of("--master", where, "--class", "imgest.spark.Main"));
    defaults.forEach((name, value) -> submit.addAll(List.of("--conf", name + "=" + value)));
    if (oneProcess) {
      submit.add("spark-internal");
    } else {
      submit.addAll(
          List.of(
              "--jars",
              spark.jars("connectors").stream()
                  .map(jar -> jar.toUri().toString())
                  .collect(Collectors.joining(","))));
      submit.add(spark.folder().resolve("imgest-spark.jar").toUri().toString());
    }
    submit.addAll(arguments.subList(1, arguments.size()));
    ProcessBuilder process =
        spark.java(
            oneProcess ? List.of("jars", "connectors", "thin") : List.of("jars"),
            "org.apache.spark.deploy.SparkSubmit",
            submit);
    List<String> java = process.command();
    Optional.ofNullable(own.get("spark.driver.memory"))
        .ifPresent(size -> java.add(java.indexOf("-cp"), "-Xmx" + size.replaceFirst("(?i)b$", "")));
    int classPath = java.indexOf("-cp") + 1;
    Optional.ofNullable(own.get("spark.driver.extraClassPath"))
        .ifPresent(more -> java.set(classPath, more + File.pathSeparator + java.get(classPath)));
    // Another installation's settings would otherwise count as the platform's.
    process.environment().remove("SPARK_CONF_DIR");
    process
        .environment()
        .putAll(Map.of("SPARK_HOME", spark.folder().toString(), "SPARK_SCALA_VERSION", "2.12"));
    if (where.startsWith("local")) {
      process
          .environment()
          .putAll(Map.of("SPARK_LOCAL_IP", "127.0.0.1", "SPARK_LOCAL_HOSTNAME", "127.0.0.1"));
    }
    return process;
  }
}
