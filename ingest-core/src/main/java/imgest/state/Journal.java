package imgest.state;

import static imgest.io.Jackson.JSON;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import imgest.io.AtomicFiles;
import imgest.row.Column;
import imgest.row.Row;
import imgest.row.Version;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The latest note on each of many files, kept as JSON lines that are only ever appended. A line
 * that a crash tore, or a file of another format, is ignored: that costs only repeated work.
 */
public final class Journal {
  private static final String HEADER = "{\"format\":1}";

  private final Path file;

  /**
   * What is known of an item at one version.
   *
   * @param reason why it failed, or empty
   * @param decoder stands for the decoder and limits with which it would fail again, or 0
   * @param hash of the content that its rows were made from, or empty
   * @param fingerprint of those rows' vectors, to tell whether they are still the same
   * @param source the table that it came from, or empty
   */
  public record Note(
      Version version, String reason, int decoder, String hash, float fingerprint, String source) {
    /** Some Doris releases give back only seven digits. */
    private static final double TOLERANCE = 1e-5;

    static Note failed(Version version, String reason, int decoder) {
      return new Note(version, reason, decoder, "", 0, "");
    }

    public static Note stored(Version version, String hash, List<Row> rows) {
      Object source = requireNonNullElse(rows.get(0).get(Column.ITEM_SOURCE), "");
      return new Note(version, "", 0, hash, fingerprintOf(rows), source.toString().intern());
    }

    boolean describes(List<Row> rows) {
      return !hash.isEmpty()
          && Math.abs(fingerprintOf(rows) - fingerprint) < TOLERANCE * rows.size();
    }

    /** A projection on fixed, irregular weights. */
    private static float fingerprintOf(List<Row> rows) {
      double sum = 0;
      for (Row row : rows) {
        for (int i = 0; i < row.vector().length; i++) {
          sum += row.vector()[i] * (double) (i * 0x9E3779B9) / Integer.MAX_VALUE;
        }
      }
      return (float) sum;
    }
  }

  Journal(Path file) {
    this.file = file;
  }

  /** The notes, and whether the file is worth writing afresh. */
  record Contents(Map<String, Note> notes, boolean untidy) {}

  Contents read() throws IOException {
    Map<String, Note> notes = new HashMap<>();
    if (Files.notExists(file)) {
      return new Contents(notes, false);
    }
    try (BufferedReader in =
        new BufferedReader(new InputStreamReader(Files.newInputStream(file), UTF_8))) {
      if (!HEADER.equals(in.readLine())) {
        return new Contents(notes, true);
      }
      long lines = 0;
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        lines++;
        apply(line, notes);
      }
      return new Contents(notes, lines > 2L * notes.size());
    }
  }

  private static void apply(String line, Map<String, Note> notes) {
    JsonNode entry;
    try {
      entry = JSON.readTree(line);
    } catch (JsonProcessingException e) {
      return;
    }
    String path = entry.path("path").asText();
    if (entry.has("size")) {
      Version version =
          new Version(
              entry.path("size").asLong(),
              entry.path("mtime_ms").asLong(),
              entry.path("version").asText());
      notes.put(
          path,
          new Note(
              version,
              entry.path("reason").asText(),
              entry.path("decoder").asInt(),
              entry.path("hash").asText(),
              entry.path("fingerprint").floatValue(),
              entry.path("source").asText().intern()));
    } else {
      notes.remove(path);
    }
  }

  /** Adds notes. A null note withdraws the one before it. */
  void append(Map<String, ? extends @Nullable Note> notes) throws IOException {
    try (OutputStream out =
        Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
      write(out, Files.size(file) == 0 ? HEADER : "", notes);
    }
  }

  void replace(Map<String, Note> notes) throws IOException {
    AtomicFiles.write(file, out -> write(out, HEADER, notes));
  }

  private static void write(
      OutputStream target, String header, Map<String, ? extends @Nullable Note> notes)
      throws IOException {
    try (Writer out = new OutputStreamWriter(target, UTF_8.newEncoder())) {
      out.write(header);
      for (Map.Entry<String, ? extends @Nullable Note> entry : notes.entrySet()) {
        ObjectNode line = JSON.createObjectNode().put("path", entry.getKey());
        Note note = entry.getValue();
        if (note != null) {
          line.put("size", note.version().size()).put("mtime_ms", note.version().modifiedMillis());
          if (!note.version().label().isEmpty()) {
            line.put("version", note.version().label());
          }
          if (!note.hash().isEmpty()) {
            line.put("hash", note.hash()).put("fingerprint", note.fingerprint());
          }
          if (!note.source().isEmpty()) {
            line.put("source", note.source());
          }
          if (!note.reason().isEmpty()) {
            line.put("reason", note.reason()).put("decoder", note.decoder());
          }
        }
        // The newline comes first, so that a torn line never swallows the next.
        out.write("\n" + line);
      }
    }
  }
}
