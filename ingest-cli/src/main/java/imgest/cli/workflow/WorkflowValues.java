package imgest.cli.workflow;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.workflow.Workflow;
import java.util.List;
import picocli.CommandLine.Option;

/** The option that gives a workflow's parameters their values. */
final class WorkflowValues {
  @Option(
      names = "--set",
      paramLabel = "NAME=VALUE",
      description =
          "Set a parameter, whatever the file says. An empty value unsets it. May be repeated.")
  private List<String> settings = List.of();

  Workflow applyTo(Workflow workflow) {
    Workflow changed = workflow;
    for (String setting : settings) {
      String[] sides = setting.split("=", 2);
      if (sides.length < 2) {
        throw new ImgestException(
            ErrorCode.INVALID_ARGUMENT,
            "A --set has no \"=\". Write NAME=VALUE, such as --set data_path=photos.");
      }
      changed = changed.with(sides[0], sides[1]);
    }
    return changed;
  }
}
