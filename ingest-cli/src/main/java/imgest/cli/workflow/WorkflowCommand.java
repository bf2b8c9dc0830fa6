package imgest.cli.workflow;

import imgest.cli.platform.SyncOperator;
import imgest.workflow.WorkflowFile;
import picocli.CommandLine.Command;

@Command(
    name = "workflow",
    description = "Writes, checks and runs workflows: YAML files of operators.",
    subcommands = {
      WorkflowInitCommand.class,
      WorkflowCheckCommand.class,
      WorkflowRunCommand.class,
      WorkflowStepCommand.class
    },
    footer = {
      "  imgest workflow init",
      "  imgest workflow run image-ingest.yaml --set data_path=IN --set export_path=OUT --set"
          + " store=DIR"
    })
public final class WorkflowCommand {
  static WorkflowFile files() {
    return new WorkflowFile(new SyncOperator());
  }
}
