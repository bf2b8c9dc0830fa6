package imgest.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import imgest.Imgest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The files that release 0.1.0 wrote, and the listings of what it offers. */
final class Release {
  static final Path FOLDER = CliTestBase.PROJECT.resolve("fixtures/release-0.1.0");

  /** The folder in which the release ran, with which every path in its files starts. */
  static final String ROOT = "/srv/imgest";

  private static final FileTime FILE_TIME = FileTime.from(Instant.parse("2024-01-01T00:00:00Z"));

  private Release() {}

  /** Gives every file in a folder the time that the release saw, which Git does not keep. */
  static void restoreTimes(Path folder) throws IOException {
    for (Path file : files(folder)) {
      Files.setLastModifiedTime(file, FILE_TIME);
    }
  }

  /** Copies the state that the release kept for a store to where it would keep another's. */
  static void copyState(String oldStore, Path stateFolder, String newStore) throws IOException {
    CliTestBase.copy(
        FOLDER.resolve("state/stores").resolve(stateName(oldStore)),
        Files.createDirectories(stateFolder.resolve("stores")).resolve(stateName(newStore)));
  }

  private static String stateName(String store) {
    return sha256(store.getBytes(UTF_8)).substring(0, 16);
  }

  /** Returns the hash of each file in a folder. */
  static Map<Path, String> hashes(Path folder) throws IOException {
    Map<Path, String> hashes = new TreeMap<>();
    for (Path file : files(folder)) {
      hashes.put(folder.relativize(file), sha256(Files.readAllBytes(file)));
    }
    return hashes;
  }

  static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(Files::isRegularFile).sorted().toList();
    }
  }

  private static String sha256(byte[] bytes) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }

  /**
   * Returns a listing of the release. When make-listings.sh runs the tests on the release itself,
   * the listing is first written from what they found.
   */
  static List<String> listing(String name, Collection<String> found) throws IOException {
    Path file = FOLDER.resolve("listings").resolve(name + ".txt");
    if (Boolean.getBoolean("imgest.writeListings")) {
      assertThat(Imgest.class.getPackage().getImplementationVersion()).isEqualTo("0.1.0");
      Files.write(file, found.stream().distinct().sorted().toList());
    }
    List<String> items = Files.readAllLines(file);
    assertThat(items).as(file.toString()).isNotEmpty();
    return items;
  }

  /** Fails if an item of a listing is not among those found in this build. */
  static void assertKept(String name, Collection<String> found) throws IOException {
    assertThat(listing(name, found).stream().filter(item -> !found.contains(item)))
        .as("what release 0.1.0 has and this build lacks, of listings/%s.txt", name)
        .isEmpty();
  }
}
