package imgest.cli.dataset;

import imgest.Imgest;
import imgest.api.DuplicateGroup;
import imgest.api.Listener;
import imgest.cli.command.BaseCommand;
import imgest.cli.command.ExitCodes;
import imgest.cli.command.StoreOptions;
import imgest.cli.common.Fields;
import imgest.cli.console.ProgressDisplay;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "duplicates",
    description = "Lists groups of identical and near-identical images, largest first.",
    footer = {
      "  imgest duplicates --store index",
      "  imgest duplicates --min-score 0.9 --store index --json"
    })
public final class DuplicatesCommand extends BaseCommand {
  @Option(
      names = "--min-score",
      paramLabel = "COSINE",
      description = "How alike two pictures must be. Default: ${DEFAULT-VALUE}.")
  private double minScore = Imgest.NEAR_COPY;

  @Mixin private WhereOption where;
  @Mixin private StoreOptions store;

  @Override
  public Integer call() {
    Listener progress =
        new Listener() {
          @Override
          public void warning(String message) {
            listener().warning(message);
          }

          @Override
          public void progress(long done, long total) {
            console().progress(ProgressDisplay.Task.COMPARING, done, total);
          }
        };
    try (Imgest imgest = store.applyTo(builder().listener(progress)).open()) {
      List<DuplicateGroup> groups = imgest.duplicates(minScore, where.condition);
      console().endProgress();
      for (DuplicateGroup group : groups) {
        String heading =
            group.identical()
                ? "Identical:"
                : String.format(Locale.ROOT, "Near-identical (cosine %.3f):", group.score());
        print(
            "group",
            Fields.of(
                "identical",
                group.identical(),
                "score",
                (float) group.score(),
                "paths",
                group.paths()),
            Stream.concat(Stream.of(heading), group.paths().stream().map(path -> "  " + path))
                .toArray(String[]::new));
      }
      if (groups.isEmpty()) {
        console().note("No duplicates.");
      }
    }
    return ExitCodes.DONE;
  }
}
