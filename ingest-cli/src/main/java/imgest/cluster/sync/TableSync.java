package imgest.cluster.sync;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.RunOrigin;
import imgest.api.RunReport;
import imgest.bridge.IcebergTables;
import imgest.bridge.SparkEngine;
import imgest.cluster.Identifiers;
import imgest.cluster.SparkSessions;
import imgest.state.RunLog;
import imgest.state.RunRecorder;
import imgest.state.StateFolder;
import imgest.store.doris.Cluster;
import imgest.store.doris.Password;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * {@code imgest spark sync}: copies an Iceberg table into a Doris table of the same shape.
 *
 * @param conf for Spark, where the platform has not set them; and for the connector, those that
 *     start with "doris."
 */
public record TableSync(
    SyncSettings settings,
    boolean incremental,
    Path stateDir,
    Map<String, String> conf,
    Listener listener) {
  /** Compaction changes files, and no row. */
  private static final Set<String> FOLLOWABLE = Set.of("append", "replace");

  /**
   * What was copied.
   *
   * @param snapshot null for a table that has never been written to
   * @param since null if the copy was not incremental
   */
  public record Report(
      String source, String target, long rows, @Nullable Long snapshot, @Nullable Long since) {}

  public Report run(SparkEngine engine, IcebergTables tables) {
    if (Boolean.parseBoolean(conf.get("doris.sink.enable-2pc"))) {
      throw ImgestException.invalid(
          "Cannot use doris.sink.enable-2pc: labels already keep a load from landing twice. Leave"
              + " it out.");
    }
    for (String name :
        List.of(
            "doris.sink.batch.size", "doris.sink.max-retries", "doris.sink.retry.interval.ms")) {
      if (!conf.getOrDefault(name, "1")
          .matches(name.endsWith("size") ? "[1-9]\\d{0,8}" : "\\d{1,9}")) {
        throw ImgestException.invalid(
            "Cannot use that " + name + ". Give a whole number, and a batch at least one row.");
      }
    }
    RunOrigin origin =
        new RunOrigin("sync", settings.recorded()).with(Map.of("incremental", incremental));
    RunRecorder recorder =
        RunRecorder.queued(
            new RunLog(new StateFolder(stateDir, settings.target.name())), origin, listener);
    return recorder.during(
        () -> {
          Report report =
              SparkSessions.explained(
                  () -> copy(engine, tables), new Password(settings.password)::scrub, () -> false);
          recorder.tally.add(RunReport.Count.ROWS, report.rows());
          return report;
        });
  }

  private Report copy(SparkEngine engine, IcebergTables tables) {
    SyncMark mark = SyncMark.of(stateDir, settings);
    Long since = null;
    if (incremental) {
      mark.requireWritable();
      since = mark.read().stream().boxed().findFirst().orElse(null);
    }
    Map<String, String> sparks = new HashMap<>(conf);
    sparks.keySet().removeIf(name -> name.startsWith("doris."));
    SparkSessions.start(engine, sparks, listener);
    String source = String.join(".", settings.source);
    if (Identifiers.find(engine, tables, settings.source).isEmpty()) {
      throw new ImgestException(
          ErrorCode.SOURCE_UNAVAILABLE,
          "Iceberg has no table " + source + ". Check the names, and the catalog's warehouse.");
    }
    Map<String, String> all = tables.columns(settings.source);
    Map<String, String> columns = chosen(all);
    String condition = condition(all);
    new SyncTarget(settings, listener).check(columns, incremental && since == null);
    List<Map.Entry<Long, String>> lineage = tables.lineage(settings.source);
    if (since != null) {
      requireOnlyAppends(lineage, since);
    } else if (incremental) {
      listener.notice("No earlier sync is recorded in " + stateDir + ", so every row is copied");
    }
    String target = settings.target.database() + "." + settings.target.table();
    if (lineage.isEmpty()) {
      return new Report(source, target, 0, null, null);
    }
    long snapshot = lineage.get(0).getKey();
    long rows =
        since != null && since == snapshot
            ? 0
            : tables.copy(
                settings.source,
                reading(since, snapshot),
                List.copyOf(columns.keySet()),
                condition,
                writing(),
                this::warnOfQuotes);
    try {
      mark.write(snapshot, source, target);
    } catch (ImgestException e) {
      if (incremental) {
        throw e;
      }
      listener.warning(e.getMessage());
    }
    return new Report(source, target, rows, snapshot, since);
  }

  private void warnOfQuotes(List<String> columns) {
    listener.warning(
        "Strings inside %s hold both \" and ', which a Doris 4.x from before mid-2026 may store wrongly without an error. On such a server, upgrade it and copy these rows again."
            .formatted(String.join(", ", columns)));
  }

  private Map<String, String> chosen(Map<String, String> all) {
    if (settings.columns.isEmpty()) {
      return all;
    }
    List<String> unknown =
        settings.columns.stream().filter(name -> named(name, all).isEmpty()).toList();
    if (!unknown.isEmpty()) {
      throw noSuchColumn(String.join(", ", unknown), "--columns", all);
    }
    Map<String, String> chosen = new LinkedHashMap<>();
    settings.columns.forEach(
        name ->
            named(name, all).ifPresent(column -> chosen.put(column.getKey(), column.getValue())));
    return chosen;
  }

  private static Optional<Map.Entry<String, String>> named(String name, Map<String, String> all) {
    return all.entrySet().stream()
        .filter(column -> column.getKey().equalsIgnoreCase(name))
        .findFirst();
  }

  private static ImgestException noSuchColumn(
      String names, String option, Map<String, String> all) {
    return ImgestException.invalid(
        "The Iceberg table has no column %s. Give %s some of: %s."
            .formatted(names, option, String.join(", ", all.keySet())));
  }

  /** Each compares the bare column with a constant, which is what Iceberg can use to skip files. */
  private String condition(Map<String, String> all) {
    LocalDate day = settings.day;
    if (day == null) {
      return "true";
    }
    Map.Entry<String, String> column =
        named(settings.dateColumn, all)
            .orElseThrow(() -> noSuchColumn(settings.dateColumn, "--date-column", all));
    String test =
        switch (column.getValue()) {
          case "date" -> "%1$s = DATE '%2$s'";
          case "timestamp" ->
              "%1$s >= TIMESTAMP_LTZ '%2$s 00:00:00Z' AND %1$s < TIMESTAMP_LTZ '%3$s 00:00:00Z'";
          case "timestamp_ntz" ->
              "%1$s >= TIMESTAMP_NTZ '%2$s 00:00:00' AND %1$s < TIMESTAMP_NTZ '%3$s 00:00:00'";
          case "string" -> "%1$s LIKE '%2$s%%' OR %1$s = '%4$s'";
          case "int" -> "%1$s = %4$s";
          default ->
              throw ImgestException.invalid(
                  "Cannot pick a day by %s, which is %s. Give --date-column a date, a timestamp, a string, or an int of yyyyMMdd."
                      .formatted(column.getKey(), column.getValue()));
        };
    return test.formatted(
        "`" + column.getKey() + "`",
        day,
        day.plusDays(1),
        day.format(DateTimeFormatter.BASIC_ISO_DATE));
  }

  private static void requireOnlyAppends(List<Map.Entry<Long, String>> lineage, long since) {
    for (Map.Entry<Long, String> snapshot : lineage) {
      if (snapshot.getKey() == since) {
        return;
      }
      if (!FOLLOWABLE.contains(snapshot.getValue())) {
        throw cannotFollow(
            "snapshot %s, which came after the last synced one, is marked \"%s\""
                .formatted(snapshot.getKey(), snapshot.getValue()));
      }
    }
    throw cannotFollow(
        "the last synced snapshot, %s, is no longer in the table's history".formatted(since));
  }

  private static ImgestException cannotFollow(String cause) {
    return new ImgestException(
        ErrorCode.SOURCE_UNAVAILABLE,
        "Cannot sync incrementally: %s, and only appends can be followed. Nothing was copied. Empty the Doris table, and sync once without --incremental."
            .formatted(cause));
  }

  /** Pinned, so that rows appended meanwhile are left to the next sync, and not copied by both. */
  private static Map<String, String> reading(@Nullable Long since, long snapshot) {
    return since == null
        ? Map.of("snapshot-id", String.valueOf(snapshot))
        : Map.of(
            "start-snapshot-id", since.toString(), "end-snapshot-id", String.valueOf(snapshot));
  }

  private Map<String, String> writing() {
    Cluster cluster = settings.target.cluster();
    Map<String, String> options = new HashMap<>();
    options.put(
        "doris.fenodes",
        cluster.http().stream()
            .map(url -> url.replaceFirst("^https?://", ""))
            .collect(Collectors.joining(",")));
    options.put("doris.enable.https", String.valueOf(cluster.http().get(0).startsWith("https")));
    options.put("doris.query.port", cluster.query().get(0).replaceFirst(".*:", ""));
    if (!cluster.backends().isEmpty()) {
      // Connector 25.1 splits doris.benodes at its dots, so it can take no real address.
      listener.warning(
          "The BE addresses are ignored: Spark's connector loads into the BEs that the FE names.");
    }
    options.put("doris.user", cluster.user());
    options.put("doris.password", settings.password);
    options.put(
        "doris.table.identifier", settings.target.database() + "." + settings.target.table());
    options.put("doris.sink.properties.format", "json");
    options.put("doris.sink.properties.read_json_by_line", "true");
    // Or a value that does not fit would silently become NULL, or be cut.
    options.put("doris.sink.properties.strict_mode", "true");
    options.put("doris.sink.batch.size", "10000");
    options.put("doris.sink.max-retries", "3");
    options.put("doris.sink.retry.interval.ms", "2000");
    if (!settings.dorisCatalog.isEmpty()) {
      options.put("doris.catalog.id", settings.dorisCatalog);
    }
    conf.entrySet().stream()
        .filter(each -> each.getKey().startsWith("doris."))
        .forEach(each -> options.put(each.getKey(), each.getValue()));
    return options;
  }
}
