package imgest.dataset;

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
import imgest.row.Vectors;
import imgest.source.PathMap;
import imgest.store.RowReader;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Searches an open store for a vector, in this machine's paths. */
public record Searches(RowReader store, PathMap paths) {
  public static final int MAX_HITS = 10_000;

  public List<Hit> run(float[] vector, int k, SearchOptions options) {
    return store.search(query(vector, k, options)).stream()
        .filter(match -> match.score() >= options.minScore())
        .map(match -> hit(match.row(), match.score()))
        .toList();
  }

  private Hit hit(Row row, double score) {
    return new Hit(
        paths.toLocal(row.path()),
        score,
        row.metadata(),
        paths.toLocal(row.key()),
        row.columns().users());
  }

  public Optional<String> sql(float[] vector, int k, SearchOptions options) {
    return store.searchSql(query(vector, k, options));
  }

  /**
   * Returns the keys under a folder, or all. A path map that starts within it gives it several
   * ranges.
   */
  static List<KeyRange> ranges(@Nullable Location folder, PathMap paths) {
    return folder == null
        ? List.of(KeyRange.ALL)
        : paths.storedPrefixes(folder).stream().map(KeyRange::startingWith).toList();
  }

  private RowReader.Query query(float[] vector, int k, SearchOptions options) {
    float[] fitted = fitted(vector, k);
    Filter filter =
        Filter.allOf(
            List.of(
                Filter.anyOf(ranges(options.folder(), paths)),
                captured(Filter.Operator.AT_LEAST, options.capturedFrom()),
                captured(Filter.Operator.LESS, options.capturedBefore()),
                WhereParser.parse(options.where(), store, paths)));
    return new RowReader.Query(fitted, k, filter, options.exact());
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

  private float[] fitted(float[] vector, int k) {
    if (k < 1 || k > MAX_HITS) {
      throw ImgestException.invalid(
          "Cannot return %s hits. Ask for 1 to %s with -k.".formatted(k, MAX_HITS));
    }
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
