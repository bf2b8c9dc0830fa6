package imgest.cli.dataset;

import imgest.Imgest;
import imgest.api.Location;
import imgest.cli.command.BaseCommand;
import imgest.cli.command.ExitCodes;
import imgest.cli.command.ModelOptions;
import imgest.cli.command.StoreOptions;
import imgest.cli.common.Fields;
import imgest.source.Locations;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "embed",
    description =
        "Prints the vector of each text or image, one a line. With --store, it uses that store's"
            + " model and width.",
    footer = {
      "  imgest embed \"a red circle\" --dim 4096",
      "  imgest embed --image cat.jpg --store index --json"
    })
public final class EmbedCommand extends BaseCommand {
  @Parameters(
      paramLabel = "TEXT",
      description =
          "Texts to embed; quote one of several words. - reads one from each line of standard"
              + " input.")
  private List<String> texts = List.of();

  @Option(
      names = "--image",
      paramLabel = "FILE",
      description = "An image to embed. May be repeated. - is standard input.")
  private List<String> images = List.of();

  @Mixin private StoreOptions store;
  @Mixin private ModelOptions model;

  @Override
  public Integer call() {
    if (texts.isEmpty() == images.isEmpty()) {
      throw wrongUsage("Give either a text or --image FILE.");
    }
    if (Collections.frequency(texts.isEmpty() ? images : texts, PipedQuery.ARGUMENT) > 1) {
      throw wrongUsage("Standard input can be read only once. Give - once.");
    }
    List<String> allTexts = texts.stream().flatMap(this::textsOf).toList();
    try (Imgest imgest = model.applyTo(store.applyTo(builder())).open()) {
      allTexts.forEach(text -> printVector("text", text, imgest.embed(text)));
      images.forEach(image -> printImage(image, imgest));
    }
    return ExitCodes.DONE;
  }

  private Stream<String> textsOf(String argument) {
    return argument.equals(PipedQuery.ARGUMENT)
        ? PipedQuery.lines(console().input()).stream()
        : Stream.of(argument);
  }

  private void printImage(String argument, Imgest imgest) {
    if (argument.equals(PipedQuery.ARGUMENT)) {
      printVector("path", argument, imgest.embed(PipedQuery.picture(console().input())));
    } else {
      Location image = Locations.typed(argument);
      printVector("path", Location.OnWeb.shown(Locations.text(image)), imgest.embed(image));
    }
  }

  private void printVector(String kind, String input, float[] vector) {
    print(
        "vector",
        Fields.of(kind, input, "embedding", vector),
        Arrays.toString(vector).replace(" ", ""));
    console().flush();
  }
}
