package imgest.cli.ingest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Run records, in words. */
final class RunHistory {
  private static final List<String> COUNTS =
      List.of("embedded", "reused", "unchanged", "failed", "known_failed", "deleted");

  private RunHistory() {}

  /** Returns a line for each run, under a heading, or none. */
  static Stream<String> table(List<ObjectNode> runs) {
    return runs.isEmpty()
        ? Stream.of()
        : Stream.concat(
            Stream.of("", "Latest runs (--run ID shows one, with its failed files)"),
            runs.stream().map(RunHistory::line));
  }

  private static String line(JsonNode run) {
    String counts =
        switch (run.path("origin").asText()) {
          case "sync" -> run.path("rows").asLong() + " rows";
          case "flink" -> run.path("parameters").path("statement").asText();
          default ->
              COUNTS.stream()
                  .filter(name -> name.equals("embedded") || run.path(name).asLong() > 0)
                  .map(name -> run.path(name).asLong() + " " + name.replace('_', ' '))
                  .collect(Collectors.joining(", "));
        };
    return String.format(
        Locale.ROOT,
        "%s  %-8s  %-11s %7.1f s  %s%s",
        run.path("run_id").asText(),
        run.path("origin").asText(),
        run.path("state").asText(),
        run.path("seconds").asDouble(),
        run.path("ended_at").isNull() && run.path("total").asLong() > 0
            ? run.path("done") + " of " + run.path("total") + " done: "
            : "",
        counts);
  }

  static String[] details(JsonNode run) {
    List<String> lines =
        new ArrayList<>(List.of(line(run), "Started  " + run.path("started_at").asText()));
    if (run.hasNonNull("ended_at")) {
      lines.add("Ended    " + run.path("ended_at").asText());
    }
    for (Map.Entry<String, JsonNode> parameter : run.path("parameters").properties()) {
      JsonNode value = parameter.getValue();
      lines.add("  " + parameter.getKey() + ": " + (value.isTextual() ? value.asText() : value));
    }
    run.path("problems").forEach(problem -> lines.add("Problem: " + problem.asText()));
    run.path("warnings").forEach(warning -> lines.add("Warning: " + warning.asText()));
    for (JsonNode failure : run.path("failures")) {
      lines.add(
          "Failed: " + failure.path("path").asText() + ": " + failure.path("reason").asText());
    }
    for (JsonNode failure : run.path("known_failures")) {
      lines.add(
          "Failed before: "
              + failure.path("path").asText()
              + ": "
              + failure.path("reason").asText());
    }
    long unlisted =
        run.path("failed").asLong()
            + run.path("known_failed").asLong()
            - run.path("failures").size()
            - run.path("known_failures").size();
    if (unlisted > 0) {
      lines.add("And " + unlisted + " more. `imgest run --retry-failed --json` names them all.");
    }
    return lines.toArray(String[]::new);
  }
}
