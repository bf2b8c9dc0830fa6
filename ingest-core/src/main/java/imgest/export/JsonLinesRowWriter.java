package imgest.export;

import com.fasterxml.jackson.core.JsonGenerator;
import imgest.api.MetadataColumn;
import imgest.row.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** One JSON object a line, with every column present even when it is null. */
final class JsonLinesRowWriter implements RowWriter {
  private final JsonGenerator json;
  private final List<MetadataColumn> columns;

  JsonLinesRowWriter(Path file, List<MetadataColumn> columns) throws IOException {
    this.json = Json.FACTORY.createGenerator(Files.newOutputStream(file));
    this.columns = columns;
  }

  @Override
  public void write(Row row) throws IOException {
    json.writeStartObject();
    json.writeStringField(MetadataColumn.KEY, row.path());
    json.writeFieldName(MetadataColumn.VECTOR);
    Json.writeVector(json, row.vector());
    for (MetadataColumn column : columns) {
      json.writeFieldName(column.columnName());
      Object value = row.metadata().get(column);
      if (value == null) {
        json.writeNull();
      } else if (value instanceof Number number) {
        json.writeNumber(number.longValue());
      } else {
        json.writeString(column.format(value));
      }
    }
    json.writeEndObject();
    json.writeRaw('\n');
  }

  @Override
  public void close() throws IOException {
    json.close();
  }
}
