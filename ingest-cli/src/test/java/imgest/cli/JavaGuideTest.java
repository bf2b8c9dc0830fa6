package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Compiles the examples of the Java guide, and runs them in order. */
class JavaGuideTest extends CliTestBase {
  @Test
  void theExamplesPrintWhatTheGuideSays() throws Exception {
    String guide = Files.readString(PROJECT.resolve("docs/java.md"));
    List<String> blocks =
        Pattern.compile("(?s)```java\n(.*?)```")
            .matcher(guide)
            .results()
            .map(block -> block.group(1))
            .toList();
    String frame = blocks.get(0).replace("siglip-base-patch16-224", TEXT_MODEL);
    Files.writeString(
        home.resolve("Guide.java"),
        frame.replace(
            "// The examples below go here.", String.join("", blocks.subList(1, blocks.size()))));
    Files.move(images, Files.createDirectory(home.resolve("examples")).resolve("images"));

    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Result result =
        Child.ofCommand(
                this,
                List.of(
                    java,
                    "-XX:TieredStopAtLevel=1",
                    "-cp",
                    System.getProperty("java.class.path"),
                    "Guide.java"))
            .result()
            .exits(0);

    List<String> promised =
        Pattern.compile("(?m)(?<=// Prints: ).*")
            .matcher(guide)
            .results()
            .map(MatchResult::group)
            .toList();
    assertThat(promised).hasSizeGreaterThanOrEqualTo(blocks.size() - 1);
    assertThat(result.out().lines()).containsExactlyElementsOf(promised);
  }
}
