package imgest.source.table;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import imgest.io.Jackson;
import imgest.row.Lookahead;
import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON Lines. DuckDB would guess a type for each text, and so rewrite one that looks like a
 * date.
 */
public final class JsonEntries extends Lookahead<FileEntry> {
  private final String file;
  private final JsonParser json;

  /** Closing it closes the reader. */
  public JsonEntries(String file, IOSupplier<Reader> text) {
    this.file = file;
    try {
      json =
          Jackson.JSON
              .reader()
              // Python writes NaN bare, and the check of the row names it better than the parser.
              .with(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
              .with(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
              .createParser(text.get());
    } catch (IOException e) {
      throw FileEntry.unreadable(file, e);
    }
  }

  @Override
  protected @Nullable FileEntry fetch() {
    try {
      if (json.nextToken() == null) {
        return null;
      }
      if (!json.isExpectedStartObjectToken()) {
        throw new JsonParseException(json, "it is not an object");
      }
      long line = json.currentTokenLocation().getLineNr();
      return new FileEntry(file, line, fields());
    } catch (JsonProcessingException e) {
      throw FileEntry.unreadable(
          file,
          "line %s: %s".formatted(json.currentLocation().getLineNr(), e.getOriginalMessage()));
    } catch (IOException e) {
      throw FileEntry.unreadable(file, e);
    }
  }

  private Map<String, Object> fields() throws IOException {
    Map<String, Object> values = new LinkedHashMap<>();
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      if (json.nextToken() != JsonToken.VALUE_NULL) {
        values.put(name, value());
      }
    }
    return values;
  }

  private Object value() throws IOException {
    return switch (json.currentToken()) {
      case VALUE_STRING -> json.getText();
      case VALUE_TRUE, VALUE_FALSE -> json.getBooleanValue();
      case VALUE_NUMBER_FLOAT -> json.getDoubleValue();
      case VALUE_NUMBER_INT ->
          json.getNumberType() == JsonParser.NumberType.BIG_INTEGER
              ? json.getText()
              : json.getLongValue();
      case START_ARRAY -> numbers();
      default -> fields();
    };
  }

  private Object numbers() throws IOException {
    float[] vector = new float[1024];
    int length = 0;
    boolean numeric = true;
    for (JsonToken token = json.nextToken();
        token != JsonToken.END_ARRAY;
        token = json.nextToken()) {
      vector = length < vector.length ? vector : Arrays.copyOf(vector, 2 * length);
      vector[length++] = token.isNumeric() ? json.getFloatValue() : Float.NaN;
      numeric &= token.isNumeric() || token == JsonToken.VALUE_NULL;
      json.skipChildren();
    }
    return numeric ? Arrays.copyOf(vector, length) : FileEntry.UNREADABLE;
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(json);
  }
}
