package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An embedded store of two segments, with twelve rows and three, whose files come to harm. */
class DamageTest extends CliTestBase {
  private Path index;
  private Map<String, float[]> before;

  @BeforeEach
  void store() throws IOException {
    environment.put("IMGEST_STORE", home.resolve("store").toString());
    index = home.resolve("store/imgest-index");
    change("removed.png");
    ingest().exits(0);
    for (String name : List.of("a.png", "b.png", "c.png")) {
      change(name);
    }
    Files.delete(images.resolve("removed.png"));
    ingest("--prune").exits(0);
    before = rows();
    assertThat(files("_.*\\.cfs")).hasSize(2);
  }

  private List<Path> files(String pattern) throws IOException {
    try (Stream<Path> files = Files.list(index)) {
      return files.filter(file -> file.getFileName().toString().matches(pattern)).sorted().toList();
    }
  }

  /** Overwrites the start of the first place in the segments that holds these bytes. */
  static void overwrite(Path index, byte[] wanted, int length) throws IOException {
    try (Stream<Path> files = Files.list(index)) {
      for (Path file : files.sorted().toList()) {
        byte[] bytes = Files.readAllBytes(file);
        int at = latin(bytes).indexOf(latin(wanted));
        if (at >= 0) {
          Arrays.fill(bytes, at, at + length, (byte) '=');
          Files.write(file, bytes);
          return;
        }
      }
    }
    throw new AssertionError("No file holds those bytes");
  }

  private static String latin(byte[] bytes) {
    return new String(bytes, StandardCharsets.ISO_8859_1);
  }

  static byte[] bytesOf(float[] vector) {
    ByteBuffer bytes = ByteBuffer.allocate(4 * vector.length).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asFloatBuffer().put(vector);
    return bytes.array();
  }

  private void assertRefused(Object... command) {
    imgest(command).exits(1).says("it is damaged", "imgest doctor --repair");
  }

  private void assertRepairEmbeds(int lost) throws IOException {
    assertThat(imgest("doctor").exits(1).out()).contains("it is damaged", "doctor --repair");
    assertThat(imgest("doctor", "--repair").exits(0).out())
        .contains("The store was damaged", "every file is intact");
    assertThat(ingest("--prune").exits(0).json("summary").get(0).get("embedded").asInt())
        .isEqualTo(lost);
    assertEqualsACleanRun();
  }

  @Test
  void aDamagedVectorIsNeverPassedOnAndIsAllThatIsEmbeddedAgain() throws IOException {
    Path house = images.resolve("house.png");
    overwrite(index, bytesOf(before.get(house.toString())), 32);

    assertRefused("move", images, home.resolve("moved"));
    assertRefused("export", home.resolve("rows.csv"));
    assertRefused("duplicates");
    assertRefused("search", "--image", house, "-k", 100);
    Path copy = Files.copy(house, images.resolve("copy.png"));
    assertRefused("run", images);
    Files.delete(copy);

    assertRepairEmbeds(1);
    assertThat(imgest("doctor", "--repair").exits(0).out()).contains("nothing is damaged");
  }

  @Test
  void aDamagedColumnIsNotListed() throws IOException {
    String hash = imgest("list", "--json").json("row").get(0).get("content_hash").asText();
    overwrite(
        index, ("content_hash" + (char) hash.length() + hash).getBytes(StandardCharsets.UTF_8), 4);
    assertRefused("list");
    assertRefused("run", images);
    assertRepairEmbeds(1);
  }

  @Test
  void aMergeDoesNotCopyDamage() throws IOException {
    overwrite(index, bytesOf(before.get(images.resolve("a.png").toString())), 32);
    Result last = null;
    for (String path : before.keySet().stream().filter(path -> !path.endsWith("/a.png")).toList()) {
      last = imgest("remove", path);
    }
    assertThat(last.err()).doesNotContain("Exception", "\tat ");
    assertThat(imgest("doctor").exits(1).out()).contains("it is damaged");
    assertThat(imgest("doctor", "--repair").exits(0).out()).contains("dropped 1");
  }

  @ParameterizedTest
  @CsvSource({
    "_1.cfs, 3",
    "_1.cfe, 3",
    "_1.si, 3",
    "_0_1.liv, 0",
    "segments_.*, 0",
  })
  void aMissingFileIsNamedAsDamageAndFreesTheLock(String file, int lost) throws IOException {
    Files.delete(files(file).get(0));
    assertRefused("status");
    // The second would be told that another run is writing, had the first kept its lock.
    assertRefused("run", images);
    assertRefused("run", images);
    assertRepairEmbeds(lost);
  }

  @Test
  void aDamagedIndexGivesNoFalseScore() throws IOException {
    // The index starts with a -1 for each vector, which says that it has no equal.
    byte[] chains = new byte[4 * 12];
    Arrays.fill(chains, (byte) -1);
    Path segment = files("_0.cfs").get(0);
    byte[] bytes = Files.readAllBytes(segment);
    int start = latin(bytes).indexOf(latin(chains));
    ByteBuffer.wrap(bytes, start, chains.length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .putInt(5)
        .putInt(6)
        .putInt(0);
    Files.write(segment, bytes);
    assertRefused("search", "cat", "-k", 100);
    assertRepairEmbeds(0);
  }

  @Test
  void aRepairThatWasKilledAfterItsCommitCanBeFinished() throws IOException {
    Path commit = files("segments_.*").get(0);
    byte[] old = Files.readAllBytes(commit);
    Files.delete(files("_1.cfs").get(0));
    imgest("doctor", "--repair").exits(0);
    Files.write(commit, old);
    imgest("doctor", "--repair").exits(0);
    run().exits(0).counts("scanned=15 embedded=3 unchanged=12");
  }

  @Test
  void anyAlteredByteIsFoundAndRepaired() throws IOException {
    Random random = new Random(2);
    for (int round = 0; round < 12; round++) {
      List<Path> files = files("_.*|segments_.*");
      Path file = files.get(random.nextInt(files.size()));
      byte[] bytes = Files.readAllBytes(file);
      bytes[random.nextInt(bytes.length)] ^= (byte) (1 + random.nextInt(255));
      Files.write(file, bytes);

      assertThat(imgest("doctor").exits(1).out()).as(file.toString()).contains("it is damaged");
      imgest("doctor", "--repair").exits(0);
      ingest("--prune").exits(0);
      assertThat(rows()).containsOnlyKeys(before.keySet());
    }
    assertEqualsACleanRun();
  }
}
