package imgest.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** The manual's links, options and translation. */
class ManualTest {
  private static final Manual MANUAL = new Manual(CliTestBase.PROJECT);
  private static final Pattern OPTION = Pattern.compile("(?<![\\w-])--[a-z][a-z0-9-]*");

  /**
   * The options of Docker, pip, curl, the benchmarks, Java, vLLM and the stand-in that the manual
   * names.
   */
  private static final Set<String> OF_OTHER_PROGRAMS =
      Set.of(
          "--release --add-opens --build --data-binary --fault-seed --gpus --max-model-len --no-deps --profile --read-only --runner --target --tmpfs --wait"
              .split(" "));

  private final CommandLine imgest = new CommandLine(CommandSpec.create());

  ManualTest() {
    CommandGroups.ALL.forEach(imgest::addSubcommand);
  }

  private static Stream<String> optionsUnder(CommandSpec command) {
    return Stream.concat(
        optionsOf(command),
        command.subcommands().values().stream().flatMap(sub -> optionsUnder(sub.getCommandSpec())));
  }

  private static Stream<String> optionsOf(CommandSpec command) {
    return Stream.of(
            command.optionsMap().keySet(),
            command.negatedOptionsMap().keySet(),
            Set.of("--help", "--version"))
        .flatMap(Set::stream);
  }

  private static List<String> named(String text) {
    return OPTION.matcher(text).results().map(MatchResult::group).toList();
  }

  @Test
  void everyLinkResolves() throws IOException {
    assertThat(MANUAL.pages()).hasSizeGreaterThan(30);
    assertThat(MANUAL.brokenLinks()).isEmpty();
  }

  @Test
  void everyOptionThatIsNamedExists() throws IOException {
    Set<String> known =
        optionsUnder(imgest.getCommandSpec()).collect(Collectors.toCollection(HashSet::new));
    known.addAll(OF_OTHER_PROGRAMS);
    List<String> unknown = new ArrayList<>();
    for (Path page : MANUAL.pages()) {
      String text = Files.readString(page);
      Set<String> ofItsScripts = new HashSet<>();
      for (MatchResult script :
          Pattern.compile("(bench|fixtures)/\\w+\\.py").matcher(text).results().toList()) {
        ofItsScripts.addAll(named(Files.readString(CliTestBase.PROJECT.resolve(script.group()))));
      }
      named(text).stream()
          .filter(option -> !known.contains(option) && !ofItsScripts.contains(option))
          .forEach(option -> unknown.add(page.getFileName() + ": " + option));
    }
    assertThat(unknown).isEmpty();
  }

  @Test
  void everyCommandHasTheOptionsThatItIsShownWith() throws IOException {
    for (Path page : MANUAL.pages()) {
      for (String line : MANUAL.commands(page.toString())) {
        String[] words = line.replaceFirst(" \\| .*", "").split(" +");
        CommandLine command = imgest;
        for (int at = 1;
            words[0].endsWith("imgest")
                && at < words.length
                && command.getSubcommands().containsKey(words[at]);
            at++) {
          command = command.getSubcommands().get(words[at]);
        }
        if (words[0].endsWith("imgest")) {
          assertThat(command).as(line).isNotSameAs(imgest);
          assertThat(named(String.join(" ", words)))
              .as(line)
              .isSubsetOf(optionsOf(command.getCommandSpec()).toList());
        }
      }
    }
  }

  @Test
  void theChineseCommandsAreTheEnglishOnes() throws IOException {
    List<String> dataBuilder = MANUAL.commands("docs/databuilder.md");
    assertThat(MANUAL.commands("README.zh-CN.md"))
        .startsWith(MANUAL.commands("README.md").subList(0, 6).toArray(String[]::new))
        .containsSequence(dataBuilder)
        .isSubsetOf(
            Stream.concat(MANUAL.commands("README.md").stream(), dataBuilder.stream()).toList());
  }
}
