package imgest.cli.dataset;

import imgest.Imgest;
import imgest.api.DuplicateGroup;
import imgest.api.DuplicateOptions;
import imgest.api.Location;
import imgest.cli.command.BaseCommand;
import imgest.cli.command.ExitCodes;
import imgest.cli.command.StoreOptions;
import imgest.cli.common.Fields;
import imgest.cli.console.ConsoleListener;
import imgest.cli.console.ProgressDisplay;
import imgest.cli.console.StopSignal;
import imgest.source.Locations;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "duplicates",
    description =
        "Lists groups of identical files and of copies, largest first. It deletes no file.",
    footer = {
      "  imgest duplicates --store index",
      "  imgest duplicates --keep largest -0 --store index | xargs -0 rm --",
      "  imgest duplicates --folder test --against train --store index"
    })
public final class DuplicatesCommand extends BaseCommand {
  @Option(
      names = "--similar",
      description = "Also list pictures that only look alike, such as a burst.")
  private boolean similar;

  @Option(
      names = "--min-score",
      paramLabel = "COSINE",
      description = "List the groups that cosines of at least this join, of whatever kind.")
  private @Nullable Double minScore;

  @Option(
      names = "--keep",
      paramLabel = "RULE",
      description =
          "Mark one file of each group: largest, oldest or newest. --paths-only then prints the"
              + " others.")
  private DuplicateOptions.@Nullable Keep keep;

  @Option(names = "--folder", paramLabel = "DIR", description = "Only the files under this folder.")
  private @Nullable Location folder;

  @Option(
      names = "--against",
      paramLabel = "DIR",
      description = "Only the groups that have files both here and under --folder.")
  private @Nullable Location against;

  @Mixin private WhereOption where;
  @Mixin private PathOutput paths;
  @Mixin private StoreOptions store;

  @Override
  public Integer call() {
    DuplicateOptions options =
        new DuplicateOptions(minScore, similar, where.condition, folder, against, keep);
    if (paths.isWanted() && keep == null) {
      throw wrongUsage(
          "--paths-only needs --keep, so that it never prints every copy of a picture.");
    }
    try (Imgest imgest =
        store
            .applyTo(
                builder()
                    .listener(
                        new ConsoleListener(
                            console(), json, new StopSignal(), ProgressDisplay.Task.COMPARING)))
            .open()) {
      List<DuplicateGroup> groups = imgest.duplicates(options);
      console().endProgress();
      for (DuplicateGroup group : groups) {
        if (paths.isWanted()) {
          group.spare().forEach(path -> paths.print(path, console()));
        } else {
          print("group", Fields.ofGroup(group), lines(group));
        }
      }
      long unconfirmed = groups.stream().filter(group -> !group.confirmed()).count();
      if (unconfirmed > 0) {
        console()
            .note(
                "Groups that are unconfirmed%s, since their files cannot be read from here: %s. If those are mounted elsewhere, use --path-map."
                    .formatted(paths.isWanted() ? " and left out" : "", unconfirmed));
      }
      if (groups.isEmpty()) {
        console().notice("No duplicates.");
      }
    }
    return ExitCodes.DONE;
  }

  private static String[] lines(DuplicateGroup group) {
    String heading =
        switch (group.kind()) {
          case IDENTICAL -> "Identical";
          case COPY -> String.format(Locale.ROOT, "Copies (cosine %.3f)", group.score());
          case SIMILAR -> String.format(Locale.ROOT, "Similar (cosine %.3f)", group.score());
        };
    Stream<String> members =
        group.members().stream()
            .map(
                member ->
                    "  "
                        + member.key()
                        + (member.key().equals(member.path()) || Locations.isAddress(member.path())
                            ? ""
                            : "\t" + member.path())
                        + (member.key().equals(group.keep()) ? "\t(keep)" : "")
                        + (member.sameFileAs() == null
                            ? ""
                            : "\t(the same file as " + member.sameFileAs() + ")"));
    return Stream.concat(Stream.of(heading + (group.confirmed() ? ":" : ", unconfirmed:")), members)
        .toArray(String[]::new);
  }
}
