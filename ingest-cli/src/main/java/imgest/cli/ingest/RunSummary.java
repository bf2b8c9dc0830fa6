package imgest.cli.ingest;

import imgest.api.RunOptions;
import imgest.api.RunReport;
import imgest.api.RunReport.Count;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A run's report, in words. */
public final class RunSummary {
  /** The word of {@code --media} that takes each kind of file. */
  private static final Map<RunReport.Skipped, String> MEDIA =
      Map.of(
          RunReport.Skipped.VIDEO,
          "video",
          RunReport.Skipped.RAW,
          "raw",
          RunReport.Skipped.ARCHIVE,
          "archives",
          RunReport.Skipped.DOCUMENT,
          "documents",
          RunReport.Skipped.OFFICE,
          "documents");

  private RunSummary() {}

  public static String[] lines(RunReport report, RunOptions options) {
    String noun =
        options.takes(RunReport.Skipped.VIDEO) || options.takes(RunReport.Skipped.DOCUMENT)
            ? "file"
            : "image";
    Count main = options.dryRun() ? Count.PLANNED : Count.EMBEDDED;
    String counts =
        Stream.of(Count.values())
            .filter(count -> count == main || isNews(count, report))
            .map(
                count ->
                    report.count(count)
                        + " "
                        + (count == Count.UPDATED && options.dryRun() ? "to update" : words(count))
                        + (count == Count.SKIPPED ? kinds(report) : ""))
            .collect(Collectors.joining(", "));
    long scanned = report.count(Count.SCANNED);
    List<String> lines = new ArrayList<>();
    lines.add(
        String.format(
            Locale.ROOT,
            "Scanned %d %s in %.1f s: %s",
            scanned,
            scanned == 1 ? noun : noun + "s",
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
              "%.1f %ss/s. Seconds by stage, over all threads: %s",
              report.count(Count.EMBEDDED) / report.seconds(),
              noun,
              stages));
    }
    List<String> wanted =
        Stream.of(RunReport.Skipped.values())
            .filter(kind -> report.skipped().getOrDefault(kind, 0L) > 0 && !options.takes(kind))
            .flatMap(kind -> Stream.ofNullable(MEDIA.get(kind)))
            .distinct()
            .toList();
    if (!wanted.isEmpty()) {
      lines.add("Add --media %s to take those files too.".formatted(String.join(",", wanted)));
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
      case PAGES_WITHOUT_TEXT -> "pages without text";
      case FLAT -> "of one flat colour";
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
