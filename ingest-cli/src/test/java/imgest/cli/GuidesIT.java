package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import imgest.testkit.doris.ServerKind;
import imgest.testkit.doris.sql.Result;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.bytedeco.ffmpeg.global.avutil;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each guide's commands from the unpacked zip, with the tiny model and the Doris stand-in. */
class GuidesIT extends DorisTestBase {
  @TempDir static Path folder;
  private static Path install;

  @BeforeAll
  static void unpack() throws IOException {
    ArchiveIT.unzip(folder);
    install = folder.resolve("imgest");
    install.resolve("bin/imgest").toFile().setExecutable(true);
  }

  static Stream<String> guides() {
    return Stream.of(PROJECT.resolve("docs/guides").toFile().list()).sorted();
  }

  @ParameterizedTest
  @MethodSource("guides")
  void printsWhatItSays(String guide) throws Exception {
    start(ServerKind.APACHE);
    copy(install.resolve("examples"), home.resolve("examples"));
    environment.putAll(
        Map.of(
            "PATH",
            install.resolve("bin") + File.pathSeparator + System.getenv("PATH"),
            "IMGEST_MODEL",
            TEXT_MODEL,
            "JAVA_OPTS",
            "-XX:TieredStopAtLevel=1"));
    String script =
        new Manual(install)
            .script("docs/guides/" + guide)
            .replace("siglip2", cacheTheTinyModel())
            .replace("FE:9030", "127.0.0.1:" + doris.queryPort())
            .replace("FE:8030", "127.0.0.1:" + doris.feHttpPort())
            .replaceAll("(?m)^# Prints: (.*)", "echo '#'; echo '$1'; echo '#'");

    String[] parts =
        Child.ofCommand(this, List.of("bash", "-eo", "pipefail", "-c", script))
            .result()
            .exits(0)
            .out()
            .split("(?m)^#\n");

    assertThat(parts).hasSizeGreaterThan(3);
    for (int at = 1; at < parts.length; at += 2) {
      assertThat(parts[at - 1]).contains(parts[at].strip());
    }
  }

  @Test
  void theZipStandsAlone() throws IOException {
    assertThat(new Manual(install).brokenLinks()).isEmpty();
    for (String readme : List.of("README.md", "README.zh-CN.md")) {
      assertThat(Files.readString(install.resolve(readme)))
          .contains("bin/imgest run examples/images")
          .doesNotContain("./imgest", "mvn verify", "<!--");
    }
    assertThat(Files.readString(install.resolve("docker-compose.yml"))).contains("target: cpu");
    assertThat(Files.readString(install.resolve("Dockerfile")))
        .contains("AS cpu\nCOPY . /opt/imgest")
        .doesNotContain("--from", "maven");
    assertThat(Files.readString(install.resolve("THIRD-PARTY.txt")))
        .containsPattern("mysql-connector-j:.*\\s+.*General Public License, v2")
        .contains(
            "org.bytedeco:ffmpeg",
            "org.apache.pdfbox:pdfbox",
            "software.amazon.awssdk:s3",
            "Lesser General Public License, version 3");
    List<String> listed =
        Pattern.compile("(?m)^\\S+:(\\S+):(\\S+)$")
            .matcher(Files.readString(install.resolve("THIRD-PARTY.txt")))
            .results()
            .map(line -> line.group(1) + "-" + line.group(2))
            .toList();
    assertThat(
            install
                .resolve("lib")
                .toFile()
                .list((lib, name) -> name.matches("(?!ingest-).*\\.jar")))
        .isNotEmpty()
        .allMatch(jar -> listed.stream().anyMatch(jar::startsWith));
    assertThat(avutil.avutil_license().getString()).isEqualTo("LGPL version 3 or later");
  }

  @Test
  void withoutAnAddOnTheErrorNamesIt() throws Exception {
    String jars =
        Stream.of(install.resolve("lib").toFile().listFiles())
            .filter(
                jar ->
                    jar.getName().endsWith(".jar")
                        && !jar.getName()
                            .matches("(pytorch|s3|sdk-core|aws|duckdb|pdfbox|fontbox|jbig2).*"))
            .map(File::getPath)
            .collect(Collectors.joining(File.pathSeparator));
    Function<String, List<String>> slim =
        arguments ->
            List.of(
                "sh",
                "-c",
                "\"$0\" -XX:TieredStopAtLevel=1 -cp \"$1\" imgest.cli.Main " + arguments,
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                jars);
    environment.put("IMGEST_MODEL", TEXT_MODEL);
    Files.copy(install.resolve("examples/media/report.pdf"), home.resolve("a.pdf"));
    Child.ofCommand(this, slim.apply("run images --export rows.parquet")).result().exits(0);

    Map<String, String> needs =
        Map.of(
            "search a --engine pytorch",
            "pytorch",
            "run s3://bucket/a --s3-endpoint http://127.0.0.1:" + closedPort(),
            "s3",
            "run rows.parquet --image-column images",
            "tables",
            "run a.pdf",
            "documents");
    for (Map.Entry<String, String> need : needs.entrySet()) {
      Result result = Child.ofCommand(this, slim.apply(need.getKey())).result();
      assertThat(result.says("Add the dependency dev.imgest:ingest-" + need.getValue()).exitCode())
          .isPositive();
    }
    imgest("run", home.resolve("a.pdf"), "--json").exits(0).counts("scanned=1 embedded=1");
  }
}
