package imgest.cli.dataset;

import imgest.api.Hit;
import imgest.cli.common.Fields;
import imgest.cli.console.Console;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.time.DurationFormatUtils;
import org.jspecify.annotations.Nullable;

/**
 * Prints lists of hits: as JSON, as bare paths, or for people, with a line where the weak ones
 * start.
 */
record HitPrinter(Console console, boolean json, PathOutput paths, boolean storeHasText) {
  /**
   * Prints one list.
   *
   * @param heading for people, or empty
   * @param query for programs, or null if there is only one
   */
  void print(String heading, @Nullable String query, List<Hit> hits) {
    boolean plain = !json && !paths.isWanted();
    if (plain && !heading.isEmpty()) {
      console.line(hits.isEmpty() ? heading + " no row matches." : heading);
    } else if (hits.isEmpty() && query == null && heading.isEmpty()) {
      console.note("No row matches.");
    }
    boolean marked = false;
    for (Hit hit : hits) {
      if (plain && !marked && Objects.equals(hit.strong(), false)) {
        marked = true;
        // A note, so that standard output stays a table. It is flushed, to keep the two in order.
        console.flush();
        console.note(
            hit.equals(hits.get(0))
                ? "Nothing matches well. These are the nearest:"
                : "Weak matches:");
      }
      if (plain) {
        console.line(line(hit));
      } else if (!paths.print(hit.path(), console)) {
        Map<String, @Nullable Object> fields = Fields.ofHit(hit, storeHasText);
        fields.compute("query", (name, none) -> query);
        console.json("hit", fields);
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
}
