package imgest.cli.setup;

import imgest.cli.command.BaseCommand;
import imgest.cli.command.ExitCodes;
import imgest.cli.common.Fields;
import imgest.model.Model;
import imgest.model.ModelCopy;
import imgest.model.Models;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "pull",
    description = "Downloads a model into the cache, and ingests nothing.",
    footer = {"  imgest models pull siglip2", "  imgest models pull siglip2 --to /opt/siglip2"})
final class ModelsPullCommand extends BaseCommand {
  @Parameters(
      paramLabel = "NAME",
      description = "A name from `imgest models`, or a huggingface.co id.")
  private String name = "";

  @Option(
      names = "--to",
      paramLabel = "DIR",
      description = "Also copy it into this folder, which --model then takes with no network.")
  private @Nullable Path folder;

  @Override
  public Integer call() {
    Model model = new Models(invocation().environment(), listener()).resolve(name);
    Map<String, Path> files = model.fetchFiles();
    console().endProgress();
    if (folder != null) {
      ModelCopy.write(files, folder);
    }
    String path = folder == null ? null : folder.toAbsolutePath().toString();
    summarise(
        "pulled",
        Fields.of("model", model.name(), "path", path, "files", files.keySet()),
        "%s is in %s. Use it with --model %s"
            .formatted(
                model.name(),
                path == null ? "the cache" : path,
                path == null ? model.name() : path));
    return ExitCodes.DONE;
  }
}
