package imgest.cli;

import imgest.Imgest;
import imgest.api.Location;
import imgest.cli.common.Fields;
import imgest.source.Locations;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "embed",
    description =
        "Prints the vector of each text or image, one a line. With a store, it fits that store.",
    footer = {
      "  imgest embed \"a red circle\" --dim 4096",
      "  imgest embed --image cat.jpg --store index --json"
    })
final class EmbedCommand extends BaseCommand {
  @Parameters(paramLabel = "TEXT", description = "Texts to embed; quote one of several words.")
  private List<String> texts = List.of();

  @Option(
      names = "--image",
      paramLabel = "FILE",
      description = "An image to embed. May be repeated.")
  private List<Location> images = List.of();

  @Mixin private StoreOptions store;
  @Mixin private ModelOptions model;

  @Override
  public Integer call() {
    if (texts.isEmpty() == images.isEmpty()) {
      throw wrongUsage("Give either a text or --image FILE.");
    }
    try (Imgest imgest = model.applyTo(store.applyTo(builder())).open()) {
      texts.forEach(text -> printVector("text", text, imgest.embed(text)));
      images.forEach(image -> printVector("path", Locations.text(image), imgest.embed(image)));
    }
    return Cli.DONE;
  }

  private void printVector(String kind, String input, float[] vector) {
    print(
        "vector",
        Fields.of(kind, input, "embedding", vector),
        Arrays.toString(vector).replace(" ", ""));
    console().flush();
  }
}
