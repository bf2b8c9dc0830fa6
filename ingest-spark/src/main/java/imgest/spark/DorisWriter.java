package imgest.spark;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.LogicalWriteInfoImpl;
import org.apache.spark.sql.execution.datasources.DataSource;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Gives the connector one batch at a time, and does its retries. Its own keep a row that Spark has
 * since overwritten, and so would send the wrong rows; they leave out a task's last batch; and each
 * has a new label, which doubles a load whose reply was lost.
 */
record DorisWriter(
    Class<? extends TableProvider> provider,
    StructType schema,
    Map<String, String> options,
    String label)
    implements Serializable {
  private static final String RETRIES = "doris.sink.max-retries";
  private static final long MAX_BATCH_BYTES = 256 << 20;
  private static final Pattern LANDED_BEFORE =
      Pattern.compile("(?s).*already been used.*status \\[(VISIBLE|COMMITTED)].*");

  static long write(Dataset<Row> rows, Map<String, String> options) {
    Class<?> source =
        DataSource.lookupDataSource("doris", rows.sparkSession().sessionState().conf());
    if (!TableProvider.class.isAssignableFrom(source)) {
      // Releases before 25 have no writer to call.
      rows.write().format("doris").options(options).mode(SaveMode.Append).save();
      return rows.count();
    }
    DorisWriter writer =
        new DorisWriter(
            source.asSubclass(TableProvider.class),
            rows.schema(),
            new HashMap<>(options),
            "imgest-sync-" + UUID.randomUUID());
    return rows.queryExecution()
        .toRdd()
        .toJavaRDD()
        .mapPartitions(part -> List.of(writer.writeAll(part)).iterator())
        .fold(0L, Long::sum);
  }

  private long writeAll(Iterator<InternalRow> rows) throws Exception {
    int batchRows = Integer.parseInt(requireNonNull(options.get("doris.sink.batch.size")));
    long written = 0;
    while (rows.hasNext()) {
      List<InternalRow> batch = new ArrayList<>();
      for (long bytes = 0;
          rows.hasNext() && batch.size() < batchRows && bytes < MAX_BATCH_BYTES; ) {
        InternalRow row = rows.next().copy();
        bytes += row instanceof UnsafeRow packed ? packed.getSizeInBytes() : 0;
        batch.add(row);
      }
      // A task that is run again reads the same rows, and so comes to the same labels.
      send(batch, label + "-" + TaskContext.getPartitionId() + "-" + written);
      written += batch.size();
    }
    return written;
  }

  private void send(List<InternalRow> batch, String batchLabel) throws Exception {
    int retries = Integer.parseInt(requireNonNull(options.get(RETRIES)));
    for (int attempt = 0; ; attempt++) {
      try {
        load(batch, batchLabel);
        return;
      } catch (Exception e) {
        // The connector reports a failure by interrupting this thread too.
        Thread.interrupted();
        if (Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
            .anyMatch(
                cause -> LANDED_BEFORE.matcher(String.valueOf(cause.getMessage())).matches())) {
          return;
        }
        if (attempt >= retries || TaskContext.get().isInterrupted()) {
          throw e;
        }
        // The reason may hold the password, which only the driver takes out.
        System.err.println(
            "Warning: Retry %s of %s of the load %s".formatted(attempt + 1, retries, batchLabel));
        Thread.sleep(
            Long.parseLong(requireNonNull(options.get("doris.sink.retry.interval.ms"))) << attempt);
      }
    }
  }

  private void load(List<InternalRow> batch, String batchLabel) throws Exception {
    Map<String, String> once = new HashMap<>(options);
    once.putAll(Map.of(RETRIES, "0", "doris.sink.properties.label", batchLabel));
    CaseInsensitiveStringMap settings = new CaseInsensitiveStringMap(once);
    SupportsWrite table =
        (SupportsWrite)
            provider.getConstructor().newInstance().getTable(schema, new Transform[0], settings);
    TaskContext task = TaskContext.get();
    try (DataWriter<InternalRow> writer =
        table
            .newWriteBuilder(
                new LogicalWriteInfoImpl(
                    batchLabel, schema, settings, Optional.empty(), Optional.empty()))
            .build()
            .toBatch()
            .createBatchWriterFactory(() -> 1)
            .createWriter(task.partitionId(), task.taskAttemptId())) {
      for (InternalRow row : batch) {
        writer.write(row);
      }
      writer.commit();
      if (Thread.interrupted()) {
        throw refusal(writer, batchLabel);
      }
    }
  }

  /**
   * When Doris refuses a load, connector 25.1 mostly commits all the same. It only interrupts the
   * thread, and keeps the reason to itself.
   */
  private static Exception refusal(DataWriter<InternalRow> writer, String batchLabel) {
    try {
      Object loader = FieldUtils.readField(writer, "writer", true);
      return requireNonNull((Exception) FieldUtils.readField(loader, "unexpectedException", true));
    } catch (IllegalAccessException | RuntimeException anotherRelease) {
      return new IOException("Doris refused the load " + batchLabel);
    }
  }
}
