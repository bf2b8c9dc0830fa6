package imgest.cli.workflow;

import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "run",
    description = "Runs a workflow's steps in order, up to the first that fails.",
    footer =
        "  imgest workflow run image-ingest.yaml --set data_path=IN --set export_path=OUT --set"
            + " store=DIR")
final class WorkflowRunCommand extends WorkflowAction {
  @Parameters(paramLabel = "FILE")
  private Path file;

  @Override
  public Integer call() {
    return run(withValues(WorkflowCommand.files().read(file)), null, null);
  }
}
