package imgest.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import imgest.api.MetadataColumn;
import imgest.row.Column;
import imgest.row.Row;
import imgest.row.Schema;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;

/** RFC 4180 with a header line. The vector is a JSON array, and a null is an empty cell. */
final class CsvRowWriter implements RowWriter {
  /**
   * Text that has the apostrophe already gets a second, so that an import can tell the two apart.
   */
  private static final Pattern FORMULA = Pattern.compile("'*[=+\\-@\t\r]");

  private final Writer out;
  private final CSVPrinter csv;
  private final Schema columns;
  private final boolean keyed;

  CsvRowWriter(Path file, Schema columns) throws IOException {
    this(file, columns, true);
  }

  /** Unless it is keyed, it writes the columns alone, without the key and the vector. */
  CsvRowWriter(Path file, Schema columns, boolean keyed) throws IOException {
    this.keyed = keyed;
    // Files.newBufferedWriter would fail the whole export on one name that is not valid Unicode.
    this.out = new BufferedWriter(new OutputStreamWriter(Files.newOutputStream(file), UTF_8));
    this.csv = new CSVPrinter(out, CSVFormat.RFC4180);
    this.columns = columns;
    if (keyed) {
      csv.print(MetadataColumn.KEY);
      csv.print(MetadataColumn.VECTOR);
    }
    csv.printRecord(columns.columns().stream().map(column -> neutralised(column.name())).toList());
  }

  @Override
  public void write(Row row) throws IOException {
    if (keyed) {
      csv.print(neutralised(row.key()));
      csv.print(jsonArray(row.vector()));
    }
    for (Column column : columns.columns()) {
      Object value = row.columns().plain(column);
      csv.print(value instanceof String text ? neutralised(text) : value);
    }
    csv.println();
  }

  @Override
  public void close() throws IOException {
    out.close();
  }

  /** Whoever names a file must not get to run a formula in the reader's spreadsheet. */
  private static String neutralised(String text) {
    return FORMULA.matcher(text).lookingAt() ? "'" + text : text;
  }

  private static String jsonArray(float[] vector) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = Json.FACTORY.createGenerator(text)) {
      Json.writeVector(json, vector);
    }
    return text.toString();
  }
}
