package imgest.store;

import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Vectors;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Takes rows, item by item, from one thread. A store is a sink, and so is anything else that a run
 * can write to.
 */
public interface RowSink {
  /** Returns how wide a vector must be. */
  int width();

  /** Returns the columns that it keeps. A row's other values are dropped. */
  Schema schema();

  /** Returns why this row cannot be taken, or nothing if it can. */
  default Optional<String> refusal(Row row) {
    return Vectors.defect(row.vector(), width());
  }

  /** Returns why the first of an item's rows that has a {@link #refusal} cannot be taken. */
  default Optional<String> firstRefusal(List<Row> rows) {
    return rows.stream().flatMap(row -> refusal(row).stream()).findFirst();
  }

  /**
   * Buffers an item's rows, to take the place of all that it had. With no rows, it removes the
   * item. The new rows become durable together, and before any old one that they do not overwrite
   * is deleted, or after all are. So a crash never leaves a part of one version on its own.
   *
   * @throws IllegalArgumentException if a row has a {@link #refusal}; none was taken
   */
  void replace(String item, List<Row> rows);

  /** Returns once everything buffered is durable. */
  void flush();

  /** Returns how long a writer should let rows wait for a flush. */
  Duration flushInterval();
}
