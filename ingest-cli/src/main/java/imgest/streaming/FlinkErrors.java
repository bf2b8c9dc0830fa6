package imgest.streaming;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.io.CarriedFailure;
import imgest.io.ForeignMessage;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns what Flink throws into one message, which says what kind of thing is wrong. */
final class FlinkErrors {
  private static final int LONGEST_REASON = 600;
  private static final Pattern MISMATCH =
      Pattern.compile(
          "(?s)sink for '(.*?)' do not match\\.\\s*Cause: (.*?)\\s*Query schema: (.*?)\\s*Sink"
              + " schema: +(.*)");
  private static final Pattern NOT_FOUND =
      Pattern.compile(
          "Object '.*' not found|Cannot find table|Table .* does not exist|was not found");

  private FlinkErrors() {}

  /** Flink goes by position alone, so columns of one type in the wrong order would pass. */
  static void requireSameColumns(String table, List<String> columns, List<String> values) {
    String both =
        "the query gives (%s), and the table has (%s)"
            .formatted(String.join(", ", values), String.join(", ", columns));
    if (columns.size() != values.size()) {
      throw ImgestException.invalid(
          "The columns for %s differ in number: %s. Select one value for each, or list the columns after the table's name."
              .formatted(table, both));
    }
    List<String> wanted = columns.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    List<String> given = values.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
    if (!wanted.equals(given) && given.containsAll(wanted)) {
      throw ImgestException.invalid(
          "The columns for %s differ in order: %s. Select them in the table's order, or list them after its name."
              .formatted(table, both));
    }
  }

  static ImgestException explain(Throwable error, String cluster) {
    List<Throwable> causes = Stream.iterate(error, Objects::nonNull, Throwable::getCause).toList();
    for (Throwable cause : causes) {
      if (cause instanceof ImgestException known) {
        return known;
      }
    }
    String all = causes.stream().map(Throwable::toString).collect(Collectors.joining("\n"));
    String last = reason(causes.get(causes.size() - 1));
    return CarriedFailure.in(all)
        .orElseGet(() -> mismatch(causes).orElseGet(() -> classify(all, last, cluster)));
  }

  private static Optional<ImgestException> mismatch(List<Throwable> causes) {
    return causes.stream()
        .flatMap(cause -> MISMATCH.matcher(String.valueOf(cause.getMessage())).results())
        .findFirst()
        .map(
            found ->
                ImgestException.invalid(
                    "The columns for %s differ in %s. %s The query gives %s, and the table has %s. Mend the query, with a CAST if need be."
                        .formatted(
                            found.group(1),
                            found.group(2).contains("number") ? "number" : "type",
                            found.group(2),
                            found.group(3),
                            found.group(4).strip())));
  }

  private static ImgestException classify(String all, String reason, String cluster) {
    if (NOT_FOUND.matcher(reason).find() && !reason.contains("Column")) {
      return ImgestException.invalid(
          reason
              + ". Check the name and its letter case, and the user's privilege: Doris hides what"
              + " it may not use.");
    }
    if (all.matches(
            "(?s).*(SqlParserException|ValidationException|SqlValidatorException|CalciteContext).*")
        && !all.contains("org.apache.doris")) {
      return ImgestException.invalid("Flink refuses the statement: " + reason + ". Mend it.");
    }
    if (!cluster.isEmpty()
        && all.contains("Failed to submit JobGraph")
        && all.contains("Connect")) {
      return failed(
          "Cannot reach the Flink cluster at the address %s: %s. Check --cluster, which takes the REST port."
              .formatted(cluster, reason));
    }
    if (all.matches("(?is).*(Access denied for|Unauthorized|NOT_AUTHORIZED).*")) {
      return failed(
          "Doris refused the job's login: " + reason + ". Check the catalog's user and password.");
    }
    if (all.matches("(?is).*(privilege|command denied).*")) {
      return failed("The job lacks a privilege in Doris: " + reason + ". Grant it.");
    }
    if (all.matches(
        "(?s).*(ConnectException|UnknownHost|ConnectedFailed|no available backend|Communications"
            + " link).*")) {
      return failed(
          "The job cannot reach an address: "
              + reason
              + ". Its machines must reach every FE, and each BE's HTTP and Thrift ports.");
    }
    return failed(
        "The job failed: "
            + reason
            + ". Flink's log has more, and IMGEST_DEBUG=1 shows it in process.");
  }

  private static String reason(Throwable error) {
    String first =
        ForeignMessage.headline(ImgestException.reason(error))
            .replaceFirst("^([\\w$]+\\.)+\\w+(Exception|Error): ", "");
    return first
        .substring(0, Math.min(first.length(), LONGEST_REASON))
        .replaceFirst("(, see more in null)?[.?\\s]*$", "")
        .replaceFirst("\\.$", "");
  }

  private static ImgestException failed(String message) {
    return new ImgestException(ErrorCode.PLATFORM_FAILED, message);
  }
}
