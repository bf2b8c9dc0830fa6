package imgest.cluster.sync;

import static imgest.io.Jackson.JSON;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.io.AtomicFiles;
import imgest.io.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The last snapshot that one sync copied whole, as a file in the state folder. */
record SyncMark(Path file) {
  private static final int FORMAT = 1;

  /** Another target, other columns or another day is another sync. */
  static SyncMark of(Path stateDir, SyncSettings settings) {
    List<String> columns =
        settings.columns.stream().map(name -> name.toLowerCase(Locale.ROOT)).sorted().toList();
    String identity =
        Stream.of(
                settings.source,
                settings.target.name(),
                settings.dorisCatalog,
                columns,
                settings.dateColumn,
                settings.day)
            .map(String::valueOf)
            .collect(Collectors.joining("\n"));
    return new SyncMark(
        stateDir.resolve("syncs").resolve(Sha256.hex(identity).substring(0, 16) + ".json"));
  }

  OptionalLong read() {
    try {
      JsonNode mark = JSON.readTree(Files.readAllBytes(file));
      if (mark.path("format").asInt() != FORMAT || !mark.path("snapshot").isIntegralNumber()) {
        throw new IOException("it is damaged, or from a later imgest");
      }
      return OptionalLong.of(mark.get("snapshot").asLong());
    } catch (NoSuchFileException e) {
      return OptionalLong.empty();
    } catch (IOException e) {
      throw unusable(e, "Sync once without --incremental");
    }
  }

  /**
   * Fails now if {@link #write} would, after which the next sync would copy the same rows again.
   */
  void requireWritable() {
    try {
      AtomicFiles.checkWritable(file);
    } catch (IOException e) {
      throw unusable(e, "Name a writable folder with --state-dir");
    }
  }

  void write(long snapshot, String source, String target) {
    try {
      ObjectNode mark =
          JSON.createObjectNode()
              .put("format", FORMAT)
              .put("source", source)
              .put("target", target)
              .put("snapshot", snapshot);
      AtomicFiles.write(file, (mark + "\n").getBytes(UTF_8), AtomicFiles.Option.SYNC);
    } catch (IOException e) {
      throw unusable(e, "The rows were copied. Name a writable folder with --state-dir");
    }
  }

  private ImgestException unusable(IOException error, String remedy) {
    return new ImgestException(
        ErrorCode.STATE_UNAVAILABLE,
        "Cannot use %s, which holds the last synced snapshot: %s. %s."
            .formatted(file, ImgestException.reason(error), remedy),
        error);
  }
}
