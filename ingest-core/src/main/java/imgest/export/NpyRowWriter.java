package imgest.export;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonGenerator;
import imgest.row.Row;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** A float32 matrix in NumPy's format 1.0, and a JSON array of the paths in the same order. */
final class NpyRowWriter implements RowWriter {
  /** Room for any shape, so that the row count can be filled in last. NumPy aligns to 64. */
  private static final int HEADER_BYTES = 128;

  private final RandomAccessFile matrix;
  private final JsonGenerator paths;
  private final ByteBuffer rowBytes;
  private final int dimension;
  private long rows;

  NpyRowWriter(Path matrixFile, Path pathsFile, int dimension) throws IOException {
    this.dimension = dimension;
    this.rowBytes = ByteBuffer.allocate(dimension * Float.BYTES).order(LITTLE_ENDIAN);
    this.matrix = new RandomAccessFile(matrixFile.toFile(), "rw");
    try {
      matrix.seek(HEADER_BYTES);
      this.paths = Json.FACTORY.createGenerator(Files.newOutputStream(pathsFile));
      paths.writeStartArray();
    } catch (IOException e) {
      matrix.close();
      throw e;
    }
  }

  @Override
  public void write(Row row) throws IOException {
    rowBytes.asFloatBuffer().put(row.vector());
    matrix.write(rowBytes.array());
    paths.writeString(row.key());
    rows++;
  }

  @Override
  public void finish() throws IOException {
    paths.writeEndArray();
    ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES).order(LITTLE_ENDIAN);
    header.put("\u0093NUMPY\1\0".getBytes(ISO_8859_1));
    header.putShort((short) (header.remaining() - Short.BYTES));
    String layout =
        "{'descr': '<f4', 'fortran_order': False, 'shape': (" + rows + ", " + dimension + ")}";
    String padding = " ".repeat(header.remaining() - layout.length() - 1);
    header.put((layout + padding + "\n").getBytes(ISO_8859_1));
    matrix.seek(0);
    matrix.write(header.array());
  }

  @Override
  public void close() throws IOException {
    try (matrix) {
      paths.close();
    }
  }
}
