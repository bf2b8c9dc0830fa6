package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs what the Dockerfile would: its entry point, command, variables and health check, from the
 * packaged archive, as a user who is not root and can write only to the volumes and /tmp.
 */
class ContainerIT {
  private static final Path PROJECT = Path.of(System.getProperty("imgest.project"));
  private static final boolean ROOT = System.getProperty("user.name").equals("root");

  @TempDir Path root;
  private String dockerfile;
  private final Map<String, String> environment = new HashMap<>();

  private List<String> words(String instruction) throws IOException {
    Matcher list = Pattern.compile("(?m)^" + instruction + " (\\[.*])").matcher(dockerfile);
    assertThat(list.find()).isTrue();
    return Stream.of(new ObjectMapper().readValue(list.group(1), String[].class))
        .map(this::inside)
        .toList();
  }

  private String inside(String word) {
    return word.startsWith("/") ? root + word : word;
  }

  private Process start(List<String> command, String log) throws IOException {
    List<String> all =
        new ArrayList<>(
            ROOT
                ? List.of("setpriv", "--reuid=10001", "--regid=10001", "--clear-groups")
                : List.of());
    all.addAll(command);
    ProcessBuilder process =
        new ProcessBuilder(all)
            .directory(root.resolve("data").toFile())
            .redirectErrorStream(true)
            .redirectOutput(root.resolve("tmp/" + log).toFile());
    process.environment().clear();
    process.environment().putAll(environment);
    return process.start();
  }

  private void chmod(String mode, String... folders) throws Exception {
    for (String folder : folders) {
      Files.createDirectories(root.resolve(folder));
      assertThat(
              new ProcessBuilder("chmod", "-R", mode, root.resolve(folder).toString())
                  .start()
                  .waitFor())
          .isZero();
    }
  }

  @BeforeEach
  void layOutTheImage() throws Exception {
    dockerfile = Files.readString(PROJECT.resolve("Dockerfile"));
    ArchiveIT.unzip(root.resolve("opt"));
    CliTestBase.copy(Path.of(CliTestBase.TEXT_MODEL), root.resolve("opt/model"));
    CliTestBase.copy(PROJECT.resolve("examples/images"), root.resolve("image_data"));
    Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwxr-xr-x"));
    chmod("a=rx", "opt", "home");
    chmod("a+rwx", "cache", "data", "image_data", "output_image", "tmp");
    Pattern.compile("(?m)^ENV (\\w+)=(.*)")
        .matcher(dockerfile.substring(0, dockerfile.indexOf("FROM nvidia")))
        .results()
        .forEach(line -> environment.put(line.group(1), inside(line.group(2))));
    environment.putAll(
        Map.of(
            "PATH",
            "/usr/bin:/bin",
            "JAVA_HOME",
            System.getProperty("java.home"),
            "JAVA_OPTS",
            "-Duser.home=" + root + "/home -Djava.io.tmpdir=" + root + "/tmp",
            "HOME",
            root + "/home",
            "HF_HUB_OFFLINE",
            "1",
            "IMGEST_MODEL",
            root + "/opt/model",
            "IMGEST_PORT",
            String.valueOf(DorisTestBase.closedPort())));
  }

  @AfterEach
  void allowDeleting() throws Exception {
    chmod("u+w", "opt", "home");
  }

  private String log(String name) throws IOException {
    return Files.readString(root.resolve("tmp/" + name));
  }

  @Test
  void theWorkerIngestsPassesItsHealthCheckAndStopsCleanly() throws Exception {
    List<String> entryPoint = words("ENTRYPOINT");
    List<String> serve = Stream.concat(entryPoint.stream(), words("CMD").stream()).toList();
    List<String> healthCheck = words("HEALTHCHECK .* CMD");
    assertThat(start(serve, "open").waitFor()).isEqualTo(2);
    assertThat(log("open")).contains("IMGEST_TOKEN");
    assertThat(start(healthCheck, "check").waitFor()).isNotZero();

    environment.putAll(Map.of("IMGEST_TOKEN", "0123456789abcdef", "IMGEST_HOST", "127.0.0.1"));
    Process worker = start(serve, "worker");
    try {
      CliTestBase.eventually(() -> !worker.isAlive() || log("worker").contains("12 embedded"));
      assertThat(start(healthCheck, "check").waitFor()).as(log("worker")).isZero();
      // A GIF needs the native decoder, which must be unpacked somewhere.
      Path photo = root.resolve("image_data/夜景.gif");
      ImageIO.write(new BufferedImage(160, 120, BufferedImage.TYPE_INT_RGB), "gif", photo.toFile());
      CliTestBase.eventually(() -> log("worker").contains(": 1 embedded"));
      assertThat(
              start(
                      List.of(entryPoint.get(0), "search", "夜", "-k", "20", "--engine", "pytorch"),
                      "search")
                  .waitFor())
          .as(log("search"))
          .isZero();
      assertThat(log("search")).contains(photo.toString());
      assertThat(
              start(List.of(entryPoint.get(0), "export", root + "/output_image"), "export")
                  .waitFor())
          .as(log("export"))
          .isZero();
    } finally {
      worker.destroy();
    }
    assertThat(worker.waitFor()).isZero();
    assertThat(log("worker")).doesNotContain("Warning", "Exception", "Failed");
    assertThat(root.resolve("output_image")).isDirectoryContaining("glob:**.parquet");
    assertThat(PathUtils.isEmptyDirectory(root.resolve("home"))).isTrue();
    try (Stream<Path> unpacked = Files.walk(root.resolve("tmp"))) {
      assertThat(unpacked).anyMatch(file -> file.toString().contains("libavcodec"));
    }
  }
}
