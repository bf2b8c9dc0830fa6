package imgest.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uses the packaged archive as a user would, in processes of its own, outside the checkout. */
class ArchiveIT {
  /** A 64x64 picture, red on the left and blue on the right, as Pillow saves it. */
  private static final Map<String, String> FORMATS_THAT_JAVA_CANNOT_WRITE =
      Map.of(
          "webp",
          """
          UklGRnQAAABXRUJQVlA4IGgAAABQBQCdASpAAEAAPjEYikMiIaEVBAAgAwSxgGi+gB+IGmA/AD9gP6AAU/t5iJF6
          3EcRh4AA/veilae8PjN/uYd4GimJmf/8J0p8292lHsiL1a/+FmXCdrbNhQ4FBylNU0TAoJBcbAAAAA==
          """,
          "heic",
          """
          AAAAHGZ0eXBoZWljAAAAAG1pZjFoZWljbWlhZgAAAVZtZXRhAAAAAAAAACFoZGxyAAAAAAAAAABwaWN0AAAAAAAA
          AAAAAAAAAAAAACJpbG9jAAAAAERAAAEAAQAAAAABegABAAAAAAAAAC8AAAAjaWluZgAAAAAAAQAAABVpbmZlAgAA
          AAABAABodmMxAAAAAA5waXRtAAAAAAABAAAA1mlwcnAAAAC3aXBjbwAAAHhodmNDAQNwAAAAkAAAAAAAHvAA/P34
          +AAADwNgAAEAGEABDAH//wNwAAADAJAAAAMAAAMAHroCQGEAAQArQgEBA3AAAAMAkAAAAwAAAwAeoCCBBZbqSSmu
          bgIaDAgAAAMAyAAAAwAIQGIAAQAHRAHBcrAiQAAAABNjb2xybmNseAABAA0ABoAAAAAUaXNwZQAAAAAAAABAAAAA
          QAAAABBwaXhpAAAAAAMICAgAAAAXaXBtYQAAAAAAAAABAAEEgQIDBAAAADdtZGF0AAAAKygBrwY4Wvz9N/md7///
          yvXeh/vYOGxS/1m6ul/1GJf//0DIfHxhpX/t9n4=
          """,
          "avif",
          """
          AAAAIGZ0eXBhdmlmAAAAAGF2aWZtaWYxbWlhZk1BMUIAAADrbWV0YQAAAAAAAAAhaGRscgAAAAAAAAAAcGljdAAA
          AAAAAAAAAAAAAAAAAAAOcGl0bQAAAAAAAQAAAB5pbG9jAAAAAEQAAAEAAQAAAAEAAAETAAAAOAAAAChpaW5mAAAA
          AAABAAAAGmluZmUCAAAAAAEAAGF2MDFDb2xvcgAAAABqaXBycAAAAEtpcGNvAAAAFGlzcGUAAAAAAAAAQAAAAEAA
          AAAQcGl4aQAAAAADCAgIAAAADGF2MUOBAAwAAAAAE2NvbHJuY2x4AAEADQAGgAAAABdpcG1hAAAAAAAAAAEAAQQB
          AoMEAAAAQG1kYXQSAAoJGBV//aICGg0IMikSB/f2qQCCCD5AAADPzAvYa9PHvFCecIeXn4GpHhVVm9lEtdeo9CMm
          IA==
          """);

  @TempDir static Path folder;
  private static Path install;

  @BeforeAll
  static void unpack() throws IOException {
    unzip(folder.resolve("with space"));
    install = folder.resolve("with space/imgest");
  }

  static void unzip(Path parent) throws IOException {
    try (ZipFile zip = new ZipFile(System.getProperty("imgest.archive"))) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        Path target = parent.resolve(entry.getName());
        Files.createDirectories(target.getParent());
        if (!entry.isDirectory()) {
          Files.copy(zip.getInputStream(entry), target);
        }
      }
    }
  }

  private static String output(String... command) throws Exception {
    ProcessBuilder process =
        new ProcessBuilder(command).directory(install.toFile()).redirectErrorStream(true);
    process.environment().keySet().removeIf(name -> name.startsWith("IMGEST_"));
    process
        .environment()
        .putAll(Map.of("XDG_STATE_HOME", folder.toString(), "HF_HUB_OFFLINE", "1", "LC_ALL", "C"));
    Process started = process.start();
    String output = new String(started.getInputStream().readAllBytes(), UTF_8);
    assertThat(started.waitFor()).as(output).isZero();
    return output;
  }

  @Test
  void runsTheMainJob() throws Exception {
    Path photos = Files.createDirectory(folder.resolve("photos"));
    Files.copy(install.resolve("examples/images/house.png"), photos.resolve("house.png"));
    // Large enough for the native decoder.
    ImageIO.write(
        new BufferedImage(1600, 1200, BufferedImage.TYPE_INT_RGB),
        "jpeg",
        photos.resolve("夜.jpg").toFile());

    assertThat(install.resolve("bin/imgest.cmd")).exists();
    assertThat(output("sh", "bin/imgest", "--version")).matches("imgest \\d+\\.\\d+\\.\\d+\\s+");
    assertThat(
            output(
                "sh",
                "bin/imgest",
                "run",
                photos.toString(),
                "--store",
                "s",
                "--model",
                CliTestBase.TEXT_MODEL,
                "--export",
                "rows.parquet"))
        .contains("2 embedded", "Seconds by stage")
        .doesNotContain("SLF4J", "WARN");
    assertThat(output("sh", "bin/imgest", "search", "night", "--store", "s").lines())
        .hasSize(2)
        .anyMatch(line -> line.endsWith("夜.jpg"));
    assertThat(install.resolve("rows.parquet")).isNotEmptyFile();
  }

  @Test
  void decodesEveryFormat() throws Exception {
    Path pictures = Files.createDirectory(folder.resolve("formats"));
    BufferedImage picture = new BufferedImage(64, 64, BufferedImage.TYPE_INT_RGB);
    for (int i = 0; i < 64 * 64; i++) {
      picture.setRGB(i % 64, i / 64, i % 64 < 32 ? 0xff0000 : 0x0000ff);
    }
    for (String format : List.of("jpeg", "png", "gif", "bmp", "tiff")) {
      ImageIO.write(picture, format, pictures.resolve("a." + format).toFile());
    }
    for (Map.Entry<String, String> file : FORMATS_THAT_JAVA_CANNOT_WRITE.entrySet()) {
      Files.write(
          pictures.resolve("a." + file.getKey()), Base64.getMimeDecoder().decode(file.getValue()));
    }

    output(
        "sh",
        "bin/imgest",
        "run",
        pictures.toString(),
        "--store",
        "f",
        "--model",
        CliTestBase.TEXT_MODEL);

    String png = pictures.resolve("a.png").toString();
    assertThat(
            output(
                    "sh",
                    "bin/imgest",
                    "search",
                    "--image",
                    png,
                    "--min-score",
                    "0.99",
                    "--store",
                    "f")
                .lines())
        .filteredOn(line -> line.contains(pictures.toString()))
        .hasSize(8);
  }

  @Test
  void theReadmesJavaExampleCompilesAndRuns() throws Exception {
    Matcher example =
        Pattern.compile("(?s)```java\n(.*?)```")
            .matcher(Files.readString(install.resolve("README.md")));
    assertThat(example.find()).isTrue();
    // The published model is swapped for a tiny one, so that this needs no download.
    String source = example.group(1).replace("siglip-base-patch16-224", CliTestBase.TEXT_MODEL);
    Files.writeString(install.resolve("Example.java"), source);

    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    assertThat(
            output(java, "-cp", "lib/*", "Example.java")
                .lines()
                .filter(line -> line.contains("examples/images")))
        .hasSize(3);
  }
}
