package imgest.export;

import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.row.Row;
import imgest.row.Schema;
import java.io.IOException;
import java.nio.file.Files;
import org.slf4j.LoggerFactory;

/**
 * An export being written. Nothing is visible until {@link #commit}. A method that throws {@link
 * ImgestException} has discarded the export. Threads may share an instance.
 */
public final class Export implements AutoCloseable {
  private final ExportDestination destination;
  private final Staging staging;
  private final RowWriter writer;
  private final int dimension;
  private long rows;
  private boolean closed;

  private Export(ExportDestination destination, Staging staging, RowWriter writer, int dimension) {
    this.destination = destination;
    this.staging = staging;
    this.writer = writer;
    this.dimension = dimension;
  }

  static Export start(ExportDestination destination, int dimension, Schema columns)
      throws IOException {
    if (dimension < 0) {
      throw new IllegalArgumentException("The dimension is negative: " + dimension);
    }
    Staging staging = destination.stage();
    try {
      return new Export(
          destination, staging, destination.writer(staging, columns, dimension), dimension);
    } catch (IOException | RuntimeException e) {
      staging.close();
      throw e;
    }
  }

  public synchronized void write(Row row) {
    orDiscard(
        () -> {
          if (row.vector().length != dimension) {
            throw Failures.cannot(
                destination.location(),
                "the vector of %s has %d values instead of %d"
                    .formatted(row.key(), row.vector().length, dimension),
                "Embed that image again");
          }
          writer.write(row);
          rows++;
        });
  }

  /** Sets the report that will appear with the rows. */
  public synchronized void attachReport(String json) {
    orDiscard(() -> Files.writeString(staging.file(destination.reportName()), json));
  }

  /** Makes the export visible, and returns its file or folder. */
  public synchronized Location commit() {
    orDiscard(
        () -> {
          writer.finish();
          writer.close();
          staging.sync();
          destination.publish(staging);
        });
    close();
    return destination.location();
  }

  /** Returns how many rows have been written. */
  public synchronized long rows() {
    return rows;
  }

  /** Discards the export, unless it was committed. */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    try (staging) {
      writer.close();
    } catch (IOException e) {
      // Throwing would hide the failure that led here, or turn a commit into a failure.
      LoggerFactory.getLogger(Export.class).debug("Cleaning up after an export failed", e);
    }
  }

  private void orDiscard(Step step) {
    if (closed) {
      throw new IllegalStateException("The export is already committed or discarded");
    }
    try {
      step.run();
    } catch (IOException e) {
      close();
      throw Failures.writing(destination.location(), e);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  private interface Step {
    void run() throws IOException;
  }
}
