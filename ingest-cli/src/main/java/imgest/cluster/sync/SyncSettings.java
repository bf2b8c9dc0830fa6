package imgest.cluster.sync;

import static java.util.Objects.requireNonNull;

import imgest.Imgest;
import imgest.api.ImgestException;
import imgest.cluster.Identifiers;
import imgest.run.StoreLocations;
import imgest.store.StoreLocation;
import imgest.store.doris.Cluster;
import imgest.store.doris.DorisAddress;
import imgest.store.doris.DorisLocation;
import imgest.store.doris.Password;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings of {@code imgest spark sync}, by the names of their options. */
public final class SyncSettings {
  /** The variable that each falls back on. */
  public static final Map<String, String> VARIABLES = variables();

  private static final List<String> REQUIRED =
      List.of(
          "catalog",
          "iceberg-namespace",
          "iceberg-table",
          "doris-fenodes",
          "doris-user",
          "doris-db",
          "doris-table");

  private static final Pattern DATE = Pattern.compile("(\\d{4})[-/.](\\d{1,2})[-/.](\\d{1,2})");

  final List<String> source;
  final List<String> columns;
  final @Nullable LocalDate day;
  final String dateColumn;
  final DorisAddress target;
  final String password;
  final String dorisCatalog;

  private final Map<String, String> values = new HashMap<>();

  private static Map<String, String> variables() {
    Map<String, String> variables = new LinkedHashMap<>(Map.of("catalog", "ICEBERG_CATALOG"));
    Stream.of(
            "iceberg-namespace",
            "iceberg-table",
            "doris-fenodes",
            "doris-user",
            "doris-password",
            "doris-catalog",
            "doris-db",
            "doris-table",
            "biz-date",
            "date-column")
        .forEach(name -> variables.put(name, name.toUpperCase(Locale.ROOT).replace('-', '_')));
    variables.put("columns", "SYNC_COLUMNS");
    return Collections.unmodifiableMap(variables);
  }

  public SyncSettings(Map<String, String> given, int queryPort, Map<String, String> environment) {
    VARIABLES.forEach(
        (name, variable) ->
            values.put(name, given.getOrDefault(name, environment.getOrDefault(variable, ""))));
    String store = given.getOrDefault("store", "").strip();
    requireComplete(store.isEmpty());
    this.source =
        Stream.of(
                List.of(name("catalog")),
                Identifiers.dotted("--iceberg-namespace", text("iceberg-namespace")),
                List.of(name("iceberg-table")))
            .flatMap(List::stream)
            .toList();
    this.columns =
        Stream.of(text("columns").split("[,，]"))
            .map(String::strip)
            .filter(name -> !name.isEmpty())
            .map(name -> Identifiers.checked("--columns", name))
            .toList();
    this.day = text("biz-date").isEmpty() ? null : date(text("biz-date"));
    this.dateColumn = day == null ? "" : name("date-column");
    this.dorisCatalog = text("doris-catalog");
    if (queryPort < 1 || queryPort > 65_535) {
      throw ImgestException.invalid(
          "Cannot use --doris-query-port "
              + queryPort
              + ". Give the FE's MySQL port, usually 9030.");
    }
    Login login =
        store.isEmpty() ? loginOfOptions(queryPort) : loginOf(store, given.keySet(), environment);
    this.target = login.table();
    this.password = login.password();
  }

  private record Login(DorisAddress table, String password) {}

  private Login loginOfOptions(int queryPort) {
    Cluster frontends =
        Cluster.of(text("doris-user"), text("doris-fenodes"), text("doris-fenodes"), "", false);
    return new Login(
        new DorisAddress(frontends.queriedAt(queryPort), name("doris-db"), name("doris-table")),
        requireNonNull(values.get("doris-password")));
  }

  private static Login loginOf(String store, Set<String> given, Map<String, String> environment) {
    given.stream()
        .filter(name -> name.startsWith("doris-") && !name.equals("doris-catalog"))
        .findFirst()
        .ifPresent(
            name -> {
              throw ImgestException.invalid(
                  "Cannot use both --store and --" + name + ". Leave one out.");
            });
    try (StoreLocation location =
        StoreLocations.parse(
            Imgest.builder().environment(environment).store(store).configuration())) {
      if (!(location instanceof DorisLocation doris)) {
        throw ImgestException.invalid(
            "Cannot sync into a folder. Give --store a Doris table, as CATALOG.DB.TABLE or"
                + " doris://user@host:9030/db/table.");
      }
      Identifiers.checked("--store", doris.address().database());
      Identifiers.checked("--store", doris.address().table());
      return new Login(doris.address(), requireNonNull(doris.login().get(Password.VARIABLE)));
    }
  }

  /** Returns what a run's record shows of them. */
  Map<String, Object> recorded() {
    Map<String, Object> shown = new LinkedHashMap<>(Map.of("source", String.join(".", source)));
    Stream.of("columns", "biz-date", "date-column")
        .filter(name -> !text(name).isEmpty())
        .forEach(name -> shown.put(name.replace('-', '_'), text(name)));
    return shown;
  }

  private void requireComplete(boolean needsTarget) {
    List<String> missing =
        Stream.concat(
                REQUIRED.stream(),
                text("biz-date").isEmpty() ? Stream.empty() : Stream.of("date-column"))
            .filter(name -> needsTarget || !name.startsWith("doris-"))
            .filter(name -> text(name).isEmpty())
            .map(name -> "--" + name + " (" + VARIABLES.get(name) + ")")
            .toList();
    if (!missing.isEmpty()) {
      throw ImgestException.invalid(
          "Cannot sync without "
              + String.join(", ", missing)
              + ". Give each as an option, or as its variable. --store CATALOG.DB.TABLE stands for"
              + " all that start with --doris.");
    }
  }

  private String text(String name) {
    return requireNonNull(values.get(name)).strip();
  }

  private String name(String option) {
    return Identifiers.checked("--" + option, text(option));
  }

  private static LocalDate date(String typed) {
    Matcher parts = DATE.matcher(typed.replaceFirst("^(\\d{4})(\\d\\d)(\\d\\d)$", "$1-$2-$3"));
    try {
      if (parts.matches()) {
        return LocalDate.of(
            Integer.parseInt(parts.group(1)),
            Integer.parseInt(parts.group(2)),
            Integer.parseInt(parts.group(3)));
      }
    } catch (DateTimeException e) {
      throw ImgestException.invalid(
          "There is no such day as --biz-date " + typed + ". Write yyyy-MM-dd.");
    }
    throw ImgestException.invalid("Cannot read --biz-date " + typed + ". Write yyyy-MM-dd.");
  }
}
