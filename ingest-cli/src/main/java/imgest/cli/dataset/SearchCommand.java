package imgest.cli.dataset;

import imgest.Imgest;
import imgest.api.Answer;
import imgest.api.Hit;
import imgest.api.Location;
import imgest.api.Query;
import imgest.api.SearchOptions;
import imgest.api.StoredImage;
import imgest.cli.command.BaseCommand;
import imgest.cli.command.ExitCodes;
import imgest.cli.command.ModelOptions;
import imgest.cli.command.StoreOptions;
import imgest.cli.common.Fields;
import imgest.cli.common.Period;
import imgest.cli.console.Console;
import imgest.export.ResultFile;
import imgest.row.Column;
import imgest.row.Values;
import imgest.source.Locations;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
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
      "  imgest search --queries queries.txt --export hits.csv --store index",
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

  @Option(
      names = "--queries",
      paramLabel = "FILE",
      description =
          "Search for each line of this file: a text, or a picture's path. - is standard input.")
  private @Nullable Path queries;

  @Option(
      names = "--strong",
      description = "Leave out the hits whose score is below that of most true matches.")
  private boolean strong;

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
  @Mixin private ResultOutput results;
  @Mixin private StoreOptions store;
  @Mixin private ModelOptions model;

  @Override
  public Integer call() {
    if ((text.isEmpty() ? 0 : 1)
            + (image == null ? 0 : 1)
            + (like == null ? 0 : 1)
            + (queries == null ? 0 : 1)
        != 1) {
      throw wrongUsage("Give either a text or --image FILE, or --like KEY, or --queries FILE.");
    }
    if (words && (image != null || like != null || minScore != null || strong)) {
      throw wrongUsage(
          "--words takes a text, and neither --min-score nor --strong: its scores are no cosines.");
    }
    if (queries == null ? results.isWanted() : printSql) {
      throw wrongUsage("--export goes only with --queries, and --print-sql only without it.");
    }
    List<Query> many = queries == null ? List.of() : QueryFile.read(queries, console().input());
    String typed = String.join(" ", text);
    String query = typed.equals(PipedQuery.ARGUMENT) ? PipedQuery.text(console().input()) : typed;
    Function<Imgest, float[]> vector = vector(query);
    SearchOptions options = options();
    try (Imgest imgest = model.applyTo(store.applyTo(builder())).open()) {
      long undated = imgest.searches().undated(options);
      if (undated > 0) {
        console().note("The dates leave out %s rows that have no capture time.".formatted(undated));
      }
      if (!many.isEmpty()) {
        return searchAll(imgest, many, options);
      }
      if (printSql) {
        printSql(
            words
                ? imgest.searches().wordsSql(query, hits, options)
                : imgest.searchSql(vector.apply(imgest), hits, options));
        return ExitCodes.DONE;
      }
      if (text.size() == 1 && new File(typed).isFile()) {
        console()
            .note(
                "Searched for that name as text. To search by the picture, put --image before it.");
      }
      search(imgest, query, vector, options);
    }
    return ExitCodes.DONE;
  }

  private void search(
      Imgest imgest, String query, Function<Imgest, float[]> vector, SearchOptions options) {
    List<Hit> found =
        words
            ? imgest.searchWords(query, hits, options)
            : imgest.search(vector.apply(imgest), hits, options);
    boolean hasText = imgest.hasText();
    // A program that reads bare paths gets the k that it asked for.
    boolean both = hasText && !words && !text.isEmpty() && !paths.isWanted();
    HitPrinter printer = new HitPrinter(console(), json, paths, hasText);
    printer.print(both ? "By picture:" : "", null, found);
    if (both) {
      printer.print("By words:", null, imgest.searchWords(query, hits, options));
    }
  }

  private int searchAll(Imgest imgest, List<Query> many, SearchOptions options) {
    HitPrinter printer = new HitPrinter(console(), json, paths, imgest.hasText());
    AtomicInteger failed = new AtomicInteger();
    try (ResultFile file =
        results.open(
            imgest.storedRows().schema(),
            new Column("query", Column.Type.STRING),
            new Column("rank", Column.Type.INT),
            new Column("score", Column.Type.DOUBLE),
            new Column("strong", Column.Type.BOOLEAN),
            new Column("snippet", Column.Type.STRING))) {
      Consumer<Answer> receiver =
          answer -> {
            String query = answer.query().toString();
            if (answer.failure() != null) {
              failed.incrementAndGet();
              listener().failed(query, answer.failure());
            } else if (file == null) {
              printer.print(query + ":", query, answer.hits());
            } else {
              IntStream.range(0, answer.hits().size())
                  .forEach(index -> file.write(values(query, index + 1, answer.hits().get(index))));
            }
          };
      if (words) {
        many.forEach(
            query ->
                receiver.accept(
                    new Answer(query, imgest.searchWords(query.toString(), hits, options), null)));
      } else {
        imgest.searchAll(many, hits, options, receiver);
      }
      results.commit(file, console());
    }
    if (failed.get() == many.size()) {
      return ExitCodes.FAILED;
    }
    return failed.get() > 0 ? ExitCodes.FILES_FAILED : ExitCodes.DONE;
  }

  private static Values values(String query, int rank, Hit hit) {
    StoredImage row =
        new StoredImage(hit.path(), hit.metadata(), hit.key(), hit.columns(), hit.part());
    return ResultOutput.values(
        row,
        "query",
        query,
        "rank",
        rank,
        "score",
        hit.score(),
        "strong",
        hit.strong(),
        "snippet",
        hit.snippet());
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

  /**
   * Returns how to get the query's vector. A piped picture is read now, before a store is opened.
   */
  private Function<Imgest, float[]> vector(String query) {
    String key = like;
    String file = image;
    if (key != null) {
      return imgest -> imgest.vectorOf(key);
    }
    if (file == null) {
      return imgest -> imgest.query(query);
    }
    if (file.equals(PipedQuery.ARGUMENT)) {
      var picture = PipedQuery.picture(console().input());
      return imgest -> imgest.query(picture);
    }
    return imgest -> imgest.query(Locations.typed(file));
  }

  private SearchOptions options() {
    if (since != null && until != null && !since.start().isBefore(until.end())) {
      throw wrongUsage("--since is later than --until. Swap them.");
    }
    SearchOptions options =
        new SearchOptions()
            .exact(exact)
            .allParts(allParts)
            .strongOnly(strong)
            .kind(text.isEmpty() ? Query.Kind.PICTURE : Query.Kind.TEXT)
            .where(where.condition)
            .folder(folder)
            .capturedFrom(since == null ? null : since.start())
            .capturedBefore(until == null ? null : until.end());
    return minScore == null ? options : options.minScore(minScore);
  }
}
