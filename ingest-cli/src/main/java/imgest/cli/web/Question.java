package imgest.cli.web;

import static imgest.io.Jackson.JSON;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.node.ObjectNode;
import imgest.api.Location;
import imgest.api.SearchOptions;
import imgest.cli.common.Period;
import imgest.source.Locations;
import io.javalin.http.Context;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.eclipse.jetty.http.MultiPart;
import org.eclipse.jetty.http.MultiPartConfig;
import org.eclipse.jetty.http.MultiPartFormData;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.util.Attributes;

/** What a request asks: fields from its query string and its JSON body, or an uploaded picture. */
final class Question {
  private static final int MAX_JSON_BYTES = 1 << 20;
  private static final int MAX_TEXT = 10_000;
  private static final ObjectReader BODY_READER =
      JSON.reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  private static final MultiPartConfig IN_MEMORY =
      new MultiPartConfig.Builder()
          .maxSize(Admission.MAX_BODY_BYTES)
          .maxPartSize(Admission.MAX_BODY_BYTES)
          .maxMemoryPartSize(Admission.MAX_BODY_BYTES)
          .build();

  private final ObjectNode fields = JSON.createObjectNode();
  private byte[] upload = new byte[0];

  /** Refuses a field of any other name, which would otherwise be a typo without a sign. */
  Question(Context request, String... names) {
    request
        .queryParamMap()
        .forEach((name, values) -> values.forEach(value -> fields.put(name, value)));
    if (request.isMultipartFormData()) {
      readForm(request);
    } else {
      readBody(request);
    }
    if (!List.of(names).containsAll(fields.propertyStream().map(Map.Entry::getKey).toList())) {
      throw Refusal.invalid(
          "The request has a field that this route does not take. It takes: "
              + String.join(", ", names)
              + ".");
    }
  }

  private void readForm(Context request) {
    int files = 0;
    try (MultiPartFormData.Parts parts =
        MultiPartFormData.getParts(
            Content.Source.from(ByteBuffer.wrap(Admission.body(request))),
            new Attributes.Mapped(),
            request.contentType(),
            IN_MEMORY)) {
      for (MultiPart.Part part : parts) {
        if (part.getFileName() == null) {
          fields.put(String.valueOf(part.getName()), part.getContentAsString(UTF_8));
        } else {
          files++;
          upload = Content.Source.asInputStream(part.getContentSource()).readAllBytes();
        }
      }
    } catch (IOException | RuntimeException e) {
      throw Refusal.invalid("Cannot read the form. Send one picture of up to 32 MiB.");
    }
    if (files != 1) {
      throw Refusal.invalid("The form has %s files. Send one picture.".formatted(files));
    }
  }

  private void readBody(Context request) {
    byte[] body = Admission.body(request);
    try {
      // curl calls every body a form unless told otherwise, and no picture starts like these.
      String start = new String(body, 0, Math.min(body.length, 64), UTF_8).stripLeading();
      if (start.startsWith("{")
          || (body.length > 0 && String.valueOf(request.contentType()).contains("json"))) {
        readJson(body);
      } else if (start.matches("(?s)[a-z_]+=.*")) {
        throw Refusal.invalid(
            "The body is a form. Send JSON, or put the fields in the query string.");
      } else {
        upload = body;
      }
    } catch (JsonProcessingException e) {
      throw Refusal.invalid("The body is not valid JSON. Send one object, in UTF-8.");
    } catch (IOException e) {
      throw Refusal.invalid("The body is not UTF-8. Send it in that encoding.");
    }
  }

  private void readJson(byte[] body) throws IOException {
    if (body.length > MAX_JSON_BYTES) {
      throw new Refusal(413, "too_large", "The JSON is over the limit of 1 MiB. Send one query.");
    }
    if (!(BODY_READER.readTree(body) instanceof ObjectNode object)) {
      throw Refusal.invalid(
          "The body is not a JSON object. Send one such as {\"text\": \"a cat\"}.");
    }
    fields.setAll(object);
  }

  Optional<byte[]> upload() {
    return Optional.of(upload).filter(bytes -> bytes.length > 0);
  }

  boolean has(String name) {
    return fields.hasNonNull(name) && !"".equals(fields.get(name).textValue());
  }

  Optional<String> text(String name) {
    if (!has(name)) {
      return Optional.empty();
    }
    JsonNode value = fields.get(name);
    if (!value.isValueNode() || value.asText().length() > MAX_TEXT) {
      throw Refusal.invalid(
          "Cannot use that %s. Give one value of up to %s characters.".formatted(name, MAX_TEXT));
    }
    return Optional.of(value.asText());
  }

  String required(String name) {
    return text(name)
        .orElseThrow(() -> Refusal.invalid("The request has no " + name + ". Add it."));
  }

  int number(String name, int fallback, int least, int most) {
    String text = text(name).orElse(String.valueOf(fallback));
    if (!text.matches("\\d{1,9}")
        || Integer.parseInt(text) < least
        || Integer.parseInt(text) > most) {
      throw Refusal.invalid(
          "Cannot use that %s. Give a whole number from %s to %s.".formatted(name, least, most));
    }
    return Integer.parseInt(text);
  }

  boolean flag(String name) {
    String text = text(name).orElse("false");
    if (!text.matches("(?i)true|false|0|1")) {
      throw Refusal.invalid("Cannot use that " + name + ". Give true or false.");
    }
    return text.matches("(?i)true|1");
  }

  Optional<Double> cosine(String name) {
    return parsed(
        name,
        "a cosine from -1 to 1",
        text -> SearchOptions.requireCosine(Double.parseDouble(text)));
  }

  Optional<Period> period(String name) {
    return parsed(name, "a date that starts with the year, such as 2024-05-17", Period::parse);
  }

  /** Returns the options that the fields folder, since, until and where give. */
  SearchOptions narrowing() {
    return new SearchOptions()
        .where(text("where").orElse(null))
        .folder(path("folder").orElse(null))
        .capturedFrom(period("since").map(Period::start).orElse(null))
        .capturedBefore(period("until").map(Period::end).orElse(null));
  }

  Optional<Location> path(String name) {
    return parsed(name, "a path", Locations::typed);
  }

  <T> Optional<T> parsed(String name, String expected, Function<String, T> parser) {
    Optional<String> text = text(name);
    try {
      return text.map(parser);
    } catch (RuntimeException e) {
      throw Refusal.invalid("Cannot use that %s. Give %s.".formatted(name, expected));
    }
  }

  /** Returns a JSON array of texts. */
  List<String> texts(String name, int most) {
    JsonNode values = fields.path(name);
    if (!values.isArray()
        || values.size() > most
        || !values
            .valueStream()
            .allMatch(
                value ->
                    value.isTextual()
                        && !value.asText().isBlank()
                        && value.asText().length() <= MAX_TEXT)) {
      throw Refusal.invalid(
          "Cannot use those %s. Post a JSON array of up to %s texts, none of them empty."
              .formatted(name, most));
    }
    return values.valueStream().map(JsonNode::asText).toList();
  }

  float[] vector(String name) {
    JsonNode values = fields.path(name);
    if (!values.isArray() || !values.valueStream().allMatch(JsonNode::isNumber)) {
      throw Refusal.invalid("Cannot use that " + name + ". Post it as a JSON array of numbers.");
    }
    return JSON.convertValue(values, float[].class);
  }
}
