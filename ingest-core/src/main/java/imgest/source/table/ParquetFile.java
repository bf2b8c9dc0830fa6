package imgest.source.table;

import static java.util.Objects.requireNonNull;

import imgest.api.Cursor;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.row.Column;
import imgest.source.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * A Parquet file that DuckDB can read. One in a bucket becomes a sparse temporary file, into which
 * only its footer and the column chunks that are asked for are downloaded.
 */
final class ParquetFile implements AutoCloseable {
  /** The footer's length, and the magic number. */
  private static final int TAIL_BYTES = 8;

  private static final Map<String, Column.Type> TYPES =
      Map.of(
          "U?(TINY|SMALL)INT|U?INTEGER|BIGINT", Column.Type.LONG,
          "UBIGINT|DECIMAL\\((\\d|[12]\\d),\\d\\)|DECIMAL\\(3\\d,9\\)", Column.Type.DECIMAL,
          "FLOAT|DOUBLE|DECIMAL\\(\\d+,\\d\\d\\)", Column.Type.DOUBLE,
          "BOOLEAN", Column.Type.BOOLEAN,
          "DATE", Column.Type.DATE,
          "TIMESTAMP[A-Z_ ]*", Column.Type.DATETIME);

  private final TableFile file;
  private final Storage storage;
  private final Path local;

  ParquetFile(TableFile file, Storage storage) {
    this.file = file;
    this.storage = storage;
    try {
      this.local =
          file.location() instanceof Location.Local own
              ? own.path()
              : Files.createTempFile("imgest-table-", ".parquet");
    } catch (IOException e) {
      throw noRoom(e);
    }
  }

  private boolean isCopy() {
    return !(file.location() instanceof Location.Local);
  }

  /** Returns each column's type as DuckDB names it. Call it before anything else. */
  Map<String, String> columns() {
    if (isCopy() && file.size() > TAIL_BYTES) {
      ByteBuffer tail = ByteBuffer.wrap(download(file.size() - TAIL_BYTES, file.size()));
      long footer = Integer.toUnsignedLong(tail.order(ByteOrder.LITTLE_ENDIAN).getInt());
      download(0, Integer.BYTES);
      download(Math.max(0, file.size() - TAIL_BYTES - footer), file.size());
    }
    Map<String, String> types = new LinkedHashMap<>();
    query("SELECT column_name, column_type FROM (DESCRIBE " + DuckDbEntries.PARQUET + ")")
        .forEach(
            row -> types.put((String) row.get("column_name"), (String) row.get("column_type")));
    return types;
  }

  /** Returns the type that holds a column's values, or null if they are lists, structs or bytes. */
  static Column.@Nullable Type typeOf(String duckDbType) {
    if (duckDbType.matches("(?s)BLOB|GEOMETRY.*|VARIANT|(STRUCT|MAP|UNION)\\(.*|.*]")) {
      return null;
    }
    return TYPES.entrySet().stream()
        .filter(type -> duckDbType.matches(type.getKey()))
        .map(Map.Entry::getValue)
        .findFirst()
        .orElse(duckDbType.startsWith("DECIMAL") ? Column.Type.DECIMAL : Column.Type.STRING);
  }

  List<RowRange> rowGroups() {
    List<RowRange> groups = new ArrayList<>();
    long first = 0;
    for (Map<String, Object> group :
        query(
            "SELECT DISTINCT row_group_id, row_group_num_rows FROM parquet_metadata(?) ORDER BY"
                + " 1")) {
      long end = first + number(group, "row_group_num_rows");
      groups.add(new RowRange(first, end));
      first = end;
    }
    return groups;
  }

  /**
   * Reads some rows, which must be whole row groups.
   *
   * @param leaves the columns and structs' fields to read, each under the name that it is given by
   */
  Cursor<FileEntry> read(Map<String, List<String>> leaves, RowRange rows) {
    if (isCopy()) {
      downloadChunks(
          leaves.values().stream().map(path -> String.join(", ", path)).collect(Collectors.toSet()),
          rows);
    }
    StringJoiner selected = new StringJoiner(", ").setEmptyValue("NULL");
    leaves.forEach(
        (name, path) ->
            selected.add(
                "t."
                    + path.stream().map(ParquetFile::quoted).collect(Collectors.joining("."))
                    + " AS "
                    + quoted(name)));
    String range =
        rows.equals(RowRange.ALL)
            ? ""
            : " WHERE file_row_number >= %s AND file_row_number < %s"
                .formatted(rows.first(), rows.end());
    String sql =
        "SELECT %s FROM read_parquet(?, hive_partitioning = false) t%s".formatted(selected, range);
    return new DuckDbEntries(local, file.place(), sql, rows.first());
  }

  private static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  private void downloadChunks(Set<String> leaves, RowRange rows) {
    List<RowRange> groups = rowGroups();
    for (Map<String, Object> chunk :
        query(
            "SELECT row_group_id, path_in_schema, total_compressed_size, least(data_page_offset,"
                + " nullif(dictionary_page_offset, 0)) AS start FROM parquet_metadata(?)")) {
      long first = groups.get((int) number(chunk, "row_group_id")).first();
      if (first >= rows.first()
          && first < rows.end()
          && leaves.contains(String.valueOf(chunk.get("path_in_schema")))) {
        download(
            number(chunk, "start"),
            number(chunk, "start") + number(chunk, "total_compressed_size"));
      }
    }
  }

  private static long number(Map<String, Object> row, String column) {
    return (Long) requireNonNull(row.get(column));
  }

  private List<Map<String, Object>> query(String sql) {
    List<Map<String, Object>> rows = new ArrayList<>();
    try (Cursor<FileEntry> entries = new DuckDbEntries(local, file.place(), sql, 0)) {
      entries.forEach(entry -> rows.add(entry.values()));
    }
    return rows;
  }

  /** Copies some bytes to the same place in the temporary file, and returns the first few. */
  private byte[] download(long start, long end) {
    try (RandomAccessFile copy = new RandomAccessFile(local.toFile(), "rw");
        InputStream in = storage.stream(file.location(), start, end)) {
      copy.setLength(file.size());
      in.transferTo(Channels.newOutputStream(copy.getChannel().position(start)));
      byte[] first = new byte[TAIL_BYTES];
      copy.seek(start);
      copy.read(first);
      return first;
    } catch (IOException e) {
      throw noRoom(e);
    }
  }

  private ImgestException noRoom(IOException error) {
    return new ImgestException(
        ErrorCode.STATE_UNAVAILABLE,
        "Cannot keep a copy of %s: %s. Name a folder with room in JAVA_OPTS=-Djava.io.tmpdir=DIR."
            .formatted(file.place(), ImgestException.reason(error)),
        error);
  }

  @Override
  public void close() {
    if (isCopy()) {
      FileUtils.deleteQuietly(local.toFile());
    }
  }
}
