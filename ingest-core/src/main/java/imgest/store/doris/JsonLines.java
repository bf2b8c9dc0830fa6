package imgest.store.doris;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import imgest.row.Column;
import imgest.row.Row;
import imgest.store.doris.TableDescription.TableColumn;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import okio.Buffer;
import okio.BufferedSink;
import org.jspecify.annotations.Nullable;

/** One JSON object a line, which every release reads into columns of any type. */
final class JsonLines implements LoadBody {
  private static final int BYTES_PER_VALUE = 13;
  private static final int BYTES_OF_METADATA = 400;
  private static final JsonFactory JSON =
      new com.fasterxml.jackson.core.JsonFactoryBuilder()
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .enable(
              com.fasterxml.jackson.core.json.JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
          .rootValueSeparator("\n")
          .build();

  private final Table table;
  private final boolean tombstones;

  private JsonLines(Table table, boolean tombstones) {
    this.table = table;
    this.tombstones = tombstones;
  }

  static JsonLines ofRows(Table table) {
    return new JsonLines(table, false);
  }

  /** Rows that delete their key. */
  static JsonLines ofTombstones(Table table) {
    return new JsonLines(table, true);
  }

  @Override
  public Map<String, String> headers() {
    Stream<String> columns =
        Stream.concat(
            table.ownColumns().stream().map(TableColumn::name),
            tombstones ? Stream.of(Table.DELETE_SIGN) : Stream.empty());
    return Map.of("format", "json", "read_json_by_line", "true", "columns", Sql.names(columns));
  }

  @Override
  public long size(Row row) {
    long size = (long) row.key().length() + BYTES_OF_METADATA + LoadBody.carriedBytes(row);
    for (float value : row.vector()) {
      size += value == 0 ? "0,".length() : BYTES_PER_VALUE;
    }
    return size;
  }

  @Override
  public RequestBody encode(List<Row> rows) {
    Buffer body = new Buffer();
    try (JsonGenerator json = JSON.createGenerator(body.outputStream())) {
      for (Row row : rows) {
        write(row, json);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new RequestBody() {
      @Override
      public @Nullable MediaType contentType() {
        return null;
      }

      @Override
      public long contentLength() {
        return body.size();
      }

      @Override
      public void writeTo(BufferedSink sink) throws IOException {
        sink.writeAll(body.copy());
      }
    };
  }

  private void write(Row row, JsonGenerator json) throws IOException {
    json.writeStartObject();
    json.writeStringField(table.key().name(), row.key());
    json.writeArrayFieldStart(table.vector().name());
    for (float value : row.vector()) {
      if (value == 0) {
        json.writeNumber(0);
      } else {
        json.writeNumber(value);
      }
    }
    json.writeEndArray();
    for (Map.Entry<Column, TableColumn> column : table.written().entrySet()) {
      json.writeObjectField(column.getValue().name(), row.columns().plain(column.getKey()));
    }
    if (tombstones) {
      json.writeNumberField(Table.DELETE_SIGN, 1);
    }
    json.writeEndObject();
  }
}
