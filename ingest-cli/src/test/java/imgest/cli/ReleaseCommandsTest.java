package imgest.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import imgest.cli.console.Console;
import imgest.cli.console.StopSignal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Compares the commands, their options and the options' variables with those of release 0.1.0. */
class ReleaseCommandsTest {
  private static final Pattern SUBCOMMAND = Pattern.compile("(?m)^  ([a-z][a-z-]*)  ");

  /** Its groups are the short name, the long name, and the sign that it takes a value. */
  private static final Pattern OPTION =
      Pattern.compile("(?m)^(?:  (-\\w)(?:, )?| {6}(?=--))(--(?:\\[no-])?[\\w-]+)?(=)?");

  private final Set<String> found = new HashSet<>();

  /** An empty environment that notes which variables a command asks for. */
  private static final class WatchedEnvironment extends HashMap<String, String> {
    private static final long serialVersionUID = 1L;
    final transient Set<Object> asked = new HashSet<>();

    @Override
    public String get(Object name) {
      return getOrDefault(name, null);
    }

    @Override
    public String getOrDefault(Object name, String fallback) {
      asked.add(name);
      return fallback;
    }
  }

  @Test
  void everyCommandOptionAndVariableIsKept() throws IOException {
    read("imgest");
    Release.assertKept("commands", found);
  }

  private void read(String command) {
    WatchedEnvironment environment = new WatchedEnvironment();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    int exitCode =
        Cli.execute(
            (command + " --help").substring("imgest ".length()).split(" "),
            environment,
            new Console(InputStream.nullInputStream(), out, out, false),
            new StopSignal());
    String help = out.toString(UTF_8).split("(?m)^Examples:")[0];
    assertThat(exitCode).as(help).isZero();

    found.add(command);
    environment.asked.forEach(variable -> found.add(command + " $" + variable));
    OPTION.matcher(help).results().forEach(option -> add(command, option));
    String[] sections = help.split("(?m)^Commands:");
    if (sections.length > 1) {
      SUBCOMMAND.matcher(sections[1]).results().forEach(sub -> read(command + " " + sub.group(1)));
    }
  }

  private void add(String command, MatchResult option) {
    String shortName = option.group(1);
    String longName = option.group(2);
    String value = option.group(3) == null ? "" : " VALUE";
    if (shortName != null) {
      found.add(command + " " + shortName + value);
    }
    if (longName != null) {
      found.add(command + " " + longName.replace("[no-]", "") + value);
      found.add(command + " " + longName.replace("[no-]", "no-") + value);
    }
    if (shortName != null && longName != null) {
      found.add(command + " " + shortName + " is " + longName);
    }
  }
}
