package imgest.cli;

import imgest.cli.catalog.CatalogCommand;
import imgest.cli.dataset.ClassifyCommand;
import imgest.cli.dataset.CopyCommand;
import imgest.cli.dataset.DuplicatesCommand;
import imgest.cli.dataset.EmbedCommand;
import imgest.cli.dataset.ExportCommand;
import imgest.cli.dataset.ImportCommand;
import imgest.cli.dataset.ListCommand;
import imgest.cli.dataset.MoveCommand;
import imgest.cli.dataset.RemoveCommand;
import imgest.cli.dataset.SearchCommand;
import imgest.cli.ingest.RunCommand;
import imgest.cli.ingest.StatusCommand;
import imgest.cli.platform.FlinkCommand;
import imgest.cli.platform.SparkCommand;
import imgest.cli.setup.CompareCommand;
import imgest.cli.setup.CompletionCommand;
import imgest.cli.setup.DdlCommand;
import imgest.cli.setup.DoctorCommand;
import imgest.cli.setup.ModelsCommand;
import imgest.cli.web.ServeCommand;
import imgest.cli.workflow.WorkflowCommand;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The commands, in the groups that the help shows. */
final class CommandGroups {
  private static final List<Map.Entry<String, List<Class<?>>>> GROUPS =
      List.of(
          group("Fill a store", RunCommand.class, ImportCommand.class, CopyCommand.class),
          group(
              "Use its rows",
              SearchCommand.class,
              ListCommand.class,
              DuplicatesCommand.class,
              ClassifyCommand.class,
              ExportCommand.class),
          group(
              "Look after it",
              StatusCommand.class,
              DoctorCommand.class,
              MoveCommand.class,
              RemoveCommand.class),
          group(
              "Run as a service or a job",
              ServeCommand.class,
              WorkflowCommand.class,
              SparkCommand.class,
              FlinkCommand.class),
          group("Models", ModelsCommand.class, EmbedCommand.class, CompareCommand.class),
          group(
              "Set up",
              CatalogCommand.class,
              DdlCommand.class,
              CompletionCommand.class,
              CommandLine.HelpCommand.class));

  static final List<Class<?>> ALL =
      GROUPS.stream().flatMap(group -> group.getValue().stream()).toList();

  private CommandGroups() {}

  private static Map.Entry<String, List<Class<?>>> group(String heading, Class<?>... commands) {
    return Map.entry(heading, List.of(commands));
  }

  static String nameOf(Class<?> command) {
    return command.getAnnotation(Command.class).name();
  }

  /** Lists the commands under their headings. */
  static String render(CommandLine.Help help) {
    Map<String, String> headings = new HashMap<>();
    GROUPS.forEach(group -> headings.put(nameOf(group.getValue().get(0)), group.getKey()));
    return help.commandList()
        .lines()
        .flatMap(
            line -> {
              String heading =
                  headings.get(
                      line.replaceAll("\u001b\\[\\d+m", "").replaceFirst("^  (\\S+).*", "$1"));
              return heading == null ? Stream.of(line) : Stream.of("", " " + heading, line);
            })
        .collect(Collectors.joining(System.lineSeparator(), "", System.lineSeparator()));
  }
}
