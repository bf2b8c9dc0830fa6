package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * Runs commands on a real platform in another process, against a stand-in in this one. A cold start
 * takes many seconds, so {@link #packaged} and {@link #launch} are for what only a process of its
 * own can show, such as a signal or the way it is started. Everything else goes through {@link
 * #warm}.
 */
abstract class PlatformTestBase extends DorisTestBase {
  static final Path INSTALLATION = PROJECT.resolve("ingest-cli/target/dist/imgest");
  static final Path SPARK = PROJECT.resolve("ingest-spark/target/dist");
  static final Path FLINK = PROJECT.resolve("ingest-flink/target/dist");

  /** Each class starts its own before its first test. */
  static WarmPlatform platform;

  @BeforeEach
  void packagedPlatforms() {
    environment.put("IMGEST_SPARK_HOME", SPARK.toString());
    environment.put("IMGEST_FLINK_HOME", FLINK.toString());
    environment.put("IMGEST_MODEL", TEXT_MODEL);
    environment.put("JAVA_TOOL_OPTIONS", String.join(" ", Child.SHORT_LIVED));
  }

  @AfterAll
  static void stopThePlatform() {
    platform.close();
  }

  /** Starts the packaged command, which starts the platform cold. */
  Child launch(Object... arguments) throws IOException {
    return Child.ofCommand(this, words(INSTALLATION.resolve("bin/imgest"), List.of(arguments)));
  }

  Result packaged(Object... arguments) throws Exception {
    return withNoSecretOrStackTrace(launch(arguments).result());
  }

  Result warm(Object... arguments) throws Exception {
    return withNoSecretOrStackTrace(platform.run(words(arguments), environment));
  }

  private static Result withNoSecretOrStackTrace(Result result) {
    assertThat(result.out() + result.err()).doesNotContain("s3cr", "\tat ");
    return result;
  }

  /** Spells arguments out, and those of any list among them. */
  private static List<String> words(Object... arguments) {
    return Stream.of(arguments)
        .flatMap(
            argument ->
                argument instanceof List<?> several
                    ? words(several.toArray()).stream()
                    : Stream.of(argument.toString()))
        .toList();
  }

  @AfterEach
  void endWhatAFailureLeft() {
    ProcessHandle.current()
        .descendants()
        .filter(
            process ->
                process
                    .info()
                    .commandLine()
                    .orElse("")
                    .matches(".*(SparkSubmit|Executor|imgest\\.(cli|flink)\\.Main).*"))
        .forEach(ProcessHandle::destroyForcibly);
  }
}
