package imgest.export;

import com.fasterxml.jackson.core.JsonGenerator;
import imgest.api.MetadataColumn;
import imgest.row.Column;
import imgest.row.Row;
import imgest.row.Schema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** One JSON object a line, with every column present even when it is null. */
final class JsonLinesRowWriter implements RowWriter {
  private final JsonGenerator json;
  private final Schema columns;
  private final boolean keyed;

  JsonLinesRowWriter(Path file, Schema columns) throws IOException {
    this(file, columns, true);
  }

  /** Unless it is keyed, it writes the columns alone, without the key and the vector. */
  JsonLinesRowWriter(Path file, Schema columns, boolean keyed) throws IOException {
    this.keyed = keyed;
    this.json = Json.FACTORY.createGenerator(Files.newOutputStream(file));
    this.columns = columns;
  }

  @Override
  public void write(Row row) throws IOException {
    json.writeStartObject();
    if (keyed) {
      json.writeStringField(MetadataColumn.KEY, row.key());
      json.writeFieldName(MetadataColumn.VECTOR);
      Json.writeVector(json, row.vector());
    }
    for (Column column : columns.columns()) {
      json.writeObjectField(column.name(), row.columns().plain(column));
    }
    json.writeEndObject();
    json.writeRaw('\n');
  }

  @Override
  public void close() throws IOException {
    json.close();
  }
}
