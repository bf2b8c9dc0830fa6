package imgest.embed;

import static java.util.Objects.requireNonNull;

import imgest.api.Metadata;
import imgest.row.Row;
import imgest.state.StateFolder;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Rows that a run has replaced, by hash. Their vectors are on disk, as there may be millions. */
final class DisplacedRows implements AutoCloseable {
  private final Path path;
  private final Map<String, Entry> entries = new HashMap<>();
  private @Nullable RandomAccessFile file;

  private record Entry(String path, Metadata metadata, long offset, int values) {}

  DisplacedRows(Path path) {
    this.path = path;
  }

  synchronized void put(String hash, Row row) {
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
      entries.put(hash, new Entry(row.path(), row.metadata(), offset, values));
    } catch (IOException e) {
      throw StateFolder.unusable(path, e);
    }
  }

  /** The vector comes without its padding. */
  synchronized @Nullable Row get(String hash) {
    Entry entry = entries.get(hash);
    if (entry == null) {
      return null;
    }
    byte[] bytes = new byte[Float.BYTES * entry.values()];
    try {
      requireNonNull(file).seek(entry.offset());
      file.readFully(bytes);
    } catch (IOException e) {
      throw StateFolder.unusable(path, e);
    }
    float[] vector = new float[entry.values()];
    ByteBuffer.wrap(bytes).asFloatBuffer().get(vector);
    return new Row(entry.path(), vector, entry.metadata());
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
