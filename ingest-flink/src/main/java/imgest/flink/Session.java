package imgest.flink;

import static java.util.Objects.requireNonNull;

import imgest.bridge.Bridge;
import imgest.bridge.DorisCatalogs;
import imgest.bridge.FlinkEngine;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.CoreOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.internal.TableEnvironmentInternal;
import org.apache.flink.table.operations.ExplainOperation;
import org.apache.flink.table.operations.Operation;
import org.apache.flink.table.operations.QueryOperation;
import org.apache.flink.table.operations.SinkModifyOperation;
import org.apache.flink.table.operations.StatementSetOperation;
import org.apache.flink.table.operations.command.ResetOperation;
import org.apache.flink.table.operations.command.SetOperation;
import org.jspecify.annotations.Nullable;

/** One table environment. It also does what only Flink's SQL client does: SET and RESET. */
final class Session implements FlinkEngine {
  private final Configuration nextStatement = new Configuration();
  private final Set<String> chosen = new HashSet<>();
  private final FunctionUse functionUse = new FunctionUse();
  private boolean needsFunctions;
  private boolean explaining;
  private Map<String, String> initial = Map.of();
  private @Nullable TableEnvironmentInternal environment;

  @Override
  public void start(Map<String, String> settings, Object saved) {
    initial = settings;
    environment =
        (TableEnvironmentInternal)
            TableEnvironment.create(
                EnvironmentSettings.newInstance()
                    .withConfiguration(Configuration.fromMap(settings))
                    .build());
    DorisCatalogs catalogs = Bridge.adapt(DorisCatalogs.class, saved);
    catalogs
        .connections()
        .forEach(
            (name, options) ->
                environment()
                    .registerCatalog(
                        name, new SavedCatalog(name, options, catalogs, () -> explaining)));
    environment.createTemporarySystemFunction("EMBED_IMAGE", EmbedImage.class);
    environment.createTemporarySystemFunction("EMBED_TEXT", EmbedText.class);
    environment.createTemporarySystemFunction("IMAGE_INFO", ImageInfo.class);
  }

  private TableEnvironmentInternal environment() {
    return requireNonNull(environment);
  }

  private Configuration settings() {
    return environment().getConfig().getConfiguration();
  }

  private Operation parse(String statement) {
    return environment().getParser().parse(statement).get(0);
  }

  @Override
  public List<Map<String, List<String>>> inserts(String statement) {
    FunctionUse.PLANNED.set(false);
    Operation operation = parse(statement);
    needsFunctions =
        functionUse.isJobThatCalls(statement, operation)
            && !jobParameters().containsKey("imgest.store");
    List<? extends Operation> all =
        operation instanceof StatementSetOperation set ? set.getOperations() : List.of(operation);
    return all.stream()
        .flatMap(
            each ->
                each instanceof SinkModifyOperation insert
                    ? Stream.of(describe(insert))
                    : Stream.empty())
        .toList();
  }

  @Override
  public boolean needsFunctions() {
    return needsFunctions;
  }

  private Map<String, String> jobParameters() {
    return settings().getOptional(PipelineOptions.GLOBAL_JOB_PARAMETERS).orElse(Map.of());
  }

  private static Map<String, List<String>> describe(SinkModifyOperation insert) {
    List<String> table = insert.getContextResolvedTable().getIdentifier().toList();
    return insert.getTargetColumns() != null && insert.getTargetColumns().length > 0
        ? Map.of("table", table)
        : Map.of(
            "table", table,
            "columns", insert.getContextResolvedTable().getResolvedSchema().getColumnNames(),
            "values", insert.getChild().getResolvedSchema().getColumnNames());
  }

  @Override
  public void embedNext(Map<String, String> parameters, List<String> jars, int parallelism) {
    Map<String, String> all = new HashMap<>(jobParameters());
    all.putAll(parameters);
    nextStatement.set(PipelineOptions.GLOBAL_JOB_PARAMETERS, all);
    if (!jars.isEmpty()) {
      nextStatement.set(
          PipelineOptions.JARS,
          Stream.concat(
                  settings().getOptional(PipelineOptions.JARS).orElse(List.of()).stream(),
                  jars.stream())
              .distinct()
              .toList());
    }
    if (parallelism > 0 && !chosen.contains(CoreOptions.DEFAULT_PARALLELISM.key())) {
      nextStatement.set(CoreOptions.DEFAULT_PARALLELISM, parallelism);
    }
  }

  @Override
  public @Nullable String execute(
      String statement,
      BiConsumer<String, Map<String, @Nullable Object>> rows,
      @Nullable Consumer<String> printed,
      BooleanSupplier stopped) {
    Operation operation = parse(statement);
    explaining = operation instanceof ExplainOperation;
    if (operation instanceof SetOperation set) {
      set.getKey().map(String::strip).ifPresent(chosen::add);
      set.getKey()
          .ifPresentOrElse(
              key -> settings().setString(key.strip(), set.getValue().orElse("").strip()),
              () ->
                  new TreeMap<>(settings().toMap())
                      .forEach((key, value) -> rows.accept("+I", Results.setting(key, value))));
    } else if (operation instanceof ResetOperation reset) {
      reset.getKey().map(Set::of).orElse(settings().keySet()).forEach(key -> restore(key, initial));
    } else {
      Map<String, String> before = settings().toMap();
      settings().addAll(nextStatement);
      try {
        JobStop stop = new JobStop(operation instanceof QueryOperation, settings());
        run(statement, operation, new Results(stopped, stop), rows, printed);
        return stop.savepoint();
      } finally {
        for (String key : nextStatement.keySet()) {
          restore(key, before);
          nextStatement.removeKey(key);
        }
      }
    }
    return null;
  }

  private void restore(String key, Map<String, String> values) {
    settings().removeKey(key);
    Optional.ofNullable(values.get(key)).ifPresent(value -> settings().setString(key, value));
  }

  private void run(
      String statement,
      Operation operation,
      Results results,
      BiConsumer<String, Map<String, @Nullable Object>> rows,
      @Nullable Consumer<String> printed) {
    if (printed != null && operation instanceof SinkModifyOperation insert && isPrint(insert)) {
      // Planned as written first, so that it is refused where Flink would refuse it.
      environment().explainSql(statement);
      String prefix =
          Optional.ofNullable(
                  insert.getContextResolvedTable().getTable().getOptions().get("print-identifier"))
              .map(name -> name + "> ")
              .orElse("");
      results.forEach(
          environment().executeInternal(insert.getChild()), row -> printed.accept(prefix + row));
    } else {
      results.show(environment().executeSql(statement), operation instanceof QueryOperation, rows);
    }
  }

  private static boolean isPrint(SinkModifyOperation insert) {
    return "print"
        .equals(insert.getContextResolvedTable().getTable().getOptions().get("connector"));
  }
}
