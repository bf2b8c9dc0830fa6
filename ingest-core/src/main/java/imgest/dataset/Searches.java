package imgest.dataset;

import imgest.api.Hit;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.MetadataColumn;
import imgest.api.SearchOptions;
import imgest.api.StoreInfo;
import imgest.api.settings.Setting;
import imgest.row.RowFilter;
import imgest.row.Vectors;
import imgest.source.PathMap;
import imgest.store.VectorStore;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Searches an open store for a vector, in this machine's paths. */
public record Searches(VectorStore store, PathMap paths) {
  public static final int MAX_HITS = 10_000;

  public List<Hit> run(float[] vector, int k, SearchOptions options) {
    float[] query = fitted(vector, k);
    return filters(options).stream()
        .flatMap(
            filter ->
                (options.exact()
                        ? store.searchExactly(query, k, filter)
                        : store.search(query, k, filter))
                    .stream())
        .filter(hit -> hit.score() >= options.minScore())
        .sorted(Comparator.comparingDouble(Hit::score).reversed())
        .limit(k)
        .map(hit -> new Hit(paths.toLocal(hit.path()), hit.score(), hit.metadata()))
        .toList();
  }

  public Optional<String> sql(float[] vector, int k, SearchOptions options) {
    float[] query = fitted(vector, k);
    return filters(options).stream()
        .flatMap(
            filter ->
                (options.exact()
                        ? store.exactSearchSql(query, k, filter)
                        : store.searchSql(query, k, filter))
                    .stream())
        .reduce((first, next) -> first + ";\n" + next);
  }

  /** A folder has more than one prefix if a path map starts within it. */
  private List<RowFilter> filters(SearchOptions options) {
    Location folder = options.folder();
    List<RowFilter> filters =
        (folder == null ? List.of("") : paths.storedPrefixes(folder))
            .stream()
                .map(
                    prefix ->
                        new RowFilter(prefix, options.capturedFrom(), options.capturedBefore()))
                .toList();
    if (filters.get(0).hasDates() && !store.info().columns().contains(MetadataColumn.CAPTURED_AT)) {
      throw ImgestException.invalid(
          "Cannot search by date: %s has no captured_at column. Leave the dates out, or add a"
              + " nullable DATETIME of that name and run with %s.",
          store.info().location(), Setting.REEMBED);
    }
    return filters;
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
