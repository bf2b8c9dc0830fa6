package imgest.export;

import imgest.row.Row;
import java.io.Closeable;
import java.io.IOException;

/** Writes one format. Its files are valid after {@link #finish} and then {@link #close}. */
interface RowWriter extends Closeable {
  void write(Row row) throws IOException;

  /** Writes what can only be known at the end. An abandoned export skips this. */
  default void finish() throws IOException {}
}
