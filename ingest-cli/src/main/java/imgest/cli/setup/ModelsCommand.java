package imgest.cli.setup;

import imgest.Imgest;
import imgest.api.ModelInfo;
import imgest.cli.command.BaseCommand;
import imgest.cli.command.ExitCodes;
import imgest.cli.common.Fields;
import picocli.CommandLine.Command;

@Command(
    name = "models",
    description =
        "Lists the named models, or downloads one. --model also takes a huggingface.co id or a"
            + " folder.",
    subcommands = ModelsPullCommand.class,
    footer = {"  imgest models --json", "  imgest models pull siglip2"})
public final class ModelsCommand extends BaseCommand {
  private static final String ROW = "%-35s %5s  %-11s %-6s  %s";

  @Override
  public Integer call() {
    if (!json) {
      console().line(ROW.formatted("NAME", "WIDTH", "READS", "CACHED", "NOTES"));
    }
    try (Imgest imgest = builder().open()) {
      for (ModelInfo model : imgest.models()) {
        print(
            "model",
            Fields.of(
                "name", model.name(),
                "repository", model.repository(),
                "dimension", model.dimension(),
                "reads_text", model.readsText(),
                "licence", model.licence(),
                "default", model.isDefault(),
                "run_with_real_weights", model.runWithRealWeights(),
                "cached", model.cached()),
            ROW.formatted(
                model.name() + (model.isDefault() ? " (default)" : ""),
                model.dimension(),
                model.readsText() ? "image, text" : "image",
                model.cached() ? "yes" : "no",
                model.summary()
                    + (model.runWithRealWeights() ? "" : "; not yet run with its real weights")));
      }
    }
    return ExitCodes.DONE;
  }
}
