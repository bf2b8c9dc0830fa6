package imgest.cli.workflow;

import imgest.cli.command.BaseCommand;
import imgest.cli.command.ExitCodes;
import imgest.cli.common.Fields;
import imgest.workflow.Workflow;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "check",
    description = "Checks a workflow's names, values and order. It opens no folder and no store.",
    footer = "  imgest workflow check image-ingest.yaml")
final class WorkflowCheckCommand extends BaseCommand {
  @Parameters(paramLabel = "FILE")
  private Path file;

  @Mixin private WorkflowValues values;

  @Override
  public Integer call() {
    Workflow workflow = values.applyTo(WorkflowCommand.files().read(file));
    List<String> lines =
        new ArrayList<>(List.of("Valid: " + String.join(", ", workflow.operators())));
    workflow.values().forEach((name, value) -> lines.add("  " + name + ": " + value));
    if (!workflow.unset().isEmpty()) {
      lines.add("To run, it still needs " + String.join(" and ", workflow.unset()) + ".");
    }
    print(
        "workflow",
        Fields.of(
            "operators",
            workflow.operators(),
            "parameters",
            workflow.values(),
            "unset",
            workflow.unset()),
        lines.toArray(String[]::new));
    return ExitCodes.DONE;
  }
}
