package imgest.dataset;

import imgest.row.Filter;
import imgest.row.Keys;
import imgest.store.RowReader.Match;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the k best items, each by its best row. One video or document may have thousands of good
 * rows.
 */
final class BestParts {
  private static final int GROWTH = 6;
  private static final int MOST_ROWS_ASKED = 1000;

  /** A search for so many rows that pass a filter, best first. */
  interface Search {
    List<Match> run(int rows, Filter filter);
  }

  private BestParts() {}

  /** Asks for ever more rows, and from some number on leaves out the items that it has found. */
  static List<Match> of(int k, Filter filter, Search search) {
    Map<String, Match> best = new LinkedHashMap<>();
    List<Filter> tests = new ArrayList<>(List.of(filter));
    Set<String> leftOut = new HashSet<>();
    int most = Math.max(k, MOST_ROWS_ASKED);
    for (int asked = k; ; asked = Math.min(most, GROWTH * asked)) {
      List<Match> rows = search.run(asked, Filter.allOf(tests));
      for (Match row : rows) {
        best.merge(
            row.row().item(), row, (first, later) -> later.score() > first.score() ? later : first);
        if (asked == most && Keys.isPart(row.row().key()) && leftOut.add(row.row().item())) {
          tests.add(Keys.partsOf(row.row().item()).outside());
        }
      }
      if (best.size() >= k || rows.size() < asked) {
        return best.values().stream()
            .sorted(Comparator.comparingDouble(Match::score).reversed())
            .limit(k)
            .toList();
      }
    }
  }
}
