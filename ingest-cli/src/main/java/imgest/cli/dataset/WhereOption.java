package imgest.cli.dataset;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that narrows a command to some rows. */
final class WhereOption {
  @Option(
      names = "--where",
      paramLabel = "CONDITION",
      description = "Only rows that pass, as in \"category = 'pets' AND price < 100\".")
  @Nullable String condition;
}
