package imgest.cli.ingest;

import imgest.api.RunReport;
import imgest.api.RunReport.Count;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A run's report, in words. */
public final class RunSummary {
  private RunSummary() {}

  public static String[] lines(RunReport report, boolean dryRun) {
    Count main = dryRun ? Count.PLANNED : Count.EMBEDDED;
    String counts =
        Stream.of(Count.values())
            .filter(count -> count == main || isNews(count, report))
            .map(
                count ->
                    report.count(count)
                        + " "
                        + words(count)
                        + (count == Count.SKIPPED ? kinds(report) : ""))
            .collect(Collectors.joining(", "));
    long scanned = report.count(Count.SCANNED);
    List<String> lines = new ArrayList<>();
    lines.add(
        String.format(
            Locale.ROOT,
            "Scanned %d %s in %.1f s: %s",
            scanned,
            scanned == 1 ? "image" : "images",
            report.seconds(),
            counts));
    if (report.count(Count.EMBEDDED) > 0) {
      StringJoiner stages = new StringJoiner(", ");
      report
          .stageSeconds()
          .forEach(
              (stage, seconds) ->
                  stages.add(
                      String.format(
                          Locale.ROOT, "%s %.1f", stage.name().toLowerCase(Locale.ROOT), seconds)));
      lines.add(
          String.format(
              Locale.ROOT,
              "%.1f images/s. Seconds by stage, over all threads: %s",
              report.count(Count.EMBEDDED) / report.seconds(),
              stages));
    }
    if (report.skipped().getOrDefault(RunReport.Skipped.ARCHIVE, 0L) > 0) {
      lines.add("Add --media archives to take the pictures in tar and zip files.");
    }
    if (report.export() != null) {
      lines.add("Exported to " + report.export());
    }
    return lines.toArray(String[]::new);
  }

  /** The rows written are worth a mention only if some item gave several. */
  private static boolean isNews(Count count, RunReport report) {
    long items =
        report.count(Count.EMBEDDED) + report.count(Count.REUSED) + report.count(Count.UPDATED);
    return count != Count.SCANNED && report.count(count) > (count == Count.ROWS ? items : 0);
  }

  private static String words(Count count) {
    return switch (count) {
      case SCANNED, EMBEDDED, REUSED, UPDATED, UNCHANGED, FAILED, DELETED ->
          count.name().toLowerCase(Locale.ROOT);
      case SKIPPED -> "skipped";
      case KNOWN_FAILED -> "failed before (see --retry-failed)";
      case MISSING -> "rows without a file (see --prune)";
      case ROWS -> "rows written";
      case PLANNED -> "to embed";
    };
  }

  private static String kinds(RunReport report) {
    return new TreeMap<>(report.skipped())
        .entrySet().stream()
            .map(kind -> kind.getValue() + " " + kind.getKey().name().toLowerCase(Locale.ROOT))
            .collect(Collectors.joining(", ", " (", ")"));
  }
}
