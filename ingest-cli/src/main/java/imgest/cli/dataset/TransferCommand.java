package imgest.cli.dataset;

import imgest.ImgestBuilder;
import imgest.api.TransferOptions;
import imgest.api.TransferReport;
import imgest.api.settings.Setting;
import imgest.api.settings.Settings;
import imgest.cli.command.BaseCommand;
import imgest.cli.command.DorisLoadOptions;
import imgest.cli.command.ExitCodes;
import imgest.cli.command.ModelOptions;
import imgest.cli.command.StoreOptions;
import imgest.cli.common.Fields;
import imgest.cli.console.ConsoleListener;
import imgest.cli.console.ProgressDisplay;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options and the report that `copy` and `import` share. */
abstract class TransferCommand extends BaseCommand {
  @Option(names = "--replace", description = "Replace rows that differ, even by older ones.")
  private boolean replace;

  @Option(
      names = "--drop-columns",
      paramLabel = "NAME",
      split = ",",
      description = "Leave these columns of yours behind.")
  private List<String> dropped = List.of();

  @Option(
      names = "--target-key-column",
      paramLabel = "NAME",
      description = "Doris: the column of the path in the table that is written.")
  private @Nullable String keyColumn;

  @Option(
      names = "--target-vector-column",
      paramLabel = "NAME",
      description = "Doris: the column of the vector in the table that is written.")
  private @Nullable String vectorColumn;

  @Mixin private StoreOptions store;
  @Mixin private ModelOptions model;
  @Mixin private DorisLoadOptions load;

  /** Returns the settings of --store and of the model. */
  Settings settings() {
    return store.settings().with(model.settings());
  }

  /** Returns a builder of the store that is written, whose progress is shown under this name. */
  ImgestBuilder target(Settings settings, String activity) {
    Settings all = with(settings.with(load.settings()), Setting.KEY_COLUMN, keyColumn);
    return builder()
        .with(with(all, Setting.VECTOR_COLUMN, vectorColumn))
        .listener(
            new ConsoleListener(
                console(),
                json,
                invocation().stop(),
                new ProgressDisplay.Task(activity, "rows", 1)));
  }

  static Settings with(Settings settings, Setting<?> setting, @Nullable String text) {
    return text == null ? settings : settings.withText(setting, text);
  }

  TransferOptions options() {
    TransferOptions options =
        new TransferOptions().replace(replace).stopWhen(invocation().stop()::isRaised);
    dropped.forEach(options::dropColumn);
    return options;
  }

  int report(String type, TransferReport report) {
    console().endProgress();
    summarise(
        type,
        Fields.of(
            "target", report.target(),
            "rows", report.rows(),
            "added", report.added(),
            "replaced", report.replaced(),
            "unchanged", report.unchanged(),
            "kept", report.kept(),
            "failed", report.failed(),
            "stopped", report.stopped()),
        "Wrote %s rows to %s".formatted(report.rows(), report.target()),
        "Items: %s added, %s replaced, %s unchanged, %s kept, %s failed"
            .formatted(
                report.added(),
                report.replaced(),
                report.unchanged(),
                report.kept(),
                report.failed()));
    if (report.stopped()) {
      console().note("Stopped. Run the same command again to do the rest.");
      return ExitCodes.FAILED;
    }
    return report.failed() > 0 ? ExitCodes.FILES_FAILED : ExitCodes.DONE;
  }
}
