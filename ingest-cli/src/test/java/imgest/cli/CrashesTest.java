package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs in a process of their own that is killed, or that the system denies something. */
@EnabledOnOs(OS.LINUX)
@Timeout(300)
class CrashesTest extends CliTestBase {
  private static final int FILES = 120;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("imgest.kills", 4));
  }

  private void addPictures(String prefix) throws IOException {
    for (int i = 0; i < FILES; i++) {
      change(prefix + i + ".png");
    }
  }

  /** Writes files that give several rows each, over any that are there. */
  private void addStrips(SplittableRandom random) throws IOException {
    for (int i = 0; i < FILES / 4; i++) {
      StripMedium.write(
          images.resolve(i + ".strip"), random.ints(1 + random.nextInt(8), 1, 1 << 30).toArray());
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aRerunAfterAKillEqualsACleanRun(int seed) throws Exception {
    SplittableRandom random = new SplittableRandom(seed);
    try (Stores.Started store =
        Stores.values()[seed % Stores.values().length].start(home.resolve("store"))) {
      environment.put("IMGEST_STORE", store.name());
      boolean filled = random.nextInt(4) > 0;
      if (filled) {
        addPictures("old-");
        addStrips(random);
        ingest().exits(0);
        for (int i = 0; i < FILES / 2; i += 2) {
          change("old-" + i + ".png");
          Files.move(
              images.resolve("old-" + (i + 1) + ".png"), images.resolve("moved-" + i + ".png"));
        }
      }
      addPictures("new-");
      addStrips(random);

      Child child =
          Child.of(
              this,
              List.of(),
              "run",
              images,
              "--model",
              TEXT_MODEL,
              "--prune",
              "--load-age",
              0,
              "--threads",
              1);
      // Most of a short run is start-up, so most kills wait for the model.
      if (random.nextInt(4) > 0) {
        child.await("Embedding with");
      }
      child.process().waitFor(random.nextInt(1500), TimeUnit.MILLISECONDS);
      child.process().destroyForcibly().waitFor();

      if (filled) {
        assertThat(imgest("search", "cat", "--model", TEXT_MODEL).exits(0).out().lines())
            .hasSize(10);
      }
      ingest("--prune").exits(0);
      assertEqualsACleanRun();
    }
  }

  @Test
  void aWriterKeepsOthersOutButNotReadersAndKeepsItsRowsOnSigterm() throws Exception {
    environment.put("IMGEST_STORE", home.resolve("store").toString());
    ingest().exits(0);
    for (int i = 0; i < 10; i++) {
      addPictures(i + "-");
    }
    Child child =
        Child.of(this, List.of(), "run", images, "--json", "--load-age", 0, "--threads", 1);
    child.await("Embedding with");
    while (imgest("list").exits(0).out().lines().count() == EXAMPLES) {
      Thread.sleep(5);
    }
    signal(child, "STOP");

    imgest("search", "cat").exits(0);
    run().exits(1).says("another run");
    run("--state-dir", home.resolve("other")).exits(1).says("writing");
    signal(child, "TERM");
    signal(child, "CONT");

    int embedded = child.result().says("stopped").json("summary").get(0).get("embedded").asInt();
    assertThat(rows()).hasSize(EXAMPLES + embedded);
  }

  private static void signal(Child child, String name) throws Exception {
    assertThat(
            new ProcessBuilder("sh", "-c", "kill -" + name + " " + child.process().pid())
                .start()
                .waitFor())
        .isZero();
  }

  @Test
  void aFullDiskStopsTheRunAndHarmsNothing() throws Exception {
    environment.put("IMGEST_STORE", home.resolve("store").toString());
    ingest().exits(0);
    addPictures("new-");
    Path roomy = home.resolve("store");
    Child child = Child.of(this, List.of(), "run", images, "--threads", 1);
    child.await("Embedding with");
    // The limit comes only now, since native libraries are unpacked at the start.
    assertThat(
            new ProcessBuilder("prlimit", "--fsize=4096", "--pid", "" + child.process().pid())
                .start()
                .waitFor())
        .isZero();

    child.result().exits(1).says(roomy.toString(), "too large");

    imgest("search", "cat").exits(0);
    run().exits(0);
    assertEqualsACleanRun();
  }

  @Test
  void aFileOrFolderWithoutPermissionKeepsItsRows() throws Exception {
    environment.put("IMGEST_STORE", home.resolve("store").toString());
    ingest().exits(0);
    List<String> plainUser =
        System.getProperty("user.name").equals("root")
            ? List.of("setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all")
            : List.of();

    Files.setPosixFilePermissions(images.resolve("house.png"), Set.of());
    Files.setPosixFilePermissions(images.resolve("outdoors"), Set.of());
    Child.of(this, plainUser, "run", images, "--prune", "--json")
        .result()
        .exits(1)
        .counts("scanned=8 unchanged=7 failed=1")
        .says("house.png: permission denied", "incomplete", "Nothing was deleted");

    Files.setPosixFilePermissions(
        images.resolve("house.png"), PosixFilePermissions.fromString("rw-------"));
    Files.setPosixFilePermissions(
        images.resolve("outdoors"), PosixFilePermissions.fromString("rwx------"));
    run().exits(0).counts("scanned=12 unchanged=12");
  }
}
