package imgest.transfer;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import imgest.api.ImgestException;
import imgest.api.MetadataColumn;
import imgest.io.Jackson;
import imgest.row.Lookahead;
import imgest.source.table.FileEntry;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Reads a matrix in NumPy's format 1.0, with the keys in {@code NAME.paths.json} beside it. */
final class NpyEntries extends Lookahead<FileEntry> {
  private static final String MAGIC = "\u0093NUMPY\1\0";
  private static final Pattern LAYOUT =
      Pattern.compile(
          "'descr': '<f([48])', 'fortran_order': False, 'shape': \\((\\d{1,18}), (\\d{1,6})\\)");

  private final Path file;
  private final Path keyFile;
  private final InputStream matrix;
  private final JsonParser keys;
  private final int valueBytes;
  private final long rows;
  private final int width;
  private long number;

  NpyEntries(Path file) {
    this.file = file;
    this.keyFile = Path.of(file.toString().replaceFirst("(?i)npy$", "paths.json"));
    if (!Files.isRegularFile(keyFile)) {
      throw ImgestException.invalid(
          "Cannot import %s without its keys. Put them in %s, as a JSON array.", file, keyFile);
    }
    InputStream opened = null;
    try {
      opened = new BufferedInputStream(Files.newInputStream(file));
      matrix = opened;
      Matcher layout =
          LAYOUT.matcher(text(MAGIC.length()).equals(MAGIC) ? text(bytes(2).getChar()) : "");
      if (!layout.find()) {
        throw new IOException("it is not a matrix of float32 or float64 in C order");
      }
      valueBytes = Integer.parseInt(layout.group(1));
      rows = Long.parseLong(layout.group(2));
      width = Integer.parseInt(layout.group(3));
      keys = Jackson.JSON.createParser(keyFile.toFile());
    } catch (IOException e) {
      IOUtils.closeQuietly(opened);
      throw FileEntry.unreadable(file, ImgestException.reason(e));
    }
  }

  private String text(int length) throws IOException {
    return new String(matrix.readNBytes(length), ISO_8859_1);
  }

  private ByteBuffer bytes(int length) throws IOException {
    byte[] read = matrix.readNBytes(length);
    if (read.length < length) {
      throw new IOException("it ends after %s rows".formatted(number));
    }
    return ByteBuffer.wrap(read).order(LITTLE_ENDIAN);
  }

  @Override
  protected @Nullable FileEntry fetch() {
    try {
      boolean inArray = number > 0 || keys.nextToken() == JsonToken.START_ARRAY;
      JsonToken key = inArray ? keys.nextToken() : null;
      if (number == rows && key == JsonToken.END_ARRAY) {
        return null;
      }
      if (number == rows || (key != JsonToken.VALUE_STRING && key != JsonToken.VALUE_NUMBER_INT)) {
        throw FileEntry.unreadable(
            keyFile, "it is not an array of %s keys, one for each row".formatted(rows));
      }
      ByteBuffer values = bytes(width * valueBytes);
      float[] vector = new float[width];
      for (int i = 0; i < width; i++) {
        vector[i] = valueBytes == Float.BYTES ? values.getFloat() : (float) values.getDouble();
      }
      return new FileEntry(
          file.toString(),
          ++number,
          Map.of(MetadataColumn.KEY, keys.getText(), MetadataColumn.VECTOR, vector));
    } catch (JsonProcessingException e) {
      throw FileEntry.unreadable(keyFile, e.getOriginalMessage());
    } catch (IOException e) {
      throw FileEntry.unreadable(file, ImgestException.reason(e));
    }
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(matrix, keys);
  }
}
