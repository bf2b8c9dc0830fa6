package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Runs the packaged command in processes of its own, against a stand-in in this one. */
abstract class PlatformTestBase extends DorisTestBase {
  static final Path SPARK = PROJECT.resolve("ingest-spark/target/dist");
  static final Path FLINK = PROJECT.resolve("ingest-flink/target/dist");

  @BeforeEach
  void packagedPlatforms() {
    environment.put("IMGEST_SPARK_HOME", SPARK.toString());
    environment.put("IMGEST_FLINK_HOME", FLINK.toString());
    environment.put("IMGEST_MODEL", TEXT_MODEL);
    // These are short, so the optimising compiler would only take a core away.
    environment.put("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
  }

  Child launch(Object... arguments) throws IOException {
    Stream<Object> launcher =
        Stream.of(PROJECT.resolve("ingest-cli/target/dist/imgest/bin/imgest"));
    return Child.ofCommand(
        this,
        Stream.concat(launcher, Stream.of(arguments).flatMap(PlatformTestBase::flat))
            .map(Object::toString)
            .toList());
  }

  private static Stream<?> flat(Object argument) {
    return argument instanceof List<?> several ? several.stream() : Stream.of(argument);
  }

  Result packaged(Object... arguments) throws Exception {
    Result result = launch(arguments).result();
    assertThat(result.out() + result.err()).doesNotContain("s3cr", "\tat ");
    return result;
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
