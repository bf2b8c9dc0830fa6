package imgest.workflow;

import static imgest.io.Jackson.JSON;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.node.ObjectNode;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.io.AtomicFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * What one step hands the next, as JSON Lines: a head that names the operator, and then a line for
 * each file. It appears only when it is complete.
 */
public final class Manifest {

  private static final int FORMAT = 1;

  private final Path file;
  private final JsonNode head;

  private Manifest(Path file, JsonNode head) {
    this.file = file;
    this.head = head;
  }

  /** Reads the head, which must be this operator's. */
  static Manifest open(Path file, String operator) {
    JsonNode head = read(file, lines -> lines.hasNextValue() ? lines.nextValue() : JSON.nullNode());
    if (!head.path("type").asText().equals("manifest")) {
      throw unusable(file, "it is no manifest. Name the --output of " + operator);
    }
    if (head.path("format").asInt() != FORMAT) {
      throw unusable(file, "its format is " + head.path("format") + ". Upgrade imgest");
    }
    if (!head.path("operator").asText().equals(operator)) {
      throw unusable(
          file,
          "it is from " + head.path("operator").asText() + ". Name the --output of " + operator);
    }
    return new Manifest(file, head);
  }

  JsonNode field(String name) {
    if (!head.hasNonNull(name)) {
      throw unusable(file, "its first line has no " + name + ". Run the step before again");
    }
    return head.get(name);
  }

  Optional<String> optionalText(String name) {
    return Optional.ofNullable(head.path(name).textValue());
  }

  void forEachPath(Consumer<String> action) {
    read(
        file,
        lines -> {
          lines.nextValue();
          while (lines.hasNextValue()) {
            JsonNode path = lines.nextValue().path("path");
            if (!path.isTextual() || path.asText().isEmpty()) {
              throw unusable(
                  file,
                  "line %s has no path. Mend or delete it"
                      .formatted(lines.getCurrentLocation().getLineNr()));
            }
            action.accept(path.asText());
          }
          return true;
        });
  }

  private interface Reading<T> {
    T apply(MappingIterator<JsonNode> lines) throws IOException;
  }

  private static <T> T read(Path file, Reading<T> reading) {
    try (InputStream in = Files.newInputStream(file);
        MappingIterator<JsonNode> lines = JSON.readerFor(JsonNode.class).readValues(in)) {
      return reading.apply(lines);
    } catch (JsonProcessingException e) {
      String line = e.getLocation() == null ? "it" : "line " + e.getLocation().getLineNr();
      throw unusable(file, line + " is not JSON. Run the step before again");
    } catch (IOException e) {
      throw unusable(file, ImgestException.reason(e) + ". Check that the step before wrote it");
    }
  }

  private static ImgestException unusable(Path file, String causeAndRemedy) {
    return ImgestException.invalid(
        "Cannot read the manifest " + file + ": " + causeAndRemedy + ".");
  }

  static void checkWritable(Path file) {
    try {
      AtomicFiles.checkWritable(file);
    } catch (IOException e) {
      throw unwritable(file, e);
    }
  }

  /** Writes the head, and then each line that the last argument gives. */
  public static void write(
      Path file, String operator, Map<String, ?> fields, Consumer<Consumer<Map<String, ?>>> lines) {
    ObjectNode head =
        JSON.createObjectNode()
            .put("type", "manifest")
            .put("format", FORMAT)
            .put("operator", operator);
    head.setAll(JSON.<ObjectNode>valueToTree(fields));
    try {
      AtomicFiles.write(
          file,
          out -> {
            writeLine(out, head);
            lines.accept(line -> writeLine(out, line));
          },
          AtomicFiles.Option.SYNC);
    } catch (UncheckedIOException e) {
      throw unwritable(file, requireNonNull(e.getCause()));
    } catch (IOException e) {
      throw unwritable(file, e);
    }
  }

  private static void writeLine(OutputStream out, Object line) {
    try {
      out.write(JSON.writeValueAsBytes(line));
      out.write('\n');
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static ImgestException unwritable(Path file, IOException error) {
    return new ImgestException(
        ErrorCode.EXPORT_FAILED,
        "Cannot write the manifest %s: %s. Name a file in a writable folder with --output."
            .formatted(file, ImgestException.reason(error)),
        error);
  }
}
