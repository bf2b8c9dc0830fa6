package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.cli.platform.PlatformLibraries;
import java.io.File;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * One process on a platform's packaged jars, which runs command line after command line. Most of a
 * short job's time goes on loading the platform's classes, and here that happens once.
 */
final class WarmPlatform implements AutoCloseable {
  private final Path out;
  private final Path err;
  private final Path exit;
  private final Process process;
  private final ObjectOutputStream requests;

  /** Starts a Spark with the settings that the packaged command gives one in local mode. */
  static WarmPlatform spark(Path folder, String... javaOptions) throws IOException {
    List<String> options =
        new ArrayList<>(
            List.of(
                "-Dspark.master=local[2,4]",
                "-Dspark.ui.enabled=false",
                "-Dspark.ui.showConsoleProgress=false"));
    options.addAll(List.of(javaOptions));
    return new WarmPlatform(PlatformTestBase.SPARK, "imgest.spark.SparkCommands", options, folder);
  }

  static WarmPlatform flink(Path folder) throws IOException {
    return new WarmPlatform(
        PlatformTestBase.FLINK, "imgest.flink.FlinkCommands", List.of(), folder);
  }

  private WarmPlatform(Path platform, String commands, List<String> options, Path folder)
      throws IOException {
    out = folder.resolve("out");
    err = folder.resolve("err");
    exit = folder.resolve("exit");
    ProcessBuilder builder =
        new PlatformLibraries(platform, Map.of())
            .java(
                List.of("jars", "connectors", "thin"),
                CommandLoop.class.getName(),
                List.of(commands));
    List<String> words = builder.command();
    int classPath = words.indexOf("-cp") + 1;
    words.set(
        classPath,
        String.join(
            File.pathSeparator,
            words.get(classPath),
            platform.resolveSibling("test-classes").toString(),
            PlatformTestBase.PROJECT
                .resolve("ingest-platform-tests/target/test-classes")
                .toString()));
    words.addAll(classPath - 1, options);
    words.addAll(classPath - 1, Child.SHORT_LIVED);
    words.addAll(
        classPath - 1,
        List.of(
            "-Dfile.encoding=UTF-8",
            "-Dimgest.libraries=" + PlatformTestBase.INSTALLATION.resolve("lib")));
    builder.environment().keySet().removeIf(name -> name.startsWith("IMGEST_"));
    builder
        .environment()
        .putAll(Map.of("SPARK_LOCAL_IP", "127.0.0.1", "SPARK_LOCAL_HOSTNAME", "127.0.0.1"));
    process =
        builder
            .directory(folder.toFile())
            .redirectInput(Redirect.PIPE)
            .redirectOutput(Redirect.appendTo(out.toFile()))
            .redirectError(Redirect.appendTo(err.toFile()))
            .start();
    requests = new ObjectOutputStream(process.getOutputStream());
  }

  /** Runs a command line with these variables. Paths in it must be absolute. */
  CliTestBase.Result run(List<String> words, Map<String, String> environment) throws Exception {
    Files.writeString(exit, "");
    requests.writeObject(new CommandLoop.Request(words, Map.copyOf(environment), exit.toString()));
    requests.flush();
    CliTestBase.eventually(() -> !process.isAlive() || Files.readString(exit).endsWith("\n"));
    assertThat(process.isAlive()).as(Files.readString(err)).isTrue();
    return new CliTestBase.Result(
        Integer.parseInt(Files.readString(exit).strip()), drain(out), drain(err));
  }

  private static String drain(Path file) throws IOException {
    String text = Files.readString(file);
    Files.writeString(file, "");
    return text;
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
