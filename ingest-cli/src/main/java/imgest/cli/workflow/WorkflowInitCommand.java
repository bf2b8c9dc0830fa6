package imgest.cli.workflow;

import static imgest.io.AtomicFiles.Option.KEEP_EXISTING;
import static imgest.io.AtomicFiles.Option.SYNC;
import static java.nio.charset.StandardCharsets.UTF_8;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.cli.command.BaseCommand;
import imgest.cli.command.ExitCodes;
import imgest.cli.common.Fields;
import imgest.io.AtomicFiles;
import imgest.workflow.WorkflowFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "init",
    description = "Writes the \"image ingest\" template.",
    footer = "  imgest workflow init nightly.yaml")
final class WorkflowInitCommand extends BaseCommand {
  @Parameters(
      paramLabel = "FILE",
      arity = "0..1",
      description = "Default: image-ingest.yaml. - is standard output.")
  private Path file = Path.of("image-ingest.yaml");

  @Option(names = "--overwrite", description = "Replace the file.")
  private boolean overwrite;

  @Override
  public Integer call() {
    byte[] template = WorkflowFile.presetBytes();
    if (file.equals(Path.of("-"))) {
      new String(template, UTF_8).lines().forEach(console()::line);
      return ExitCodes.DONE;
    }
    Path target = Files.isDirectory(file) ? file.resolve("image-ingest.yaml") : file;
    try {
      if (!overwrite && Files.exists(target)) {
        throw new ImgestException(
            ErrorCode.EXPORT_FAILED,
            "Cannot write %s: it already exists. Name another file, or add --overwrite."
                .formatted(target));
      }
      AtomicFiles.write(
          target,
          template,
          overwrite
              ? new AtomicFiles.Option[] {SYNC}
              : new AtomicFiles.Option[] {SYNC, KEEP_EXISTING});
    } catch (IOException e) {
      throw new ImgestException(
          ErrorCode.EXPORT_FAILED,
          "Cannot write %s: %s. Name a file in a writable folder that has room."
              .formatted(target, ImgestException.reason(e)),
          e);
    }
    print("workflow", Fields.of("path", target.toAbsolutePath().toString()), "Wrote " + target);
    return ExitCodes.DONE;
  }
}
