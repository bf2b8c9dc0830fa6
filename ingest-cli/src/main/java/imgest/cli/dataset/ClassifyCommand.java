package imgest.cli.dataset;

import static java.util.Objects.requireNonNull;

import imgest.Imgest;
import imgest.api.Label;
import imgest.cli.command.BaseCommand;
import imgest.cli.command.ExitCodes;
import imgest.cli.command.ModelOptions;
import imgest.cli.command.StoreOptions;
import imgest.cli.common.Fields;
import imgest.export.ResultFile;
import imgest.row.Column;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "classify",
    description =
        "Gives each stored row its best labels, from its stored vector. Prints score, label and"
            + " path.",
    footer = {
      "  imgest classify --labels labels.txt --store index",
      "  imgest classify --labels labels.txt -k 3 --export labels.parquet --store index"
    })
public final class ClassifyCommand extends BaseCommand {
  private static final EntryList LABELS = new EntryList("label", "labels", 100_000);

  @Option(
      names = "--labels",
      required = true,
      paramLabel = "FILE",
      description = "The labels, one a line. - is standard input.")
  private @Nullable Path labels;

  @Option(
      names = "--template",
      paramLabel = "TEXT",
      description = "The prompt, with {} for the label. Default: '${DEFAULT-VALUE}'")
  private String template = "a photo of a {}.";

  @Option(names = "-k", paramLabel = "N", description = "How many labels for each row. Default: 1.")
  private int count = 1;

  @Mixin private ResultOutput results;
  @Mixin private WhereOption where;
  @Mixin private StoreOptions store;
  @Mixin private ModelOptions model;

  @Override
  public Integer call() {
    List<String> names = LABELS.read(requireNonNull(labels), console().input());
    try (Imgest imgest = model.applyTo(store.applyTo(builder())).open();
        ResultFile file =
            results.open(
                imgest.storedRows().schema(),
                new Column("label", Column.Type.STRING),
                new Column("score", Column.Type.DOUBLE),
                new Column("rank", Column.Type.INT))) {
      imgest.classify(
          names,
          template,
          count,
          where.condition,
          file == null
              ? this::print
              : label ->
                  file.write(
                      ResultOutput.values(
                          label.row(),
                          "label",
                          label.label(),
                          "score",
                          label.score(),
                          "rank",
                          label.rank())));
      results.commit(file, console());
    }
    return ExitCodes.DONE;
  }

  private void print(Label label) {
    if (json) {
      console().json("label", Fields.ofLabel(label));
    } else {
      console()
          .line(
              String.format(
                  Locale.ROOT, "%.4f\t%s\t%s", label.score(), label.label(), label.row().key()));
    }
  }
}
