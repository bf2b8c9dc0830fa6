package imgest.embed;

import static java.util.Objects.requireNonNull;

import imgest.row.Row;
import imgest.row.Values;
import imgest.state.StateFolder;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Rows that a run has replaced, by their content. Their vectors are on disk, as there may be
 * millions.
 */
final class DisplacedRows implements AutoCloseable {
  private final Path path;
  private final Map<String, List<Entry>> entries = new HashMap<>();
  private @Nullable RandomAccessFile file;

  private record Entry(String key, Values columns, long offset, int values) {}

  DisplacedRows(Path path) {
    this.path = path;
  }

  synchronized void put(String identity, List<Row> rows) {
    entries.put(identity, rows.stream().map(this::write).toList());
  }

  private Entry write(Row row) {
    int values = row.vector().length;
    while (row.vector()[values - 1] == 0) {
      values--;
    }
    ByteBuffer bytes = ByteBuffer.allocate(Float.BYTES * values);
    bytes.asFloatBuffer().put(row.vector(), 0, values);
    try {
      if (file == null) {
        file = new RandomAccessFile(path.toFile(), "rw");
        file.setLength(0);
      }
      long offset = file.length();
      file.seek(offset);
      file.write(bytes.array());
      return new Entry(row.key(), row.columns(), offset, values);
    } catch (IOException e) {
      throw StateFolder.unusable(path, e);
    }
  }

  /** The vectors come without their padding. */
  synchronized @Nullable List<Row> get(String identity) {
    List<Entry> found = entries.get(identity);
    return found == null ? null : found.stream().map(this::read).toList();
  }

  private Row read(Entry entry) {
    byte[] bytes = new byte[Float.BYTES * entry.values()];
    try {
      requireNonNull(file).seek(entry.offset());
      file.readFully(bytes);
    } catch (IOException e) {
      throw StateFolder.unusable(path, e);
    }
    float[] vector = new float[entry.values()];
    ByteBuffer.wrap(bytes).asFloatBuffer().get(vector);
    return new Row(entry.key(), vector, entry.columns());
  }

  @Override
  public synchronized void close() {
    try {
      if (file != null) {
        file.close();
        Files.delete(path);
      }
    } catch (IOException e) {
      throw StateFolder.unusable(path, e);
    }
  }
}
