package imgest.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import imgest.cli.console.Console;
import imgest.cli.console.StopSignal;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs command lines in this process, with a home of their own, a tiny model and no hub. */
abstract class CliTestBase {
  static final Path PROJECT = Path.of(System.getProperty("imgest.project"));
  static final String TEXT_MODEL = PROJECT.resolve("fixtures/checkpoints/siglip").toString();
  static final String OTHER_MODEL = PROJECT.resolve("fixtures/checkpoints/dinov2").toString();
  static final int EXAMPLES = 12;

  @TempDir Path home;
  Path images;
  String input = "";
  private final Random pictures = new Random(1);
  final Map<String, String> environment = new HashMap<>();

  record Result(int exitCode, String out, String err) {
    List<JsonNode> json(String type) {
      List<JsonNode> lines = new ArrayList<>();
      for (String line : out.lines().toList()) {
        try {
          lines.add(new ObjectMapper().readTree(line));
        } catch (IOException e) {
          throw new AssertionError("Not JSON: " + line, e);
        }
      }
      assertThat(lines).allMatch(line -> line.has("type"));
      return lines.stream().filter(line -> line.get("type").asText().equals(type)).toList();
    }

    Result exits(int expected) {
      assertThat(exitCode).as("exit code, with:%n%s%s", out, err).isEqualTo(expected);
      return this;
    }

    Result says(String... words) {
      assertThat(err).contains(words).doesNotContain("Exception", "\tat ");
      return this;
    }

    /** Takes the summary's counts that are not zero, such as "scanned=2 embedded=2". */
    Result counts(String expected) {
      assertThat(out.lines().reduce((first, last) -> last).orElse(err))
          .startsWith("{\"type\":\"summary\"");
      JsonNode summary = json("summary").get(0);
      assertThat(
              Stream.of(
                      "scanned",
                      "embedded",
                      "reused",
                      "updated",
                      "unchanged",
                      "skipped",
                      "failed",
                      "known_failed",
                      "missing",
                      "deleted")
                  .filter(name -> summary.path(name).asLong() != 0)
                  .map(name -> name + "=" + summary.get(name))
                  .collect(Collectors.joining(" ")))
          .isEqualTo(expected);
      return this;
    }
  }

  @BeforeEach
  void homeWithImages() throws IOException {
    environment.putAll(
        Map.of(
            "HOME",
            home.toString(),
            "HF_HOME",
            home.resolve("hub").toString(),
            "HF_HUB_OFFLINE",
            "1"));
    images = home.resolve("images");
    copy(PROJECT.resolve("examples/images"), images);
  }

  /** The deadline only keeps a broken build from hanging. */
  static void eventually(Callable<Boolean> condition) throws Exception {
    Instant deadline = Instant.now().plusSeconds(Long.getLong("imgest.patience", 180));
    while (!condition.call()) {
      assertThat(Instant.now()).as("the wait for a condition").isBefore(deadline);
      Thread.sleep(25);
    }
  }

  static void copy(Path from, Path to) throws IOException {
    try (Stream<Path> files = Files.walk(from)) {
      for (Path file : files.toList()) {
        Files.copy(file, to.resolve(from.relativize(file)));
      }
    }
  }

  Result imgest(Object... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    String[] words = Stream.of(arguments).map(Object::toString).toArray(String[]::new);
    int exitCode =
        Cli.execute(
            words,
            environment,
            new Console(new ByteArrayInputStream(input.getBytes(UTF_8)), out, err, false),
            new StopSignal());
    return new Result(exitCode, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Runs over the images, with --json. */
  Result run(Object... options) {
    return imgest(Stream.concat(Stream.of("run", images, "--json"), Stream.of(options)).toArray());
  }

  Result ingest(Object... options) {
    return run(Stream.concat(Stream.of("--model", TEXT_MODEL), Stream.of(options)).toArray());
  }

  /** Writes a picture unlike any other. */
  void change(String name) throws IOException {
    BufferedImage picture = new BufferedImage(8, 8, BufferedImage.TYPE_INT_RGB);
    picture.setRGB(0, 0, 8, 8, pictures.ints(64).toArray(), 0, 8);
    ImageIO.write(picture, "png", images.resolve(name).toFile());
  }

  /** Returns the store's vectors by path, through an export. */
  Map<String, float[]> rows(Object... options) throws IOException {
    Path file = home.resolve("all-rows.jsonl");
    imgest(Stream.concat(Stream.of("export", file, "--overwrite"), Stream.of(options)).toArray())
        .exits(0);
    Map<String, float[]> rows = new HashMap<>();
    for (String line : Files.readAllLines(file)) {
      JsonNode row = new ObjectMapper().readTree(line);
      assertThat(rows.put(row.get("images").asText(), vector(row)))
          .as("a second row for a path")
          .isNull();
    }
    return rows;
  }

  void assertEqualsACleanRun() throws IOException {
    Path clean = Files.createTempDirectory(home, "clean");
    ingest("--store", clean).exits(0);
    Map<String, float[]> expected = rows("--store", clean);
    assertThat(rows())
        .containsOnlyKeys(expected.keySet())
        .allSatisfy(
            (path, vector) ->
                assertThat(Arrays.copyOf(vector, expected.get(path).length))
                    .as(path)
                    .containsExactly(expected.get(path), within(1e-5f)));
  }

  static float[] vector(JsonNode line) {
    return new ObjectMapper().convertValue(line.get("embedding"), float[].class);
  }

  /** Runs over one input, with --json and the tiny model. */
  Result ingestFrom(Object source, Object... options) {
    return imgest(
        Stream.concat(Stream.of("run", source, "--json", "--model", TEXT_MODEL), Stream.of(options))
            .toArray());
  }

  /** Returns the user's columns of each row as JSON with sorted names, by the row's key. */
  Map<String, String> columns(Object... options) {
    Map<String, String> rows = new TreeMap<>();
    for (JsonNode row :
        imgest(Stream.concat(Stream.of("list", "--json"), Stream.of(options)).toArray())
            .exits(0)
            .json("row")) {
      Map<String, JsonNode> values = new TreeMap<>();
      row.path("columns")
          .properties()
          .forEach(field -> values.put(field.getKey(), field.getValue()));
      rows.put(
          row.path(row.has("key") ? "key" : "path").asText().replace(home + "/", ""),
          values.toString());
    }
    return rows;
  }

  /** Puts the tiny model into the hub's cache, and returns its id there. */
  String cacheTheTinyModel() throws IOException {
    Path repository = home.resolve("hub/hub/models--example--tiny");
    String commit = "1".repeat(40);
    Files.writeString(Files.createDirectories(repository.resolve("refs")).resolve("main"), commit);
    copy(
        Path.of(TEXT_MODEL),
        Files.createDirectories(repository.resolve("snapshots")).resolve(commit));
    return "example/tiny";
  }
}
