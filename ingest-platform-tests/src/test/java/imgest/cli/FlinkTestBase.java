package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.testkit.doris.ServerKind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs Flink SQL with the saved catalog doris, which has the examples' table demo.users. */
abstract class FlinkTestBase extends PlatformTestBase {
  static final Path SQL = PROJECT.resolve("sql/flink");
  static final List<String> COMMAND =
      List.of("flink", "sql", "--conf=execution.checkpointing.interval=500ms");

  @BeforeAll
  static void startFlink(@TempDir Path folder) throws IOException {
    platform = WarmPlatform.flink(folder);
  }

  @BeforeEach
  void saveACatalog() throws IOException {
    start(ServerKind.APACHE);
    doris.execute("CREATE DATABASE demo");
    doris.execute(Files.readString(SQL.resolve("users.doris.sql")));
    save("doris", "ingest", doris.queryPort(), doris.feHttpPort());
    environment.put("IMGEST_STORE", "doris.demo.images");
  }

  void save(String name, String user, int queryPort, int httpPort) {
    imgest(
            "catalog",
            "add",
            name,
            "--no-test",
            "--user",
            user,
            "--query",
            "127.0.0.1:" + queryPort,
            "--http",
            "127.0.0.1:" + httpPort)
        .exits(0);
  }

  Result sql(Object... options) throws Exception {
    return quiet(withNoStore(() -> warm(COMMAND, List.of(options))));
  }

  /** Hides IMGEST_STORE, which is meant for the commands that check what Flink did. */
  <T> T withNoStore(Callable<T> command) throws Exception {
    String store = environment.remove("IMGEST_STORE");
    try {
      return command.call();
    } finally {
      environment.put("IMGEST_STORE", store);
    }
  }

  static Result quiet(Result result) {
    assertThat(result.out() + result.err()).doesNotContain("s3cr", "\tat ", "SLF4J", "WARN");
    return result;
  }
}
