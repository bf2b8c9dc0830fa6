package imgest.cli.platform;

import static java.util.Objects.requireNonNull;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.cli.command.Invocation;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A platform's libraries, which the main job does without, and a process that runs on them. */
public record PlatformLibraries(Path folder, Map<String, String> environment) {
  private static final String FOLDER = "imgest.platform";

  /** Spark and Flink reach into these, and so does the connectors' Arrow. */
  private static final List<String> OPENED =
      List.of(
          "java.lang",
          "java.lang.invoke",
          "java.lang.reflect",
          "java.io",
          "java.net",
          "java.nio",
          "java.text",
          "java.time",
          "java.util",
          "java.util.concurrent",
          "java.util.concurrent.atomic",
          "java.util.concurrent.locks",
          "jdk.internal.ref",
          "sun.nio.ch",
          "sun.nio.cs",
          "sun.security.action",
          "sun.util.calendar");

  /** In a checkout, the launcher builds it first if need be. */
  static PlatformLibraries find(String platform, Map<String, String> environment) {
    String checkout = environment.getOrDefault("IMGEST_CHECKOUT", "");
    String named =
        environment.getOrDefault("IMGEST_" + platform.toUpperCase(Locale.ROOT) + "_HOME", "");
    Path folder = named.isEmpty() ? libraries().resolveSibling(platform) : Path.of(named);
    if (named.isEmpty() && !checkout.isEmpty()) {
      ProcessBuilder build =
          new ProcessBuilder("sh", checkout + "/imgest", "--build-platform", platform).inheritIO();
      if (await(build, process -> {}) != 0) {
        throw new ImgestException(
            ErrorCode.PLATFORM_FAILED, "Cannot run on " + platform + " without that build.");
      }
      folder = Path.of(checkout, "ingest-" + platform, "target", "dist");
    }
    if (!Files.isDirectory(folder.resolve("jars"))) {
      throw new ImgestException(
          ErrorCode.PLATFORM_FAILED,
          "Cannot run on %1$s: its libraries are not in %2$s. Copy ingest-%1$s/target/dist of a build there, or use a checkout's ./imgest."
              .formatted(platform, folder));
    }
    return new PlatformLibraries(folder.toAbsolutePath(), environment);
  }

  /** Returns the one that this process was started on. */
  static PlatformLibraries running() {
    return new PlatformLibraries(Path.of(System.getProperty(FOLDER)), System.getenv());
  }

  /** Returns the folder of imgest's own jars. */
  static Path libraries() {
    try {
      return requireNonNull(
          Path.of(
                  PlatformLibraries.class
                      .getProtectionDomain()
                      .getCodeSource()
                      .getLocation()
                      .toURI())
              .getParent());
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Returns a command that runs a class on the jars of these subfolders. */
  public ProcessBuilder java(List<String> subfolders, String mainClass, List<String> arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    OPENED.forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(option -> option.matches("-D.*|-Xm[sx].*|-XX:(MaxRAM|G1Heap|GCTime|Active).*"))
        .forEach(command::add);
    command.addAll(
        List.of(
            "-D" + FOLDER + "=" + folder,
            "-Dimgest.libraries=" + libraries(),
            "-Dimgest.logLevel=" + (Invocation.isDebugging(environment) ? "warn" : "off"),
            "-Dlog4j2.configurationFile=" + folder.resolve("log4j2.properties").toUri(),
            "-cp",
            subfolders.stream()
                .map(name -> folder.resolve(name) + File.separator + "*")
                .collect(Collectors.joining(File.pathSeparator)),
            mainClass));
    command.addAll(arguments);
    ProcessBuilder process = new ProcessBuilder(command).inheritIO();
    process.environment().putAll(environment);
    return process;
  }

  public List<Path> jars(String subfolder) {
    return Stream.ofNullable(folder.resolve(subfolder).toFile().listFiles())
        .flatMap(Stream::of)
        .map(File::toPath)
        .sorted()
        .toList();
  }

  /** Runs it to its end, and returns its exit code. A signal to this process is passed on. */
  static int await(ProcessBuilder command, Consumer<Process> meanwhile) {
    try {
      Process process = command.start();
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(
                  () -> {
                    process.toHandle().destroy();
                    process.onExit().join();
                  }));
      meanwhile.accept(process);
      return process.onExit().join().exitValue();
    } catch (IOException e) {
      throw new ImgestException(
          ErrorCode.PLATFORM_FAILED,
          "Cannot start "
              + command.command().get(0)
              + ": "
              + ImgestException.reason(e)
              + ". Check that it is installed.",
          e);
    }
  }
}
