package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.testkit.doris.DorisStandIn;
import imgest.testkit.doris.ServerKind;
import imgest.testkit.doris.sql.Result;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** -Dimgest.faultSchedules=1000 runs more of them. */
class FaultSchedulesTest extends DorisTestBase {
  private static final int MAX_RUNS = 30;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("imgest.faultSchedules", 30));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void rerunsLeaveTheTableOfACleanRun(int seed) throws IOException {
    Random random = new Random(seed);
    ServerKind kind = ServerKind.values()[seed % 3];
    boolean reference = kind == ServerKind.BAIDU && seed % 2 == 0;
    String table = reference ? DorisStandIn.REFERENCE_TABLE : "t";
    start(kind);
    if (reference) {
      doris.createReferenceTable("default");
      doris.createReferenceTable("clean");
    }
    store = doris.storeUri("ingest", "default", table);
    environment.put("IMGEST_DEBUG", "1");
    // One image a batch, so that a vector's bits do not depend on how the threads were scheduled.
    environment.put("IMGEST_BATCH_SIZE", "1");

    StripMedium.write(images.resolve("shrinks.strip"), 1, 2, 3, 4, 5, 6, 7);
    StripMedium.write(images.resolve("grows.strip"), 8, 9);
    doris.injectFaults(seed, 0.45, 7);
    runUntilDone(random);
    for (String name : List.of("blue-square.png", "yellow-star.png", "it's\tnew\n%图.png")) {
      change(name);
    }
    StripMedium.write(images.resolve("shrinks.strip"), 11, 12, 13);
    StripMedium.write(images.resolve("grows.strip"), 14, 15, 16, 17, 18);
    runUntilDone(random);
    doris.settle();
    doris.injectFaults(0, 0, 0);

    ingest("--store", doris.storeUri("ingest", "clean", table)).exits(0);
    assertThat(comparable(doris.rows("default", table)))
        .as("after %s", doris.injectedFaults())
        .hasSize(EXAMPLES + 1 + 3 + 5)
        .isEqualTo(comparable(doris.rows("clean", table)));
  }

  /** With few retries, many runs give up half way, as if they had crashed. */
  private void runUntilDone(Random random) {
    for (int run = 0; run < MAX_RUNS; run++) {
      Result result =
          load(
              "--retries",
              random.nextInt(4),
              "--load-rows",
              2 + random.nextInt(5),
              "--load-timeout",
              1);
      assertThat(result.exitCode()).as(result.err()).isIn(0, 1);
      assertThat(result.err()).doesNotContain("fault of its own");
      if (result.exitCode() == 0) {
        return;
      }
    }
    throw new AssertionError("No run succeeded, after " + doris.injectedFaults());
  }

  private static List<Map<String, Object>> comparable(List<Map<String, Object>> rows) {
    rows.forEach(row -> row.put("embedding", Arrays.toString((float[]) row.get("embedding"))));
    return rows;
  }
}
