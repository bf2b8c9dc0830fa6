package imgest.cli.setup;

import imgest.Imgest;
import imgest.api.Agreement;
import imgest.cli.command.BaseCommand;
import imgest.cli.command.ExitCodes;
import imgest.cli.command.ModelOptions;
import imgest.cli.common.Fields;
import java.nio.file.Path;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "compare",
    description =
        "Checks a device, engine or precision: embeds some images with it and on the CPU in fp32,"
            + " and compares the vectors. Exits with 1 if they differ too much.",
    footer = {
      "  imgest compare examples/images --device gpu",
      "  imgest compare photos --model qwen3-vl-embedding-8b --precision bf16 --limit 4"
    })
public final class CompareCommand extends BaseCommand {
  @Parameters(paramLabel = "DIR", description = "A folder of images.")
  private Path folder;

  @Option(names = "--limit", paramLabel = "N", description = "How many images. Default: 16.")
  private int limit = 16;

  @Mixin private ModelOptions model;

  @Override
  public Integer call() {
    try (Imgest imgest = model.applyTo(builder()).open()) {
      Agreement found = imgest.compare(folder, limit);
      console().endProgress();
      print(
          "agreement",
          Fields.of(
              "device",
              found.device(),
              "images",
              found.cosines().size(),
              "mean",
              found.mean(),
              "worst",
              found.worst(),
              "passed",
              found.passes()),
          String.format(
              Locale.ROOT,
              "%s: %s against the CPU in fp32, on %d images: mean cosine %.5f, worst %.5f (needs %s"
                  + " and %s)",
              found.passes() ? "ok" : "FAILED",
              found.device(),
              found.cosines().size(),
              found.mean(),
              found.worst(),
              Agreement.LEAST_MEAN,
              Agreement.LEAST_WORST));
      return found.passes() ? ExitCodes.DONE : ExitCodes.FAILED;
    }
  }
}
