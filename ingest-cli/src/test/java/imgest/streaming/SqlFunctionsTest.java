package imgest.streaming;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import imgest.Imgest;
import imgest.api.Listener;
import imgest.api.Shard;
import imgest.embed.CrashGuard;
import imgest.io.Sha256;
import imgest.state.RunState;
import imgest.state.StateFolder;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class SqlFunctionsTest {
  private static final Path PROJECT = Path.of(System.getProperty("imgest.project"));
  private static final Path HOUSE = PROJECT.resolve("examples/images/house.png");
  private static final Path HEART = PROJECT.resolve("examples/images/red-heart.jpg");

  @TempDir Path home;
  private final List<String> failures = new ArrayList<>();

  /** Loads the functions as a task manager does, from a job's parameters. */
  private SqlFunctions functions(Map<String, String> parameters, CrashGuard guard) {
    Map<String, String> job = new HashMap<>(parameters);
    job.put("imgest.model", PROJECT.resolve("fixtures/checkpoints/siglip").toString());
    Map<String, String> variables = Map.of("HOME", home.toString(), "HF_HUB_OFFLINE", "1");
    Listener listener =
        new Listener() {
          @Override
          public void failed(String path, String reason) {
            failures.add(reason);
          }
        };
    JobParameters read = JobParameters.read(name -> job.getOrDefault(name, ""), variables);
    return new SqlFunctions(
        Imgest.builder().environment(variables).with(read.settings()).listener(listener),
        "",
        guard);
  }

  private static float[] embed(SqlFunctions functions, Path file) {
    return functions.embedImage(file.toString(), outcome -> {});
  }

  /** Leaves what a task manager leaves when it dies while it decodes the file. */
  private Path noteOf(Path file) throws IOException {
    try (RunState dead = RunState.locked(new StateFolder(home, "slot-0"), Shard.WHOLE)) {
      return Files.writeString(
          dead.folder().resolve("decoding-1"),
          Sha256.PREFIX + Sha256.hex(Files.readAllBytes(file)));
    }
  }

  /** Returns a guard whose trial process dies as a JVM does after a native crash. */
  private CrashGuard guardWhoseTrialDies() throws IOException {
    Path java = Files.createDirectory(home.resolve("bin")).resolve("java");
    Files.writeString(java, "#!/bin/sh\nexit 134\n");
    Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));
    String real = System.setProperty("java.home", home.toString());
    try {
      return SqlFunctions.crashGuard(home);
    } finally {
      System.setProperty("java.home", real);
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aFileThatKilledTheLastProcessAndKillsItsTrialGivesNull() throws IOException {
    Path note = noteOf(HOUSE);
    SqlFunctions functions = functions(Map.of(), guardWhoseTrialDies());

    assertThat(embed(functions, HOUSE)).isNull();
    assertThat(embed(functions, HEART)).isNotEmpty();
    assertThat(failures).containsExactly("it crashes the decoder");
    assertThat(note).exists();
  }

  @Test
  void aNotedFileThatSurvivesItsTrialIsEmbedded() throws IOException {
    Path note = noteOf(HOUSE);

    assertThat(embed(functions(Map.of(), SqlFunctions.crashGuard(home)), HOUSE)).isNotEmpty();
    assertThat(note).doesNotExist();
  }

  @Test
  void theNotesOfALivingHolderAreLeftAlone() throws IOException {
    Path note = noteOf(HOUSE);
    SqlFunctions.crashGuard(home);

    assertThat(embed(functions(Map.of(), SqlFunctions.crashGuard(home)), HOUSE)).isNotEmpty();
    assertThat(note).exists();
  }

  @Test
  void theJobsParametersSetTheLimits() throws IOException {
    Path wide = home.resolve("wide.png");
    ImageIO.write(
        new BufferedImage(1500, 1000, BufferedImage.TYPE_BYTE_GRAY), "png", wide.toFile());
    Path heavy = home.resolve("heavy.bmp");
    ImageIO.write(new BufferedImage(700, 700, BufferedImage.TYPE_INT_RGB), "bmp", heavy.toFile());
    SqlFunctions limited =
        functions(Map.of("imgest.max-megapixels", "1", "imgest.max-file-mb", "1"), CrashGuard.NONE);
    SqlFunctions plain = functions(Map.of(), CrashGuard.NONE);

    for (Path file : List.of(wide, heavy)) {
      assertThat(embed(limited, file)).isNull();
      assertThat(embed(plain, file)).isNotEmpty();
    }
    assertThat(failures)
        .satisfiesExactly(
            reason -> assertThat(reason).contains("max-megapixels"),
            reason -> assertThat(reason).contains("max-file-mb"));
  }

  @Test
  void aUrlIsFetchedIfItsAddressIsAllowed() throws IOException {
    HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext(
        "/house",
        exchange -> {
          exchange.sendResponseHeaders(200, Files.size(HOUSE));
          Files.copy(HOUSE, exchange.getResponseBody());
          exchange.close();
        });
    server.start();
    try {
      String root = "http://127.0.0.1:" + server.getAddress().getPort();
      SqlFunctions allowed =
          functions(Map.of("imgest.allow-private-urls", "true"), CrashGuard.NONE);

      assertThat(allowed.embedImage(root + "/house", outcome -> {}))
          .isEqualTo(embed(allowed, HOUSE));
      assertThat(allowed.embedImage(root + "/none", outcome -> {})).isNull();
      assertThat(functions(Map.of(), CrashGuard.NONE).embedImage(root + "/house", outcome -> {}))
          .isNull();
      assertThat(failures)
          .satisfiesExactly(
              missing -> assertThat(missing).contains("404"),
              refused -> assertThat(refused).contains("loopback"));
    } finally {
      server.stop(0);
    }
  }
}
