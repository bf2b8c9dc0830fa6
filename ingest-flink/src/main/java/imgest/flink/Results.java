package imgest.flink;

import static java.util.Objects.requireNonNull;

import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.configuration.GlobalConfiguration;
import org.apache.flink.table.api.ResultKind;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/** Waits for a statement's job, and hands on its rows in the JDK's types. */
record Results(BooleanSupplier stopped, JobStop stop) {
  private static final long ROUND_MS = 100;

  void show(
      TableResult result, boolean isQuery, BiConsumer<String, Map<String, @Nullable Object>> rows) {
    // An INSERT's only row says -1, and DDL's says OK.
    boolean hasRows =
        isQuery
            || (result.getJobClient().isEmpty()
                && result.getResultKind() == ResultKind.SUCCESS_WITH_CONTENT);
    List<String> names = result.getResolvedSchema().getColumnNames();
    forEach(
        result,
        row -> {
          if (hasRows) {
            rows.accept(row.getKind().shortString(), fields(names, row));
          }
        });
  }

  void forEach(TableResult result, Consumer<Row> action) {
    FutureTask<Boolean> reading =
        new FutureTask<>(() -> result.collect().forEachRemaining(action), true);
    Thread thread = new Thread(reading, "imgest-results");
    thread.setDaemon(true);
    thread.start();
    try {
      while (thread.isAlive() && !stopped.getAsBoolean()) {
        thread.join(ROUND_MS);
      }
      if (thread.isAlive()) {
        result.getJobClient().ifPresent(stop::end);
      } else {
        reading.get();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException e) {
      // As when the output's reader has gone: a cluster would run the job for ever.
      result.getJobClient().ifPresent(JobStop::cancel);
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    }
  }

  static Map<String, @Nullable Object> setting(String key, String value) {
    return fields(
        List.of("key", "value"),
        Row.of(
            key,
            GlobalConfiguration.isSensitive(key) ? GlobalConfiguration.HIDDEN_CONTENT : value));
  }

  private static Map<String, @Nullable Object> fields(List<String> names, Row row) {
    Map<String, @Nullable Object> fields = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) {
      fields.put(names.get(i), plain(row.getField(i)));
    }
    return fields;
  }

  private static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof Row row) {
      return fields(List.copyOf(requireNonNull(row.getFieldNames(true))), row);
    }
    if (value instanceof Object[] array) {
      return Stream.of(array).map(Results::plain).toList();
    }
    if (value instanceof Map<?, ?> map) {
      Map<String, @Nullable Object> entries = new LinkedHashMap<>();
      map.forEach((key, entry) -> entries.put(String.valueOf(key), plain(entry)));
      return entries;
    }
    if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    }
    return value == null || value instanceof Number || value instanceof Boolean
        ? value
        : value.toString();
  }
}
