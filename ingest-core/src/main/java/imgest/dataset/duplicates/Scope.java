package imgest.dataset.duplicates;

import imgest.api.DuplicateOptions;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.dataset.Searches;
import imgest.dataset.where.WhereParser;
import imgest.row.Filter;
import imgest.row.KeyRange;
import imgest.row.Row;
import imgest.row.Values;
import imgest.source.PathMap;
import imgest.store.RowReader;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows in which duplicates are looked for.
 *
 * @param folder the keys of the items whose copies are wanted
 * @param others the keys among which those are looked for, which are the same unless two sets are
 *     compared
 */
record Scope(Filter condition, Filter folder, Filter others) {
  /**
   * Refuses a set without rows, since "no duplicates" would be a wrong answer to a mistyped name.
   */
  static Scope of(DuplicateOptions options, RowReader store, PathMap paths) {
    List<KeyRange> one = Searches.ranges(options.folder(), paths);
    List<KeyRange> other =
        options.against() == null ? one : Searches.ranges(options.against(), paths);
    // Where one set lies within the other, the outer one is what is left.
    boolean within =
        options.against() != null
            && other.stream().anyMatch(range -> one.get(0).from().startsWith(range.from()));
    Filter folder = options.against() == null || within ? Filter.anyOf(one) : without(one, other);
    Filter others = within ? without(other, one) : Filter.anyOf(other);
    requireRows(store, options.folder(), folder);
    requireRows(store, options.against(), others);
    return new Scope(WhereParser.parse(options.where(), store, paths), folder, others);
  }

  private static Filter without(List<KeyRange> outer, List<KeyRange> inner) {
    return Filter.allOf(
        Stream.concat(Stream.of(Filter.anyOf(outer)), inner.stream().map(KeyRange::outside))
            .toList());
  }

  private static void requireRows(RowReader store, @Nullable Location place, Filter keys) {
    if (place != null && store.count(keys) == 0) {
      throw ImgestException.invalid(
          "Cannot look for duplicates under %s: it has no rows of its own. Check the path, and"
              + " ingest it first. Rows that are keyed by ids lie in no folder.",
          place);
    }
  }

  Filter all() {
    return Filter.allOf(
        List.of(condition, folder.equals(others) ? folder : Filter.anyOf(List.of(folder, others))));
  }

  Filter among() {
    return Filter.allOf(List.of(condition, others));
  }

  boolean isInFolder(String item) {
    return folder.passes(Row.withoutVector(item + "/", Values.NONE));
  }

  boolean isAmong(String item) {
    return others.passes(Row.withoutVector(item + "/", Values.NONE));
  }
}
