package imgest.streaming;

import static java.util.Objects.requireNonNull;

import imgest.ImgestBuilder;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.RunOrigin;
import imgest.api.settings.Setting;
import imgest.api.settings.Wording;
import imgest.bridge.FlinkEngine;
import imgest.settings.Configuration;
import imgest.state.RunLog;
import imgest.state.RunRecorder;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs a script's statements in order, up to the first that fails. */
public final class SqlRunner {
  private static final String PARALLELISM = "parallelism.default";

  private final FlinkEngine engine;
  private final Supplier<ImgestBuilder> builder;
  private final Setup setup;

  /** Whether the statement's job parameters come from flags, and not from the script's SET. */
  private boolean fromFlags;

  /**
   * Where statements run, and where their output goes.
   *
   * @param cluster a session cluster's host and port, or empty for this process
   * @param settings for Flink, over imgest's defaults
   * @param printed takes the lines of a print sink, or is null to leave them to Flink
   */
  public record Setup(
      String cluster,
      List<URI> connectorJars,
      URI functionJar,
      Map<String, String> settings,
      Supplier<BiConsumer<String, Map<String, @Nullable Object>>> results,
      @Nullable Consumer<String> printed,
      BooleanSupplier stopped) {}

  public SqlRunner(FlinkEngine engine, Supplier<ImgestBuilder> builder, Setup setup) {
    this.engine = engine;
    this.builder = builder;
    this.setup = setup;
  }

  public void run(List<Statement> statements) {
    builder.get().open().close();
    Configuration chosen = builder.get().configuration();
    try (SavedCatalogs catalogs = new SavedCatalogs(chosen)) {
      explained(
          "Starting Flink",
          catalogs,
          () -> {
            engine.start(settings(), catalogs);
            return engine;
          });
      for (Statement statement : statements) {
        List<String> stores =
            List.copyOf(
                explained(statement.place(), catalogs, () -> prepare(statement, catalogs, chosen)));
        runRecorded(statement, stores, catalogs, chosen)
            .ifPresent(
                consequence -> {
                  throw new ImgestException(
                      ErrorCode.INTERRUPTED, statement.place() + ": " + consequence);
                });
      }
    }
  }

  /**
   * Leaves a record for each store that it writes to. If it was stopped, returns what that means.
   */
  private Optional<String> runRecorded(
      Statement statement, List<String> stores, SavedCatalogs catalogs, Configuration chosen) {
    if (stores.isEmpty()) {
      Optional<String> savepoint =
          explained(
              statement.place(),
              catalogs,
              () ->
                  Optional.ofNullable(
                      engine.execute(
                          statement.text(),
                          setup.results().get(),
                          setup.printed(),
                          setup.stopped())));
      return setup.stopped().getAsBoolean()
          ? Optional.of(consequence(savepoint.orElse(null)))
          : Optional.empty();
    }
    // The statement's text may hold a password.
    RunOrigin origin =
        new RunOrigin(
            "flink",
            Map.of(
                "statement",
                statement.place(),
                "cluster",
                setup.cluster().isEmpty() ? "in process" : setup.cluster()));
    RunRecorder recorder =
        RunRecorder.queued(new RunLog(chosen.stateOf(stores.get(0))), origin, chosen.listener());
    return recorder.during(
        () -> {
          Optional<String> stop =
              runRecorded(statement, stores.subList(1, stores.size()), catalogs, chosen);
          stop.ifPresent(recorder.tally::stopped);
          return stop;
        });
  }

  private static String consequence(@Nullable String savepoint) {
    if (savepoint == null) {
      return "The job was cancelled. A sink keeps what came before its last checkpoint.";
    }
    return "The job was stopped, and has committed its rows."
        + (savepoint.isEmpty()
            ? ""
            : " To go on from there, set execution.state-recovery.path to " + savepoint);
  }

  private Map<String, String> settings() {
    Map<String, String> settings = new HashMap<>();
    // The sink commits at checkpoints.
    settings.put("execution.checkpointing.interval", "5s");
    // With checkpoints Flink would otherwise restart for ever, and no failure would show.
    settings.put("restart-strategy.type", "exponential-delay");
    settings.put("restart-strategy.exponential-delay.attempts-before-reset-backoff", "4");
    settings.put("restart-strategy.exponential-delay.backoff-multiplier", "2");
    settings.put("restart-strategy.exponential-delay.reset-backoff-threshold", "2min");
    if (setup.cluster().isEmpty()) {
      Stream.of(
              "rest.bind-address",
              "rest.address",
              "jobmanager.bind-host",
              "taskmanager.bind-host",
              "taskmanager.host")
          .forEach(key -> settings.put(key, "127.0.0.1"));
      settings.putAll(Map.of("execution.target", "local", PARALLELISM, "1"));
    } else {
      int colon = setup.cluster().lastIndexOf(':');
      settings.putAll(
          Map.of(
              "execution.target",
              "remote",
              "rest.address",
              setup.cluster().substring(0, colon),
              "rest.port",
              setup.cluster().substring(colon + 1),
              "rest.retry.max-attempts",
              "3"));
      settings.put(
          "pipeline.jars",
          setup.connectorJars().stream().map(URI::toString).collect(Collectors.joining(";")));
    }
    settings.put("execution.attached", "true");
    settings.putAll(setup.settings());
    return settings;
  }

  /** Checks a statement, and returns the names of the catalogs' tables that it writes to. */
  private Set<String> prepare(Statement statement, SavedCatalogs catalogs, Configuration settings) {
    Set<String> stores = new LinkedHashSet<>();
    fromFlags = false;
    List<String> imageTables = new ArrayList<>();
    for (Map<String, List<String>> insert : engine.inserts(statement.text())) {
      List<String> table = requireNonNull(insert.get("table"));
      if (catalogs.has(table.get(0))) {
        String name = String.join(".", table);
        stores.add(catalogs.storeName(table));
        FlinkErrors.requireSameColumns(
            name,
            insert.getOrDefault("columns", List.of()),
            insert.getOrDefault("values", List.of()));
        if (catalogs.columns(table).keySet().stream()
            .map(column -> column.toLowerCase(Locale.ROOT))
            .toList()
            .containsAll(
                Stream.of(settings.doris().keyColumn(), settings.doris().vectorColumn())
                    .map(column -> column.toLowerCase(Locale.ROOT))
                    .toList())) {
          imageTables.add(name);
        }
      }
    }
    if (engine.needsFunctions()) {
      fromFlags = true;
      prepareFunctions(imageTables, settings);
    }
    return stores;
  }

  /** The vectors are made to fit the table that they go into, else that of --store. */
  private void prepareFunctions(List<String> imageTables, Configuration settings) {
    Set<JobParameters> fits = new LinkedHashSet<>();
    imageTables.forEach(table -> fits.add(SqlFunctions.parametersFor(builder.get().store(table))));
    if (fits.isEmpty()) {
      fits.add(SqlFunctions.parametersFor(builder.get()));
    }
    if (fits.size() > 1) {
      throw ImgestException.invalid(
          "Cannot embed for %s in one job: their models or widths differ. Give each a statement of its own."
              .formatted(String.join(" and ", imageTables)));
    }
    JobParameters parameters = fits.iterator().next();
    String checked =
        imageTables.isEmpty()
            ? settings.store() == null ? "no table" : "--store"
            : String.join(" and ", imageTables);
    settings
        .listener()
        .notice(
            "Embedding with %s, %s wide, checked against %s"
                .formatted(
                    parameters.settings().get(Setting.MODEL),
                    parameters.settings().get(Setting.DIM),
                    checked));
    boolean here = setup.cluster().isEmpty();
    engine.embedNext(
        parameters.toMap(),
        here ? List.of() : List.of(setup.functionJar().toString()),
        here && !setup.settings().containsKey(PARALLELISM) ? settings.encoder().threads() : 0);
  }

  private <T> T explained(String place, SavedCatalogs catalogs, Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      ImgestException known = FlinkErrors.explain(e, setup.cluster());
      String message = (fromFlags ? known.wordedAs(Wording.FLAGS) : known).getMessage();
      throw new ImgestException(known.code(), place + ": " + catalogs.scrub(message), e);
    }
  }
}
