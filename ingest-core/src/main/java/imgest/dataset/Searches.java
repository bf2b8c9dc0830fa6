package imgest.dataset;

import static java.util.Objects.requireNonNull;

import imgest.api.Hit;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.MetadataColumn;
import imgest.api.SearchOptions;
import imgest.api.StoreInfo;
import imgest.api.settings.Setting;
import imgest.dataset.where.WhereParser;
import imgest.row.Column;
import imgest.row.Filter;
import imgest.row.KeyRange;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Vectors;
import imgest.source.PathMap;
import imgest.store.RowReader;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Searches an open store for a vector or for words, in this machine's paths. */
public record Searches(RowReader store, PathMap paths) {
  public static final int MAX_HITS = 10_000;

  /** Takes the least cosine of a strong hit, or null if none is known. */
  public List<Hit> run(float[] vector, int k, SearchOptions options, @Nullable Double strongFrom) {
    if (options.strongOnly() && strongFrom == null) {
      throw ImgestException.invalid(
          "Cannot tell strong hits: the store's model has no calibration for such a query. Use"
              + " --min-score instead.");
    }
    double floor =
        options.strongOnly()
            ? Math.max(options.minScore(), requireNonNull(strongFrom))
            : options.minScore();
    RowReader.Query query = query(vector, k, options);
    BestParts.Search search =
        (rows, filter) ->
            store.search(new RowReader.Query(query.vector(), rows, filter, query.exact())).stream()
                .filter(match -> match.score() >= floor)
                .toList();
    return matches(k, query.filter(), options, search).stream()
        .map(match -> hit(match, null, strongFrom == null ? null : match.score() >= strongFrom))
        .toList();
  }

  public List<Hit> words(String words, int k, SearchOptions options) {
    RowReader.WordQuery query = wordQuery(words, k, options);
    List<Column> columns = store.wordColumns();
    Snippets snippets = new Snippets(words);
    return matches(
            k,
            query.filter(),
            options,
            (rows, filter) -> store.searchWords(new RowReader.WordQuery(words, rows, filter)))
        .stream()
        .map(match -> hit(match, snippets.of(match.row().columns().text(columns)), null))
        .toList();
  }

  /**
   * Says whether runs have put text into the store. A table that they have only filled with
   * pictures may have an index of words too, and its searches stay as they were.
   */
  public boolean hasText() {
    return !Collections.disjoint(store.schema().columns(), Schema.OWN.carried().columns())
        && !store.wordColumns().isEmpty();
  }

  private static List<RowReader.Match> matches(
      int k, Filter filter, SearchOptions options, BestParts.Search search) {
    return options.allParts() ? search.run(k, filter) : BestParts.of(k, filter, search);
  }

  private Hit hit(RowReader.Match match, @Nullable String snippet, @Nullable Boolean strong) {
    Row row = match.row();
    return new Hit(
        paths.toLocal(row.path()),
        match.score(),
        row.metadata(),
        paths.toLocal(row.key()),
        row.columns().users(),
        row.part(),
        snippet,
        strong);
  }

  public Optional<String> wordsSql(String words, int k, SearchOptions options) {
    return store.wordsSql(wordQuery(words, k, options));
  }

  private RowReader.WordQuery wordQuery(String words, int k, SearchOptions options) {
    requireCount(k);
    if (words.isBlank()) {
      throw ImgestException.invalid("Cannot search for an empty text. Give some words.");
    }
    if (store.wordColumns().isEmpty()) {
      throw ImgestException.invalid(
          "Cannot search by words: %s has no indexed text. Ingest documents, a table or captions. A"
              + " Doris table needs an index of words, as docs/media.md shows.",
          store.info().location());
    }
    return new RowReader.WordQuery(words, k, filter(options));
  }

  public Optional<String> sql(float[] vector, int k, SearchOptions options) {
    return store.searchSql(query(vector, k, options));
  }

  /**
   * Returns the keys under a folder, or all. A path map that starts within it gives it several
   * ranges.
   */
  public static List<KeyRange> ranges(@Nullable Location folder, PathMap paths) {
    return folder == null
        ? List.of(KeyRange.ALL)
        : paths.storedPrefixes(folder).stream().map(KeyRange::startingWith).toList();
  }

  private RowReader.Query query(float[] vector, int k, SearchOptions options) {
    requireCount(k);
    return new RowReader.Query(fitted(vector), k, filter(options), options.exact());
  }

  /** Counts the rows that a search's dates leave out only because they have no capture time. */
  public long undated(SearchOptions options) {
    if (options.capturedFrom() == null && options.capturedBefore() == null) {
      return 0;
    }
    // Unlike a test for NULL, this one has an index in both stores.
    Filter dated = captured(Filter.Operator.AT_LEAST, LocalDateTime.of(1, 1, 1, 0, 0));
    return store.count(anyTime(options))
        - store.count(Filter.allOf(List.of(anyTime(options), dated)));
  }

  Filter filter(SearchOptions options) {
    return Filter.allOf(
        List.of(
            anyTime(options),
            captured(Filter.Operator.AT_LEAST, options.capturedFrom()),
            captured(Filter.Operator.LESS, options.capturedBefore())));
  }

  private Filter anyTime(SearchOptions options) {
    return Filter.allOf(
        List.of(
            Filter.anyOf(ranges(options.folder(), paths)),
            WhereParser.parse(options.where(), store, paths)));
  }

  private Filter captured(Filter.Operator operator, @Nullable LocalDateTime time) {
    if (time != null && !store.info().columns().contains(MetadataColumn.CAPTURED_AT)) {
      throw ImgestException.invalid(
          "Cannot search by date: %s has no captured_at column. Leave the dates out, or add a"
              + " nullable DATETIME of that name and run with %s.",
          store.info().location(), Setting.REEMBED);
    }
    return time == null
        ? KeyRange.ALL
        : new Filter.Comparison(Column.of(MetadataColumn.CAPTURED_AT), operator, time);
  }

  private static void requireCount(int k) {
    if (k < 1 || k > MAX_HITS) {
      throw ImgestException.invalid(
          "Cannot return %s hits. Ask for 1 to %s with -k.".formatted(k, MAX_HITS));
    }
  }

  private float[] fitted(float[] vector) {
    StoreInfo info = store.info();
    boolean modelWide = info.space() == null || info.space().dimension() == vector.length;
    int width = info.dimension() == 0 ? vector.length : info.dimension();
    float[] padded = modelWide && vector.length < width ? Vectors.padded(vector, width) : vector;
    Optional<String> defect = Vectors.defect(padded, width);
    if (defect.isPresent()) {
      throw ImgestException.invalid(
          "Cannot search for that: " + defect.get() + ". Embed it with the store's model.");
    }
    return Vectors.normalised(padded);
  }
}
