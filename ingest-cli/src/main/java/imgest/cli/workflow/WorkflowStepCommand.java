package imgest.cli.workflow;

import imgest.workflow.Workflow;
import imgest.workflow.WorkflowFile;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "step",
    description = "Runs one operator, as a step of any scheduler. Steps hand on a manifest file.",
    footer = {
      "  imgest workflow step file_metadata_loader --set data_path=IN --output files.jsonl",
      "  imgest workflow step multimodal_ingest --set store=DIR --input files.jsonl --output"
          + " rows.jsonl",
      "  imgest workflow step data_exporter --set export_path=OUT --input rows.jsonl"
    })
final class WorkflowStepCommand extends WorkflowAction {
  @Parameters(paramLabel = "OPERATOR")
  private String operator;

  @Option(
      names = "--workflow",
      paramLabel = "FILE",
      description = "Take the values from this workflow. Default: the template's.")
  private @Nullable Path file;

  @Option(names = "--input", paramLabel = "FILE", description = "The manifest of the step before.")
  private @Nullable Path input;

  @Option(
      names = "--output",
      paramLabel = "FILE",
      description = "Where to write this step's manifest.")
  private @Nullable Path output;

  @Override
  public Integer call() {
    WorkflowFile files = WorkflowCommand.files();
    // A scheduler may give every step the same values.
    Workflow whole = file == null ? files.presetWith(operator) : files.read(file);
    return run(withValues(whole).only(operator), input, output);
  }
}
