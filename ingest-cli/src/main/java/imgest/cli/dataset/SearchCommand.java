package imgest.cli.dataset;

import imgest.Imgest;
import imgest.api.Hit;
import imgest.api.Location;
import imgest.api.SearchOptions;
import imgest.cli.command.BaseCommand;
import imgest.cli.command.ExitCodes;
import imgest.cli.command.ModelOptions;
import imgest.cli.command.StoreOptions;
import imgest.cli.common.Fields;
import imgest.cli.common.Period;
import imgest.cli.console.Console;
import imgest.source.Locations;
import java.io.File;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.lang3.time.DurationFormatUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "search",
    description =
        "Finds the pictures, frames and pages that best match a text or a picture. Prints score and"
            + " path.",
    footer = {
      "  imgest search \"a red circle\" --store index",
      "  imgest search --words \"quarterly report\" --store index",
      "  imgest search --image cat.jpg -k 20 --store index --json"
    })
public final class SearchCommand extends BaseCommand {
  @Parameters(
      paramLabel = "TEXT",
      description = "What to look for. - alone reads it from standard input.")
  private List<String> text = List.of();

  @Option(
      names = "--words",
      description = "Search only the text of pages and columns, by BM25. It needs no model.")
  private boolean words;

  @Option(
      names = "--all-parts",
      description = "Give every frame and page that matches, not only each file's best.")
  private boolean allParts;

  @Option(
      names = "--image",
      paramLabel = "FILE",
      description = "Look for images like this one. - is standard input.")
  private @Nullable String image;

  @Option(
      names = "--like",
      paramLabel = "KEY",
      description = "Look for images like the stored row with this key or path. It needs no model.")
  private @Nullable String like;

  @Option(names = "-k", paramLabel = "N", description = "How many hits. Default: 10.")
  private int hits = 10;

  @Option(names = "--print-sql", description = "Print the Doris query instead of running it.")
  private boolean printSql;

  @Option(names = "--folder", paramLabel = "DIR", description = "Only images under this folder.")
  private @Nullable Location folder;

  @Option(
      names = "--since",
      paramLabel = "DATE",
      description = "Only pictures taken from then on: 2024, 2024-05, 2024-05-17 or with a time.")
  private @Nullable Period since;

  @Option(
      names = "--until",
      paramLabel = "DATE",
      description = "Only pictures taken up to the end of that year, month or day.")
  private @Nullable Period until;

  @Option(names = "--min-score", paramLabel = "COSINE", description = "Leave out worse hits.")
  private @Nullable Double minScore;

  @Option(names = "--exact", description = "Compare with every row. Slower, but misses nothing.")
  private boolean exact;

  @Mixin private WhereOption where;
  @Mixin private PathOutput paths;
  @Mixin private StoreOptions store;
  @Mixin private ModelOptions model;

  @Override
  public Integer call() {
    if ((text.isEmpty() ? 0 : 1) + (image == null ? 0 : 1) + (like == null ? 0 : 1) != 1) {
      throw wrongUsage("Give either a text or --image FILE, or --like KEY.");
    }
    if (words && (text.isEmpty() || minScore != null)) {
      throw wrongUsage("--words takes a text, and no --min-score: its scores are no cosines.");
    }
    SearchOptions options = options();
    try (Imgest imgest = model.applyTo(store.applyTo(builder())).open()) {
      String typed = String.join(" ", text);
      String query = typed.equals(PipedQuery.ARGUMENT) ? PipedQuery.text(console().input()) : typed;
      if (printSql) {
        printSql(
            words
                ? imgest.searches().wordsSql(query, hits, options)
                : imgest.searchSql(vector(imgest, query), hits, options));
        return ExitCodes.DONE;
      }
      if (text.size() == 1 && new File(typed).isFile()) {
        console()
            .note(
                "Searched for that name as text. To search by the picture, put --image before it.");
      }
      search(imgest, query, options);
    }
    return ExitCodes.DONE;
  }

  private void search(Imgest imgest, String query, SearchOptions options) {
    List<Hit> found =
        words
            ? imgest.searchWords(query, hits, options)
            : imgest.search(vector(imgest, query), hits, options);
    boolean hasText = imgest.hasText();
    // A program that reads bare paths gets the k that it asked for.
    boolean both = hasText && !words && !text.isEmpty() && !paths.isWanted();
    printHits(both ? "By picture:" : "", found, hasText);
    if (both) {
      printHits("By words:", imgest.searchWords(query, hits, options), true);
    }
  }

  private void printHits(String label, List<Hit> found, boolean hasText) {
    if (!label.isEmpty() && !json) {
      console().line(found.isEmpty() ? label + " no row matches." : label);
    } else if (found.isEmpty() && label.isEmpty()) {
      console().note("No row matches.");
    }
    for (Hit hit : found) {
      if (!paths.print(hit.path(), console())) {
        print("hit", Fields.ofHit(hit, hasText), line(hit));
      }
    }
  }

  private static String line(Hit hit) {
    Double time = hit.part().time();
    String remark =
        time == null
            ? hit.snippet()
            : DurationFormatUtils.formatDuration(
                Math.round(time) * 1000, time < 3599.5 ? "m:ss" : "H:mm:ss");
    return String.format(Locale.ROOT, "%.4f\t%s", hit.score(), hit.key())
        + (remark == null ? "" : "\t" + remark);
  }

  private void printSql(Optional<String> statement) {
    String sql =
        statement.orElseThrow(
            () ->
                wrongUsage(
                    "Cannot print SQL: the store is a folder. Name a Doris table with --store."));
    print("sql", Fields.of("sql", sql), (sql + ";").lines().toArray(String[]::new));
    if (!json && sql.lines().anyMatch(line -> !Console.printable(line).equals(line))) {
      listener()
          .warning(
              "Hidden characters in that SQL are spelt out, which changes its meaning. Use --json"
                  + " for the exact text.");
    }
  }

  private float[] vector(Imgest imgest, String query) {
    if (like != null) {
      return imgest.vectorOf(like);
    }
    if (image != null) {
      return image.equals(PipedQuery.ARGUMENT)
          ? imgest.query(PipedQuery.picture(console().input()))
          : imgest.query(Locations.typed(image));
    }
    return imgest.query(query);
  }

  private SearchOptions options() {
    if (since != null && until != null && !since.start().isBefore(until.end())) {
      throw wrongUsage("--since is later than --until. Swap them.");
    }
    SearchOptions options =
        new SearchOptions()
            .exact(exact)
            .allParts(allParts)
            .where(where.condition)
            .folder(folder)
            .capturedFrom(since == null ? null : since.start())
            .capturedBefore(until == null ? null : until.end());
    return minScore == null ? options : options.minScore(minScore);
  }
}
