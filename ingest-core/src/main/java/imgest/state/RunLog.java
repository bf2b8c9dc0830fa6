package imgest.state;

import static imgest.io.Jackson.JSON;

import com.fasterxml.jackson.databind.node.ObjectNode;
import imgest.io.AtomicFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The records of one store's runs, as {@code runs/ORIGIN/RUN_ID.json} in its state folder. Each
 * origin keeps its own newest, so that a busy worker does not push a nightly job out.
 */
public final class RunLog {
  public static final int KEPT_AN_ORIGIN = 500;

  static final int FORMAT = 1;

  private static final String SUFFIX = ".json";
  private static final Pattern RUN_ID = Pattern.compile("run-\\d{8}T\\d{6}Z-\\p{XDigit}{6}");

  /** A living run writes its record every second. */
  private static final Duration SILENCE_OF_THE_DEAD = Duration.ofSeconds(30);

  private final Path folder;
  private final String store;

  public RunLog(StateFolder state) {
    this.folder = state.path().resolve("runs");
    this.store = state.store();
  }

  /** Returns the name of the store that the records are about. */
  public String store() {
    return store;
  }

  /** Returns the newest records, newest first. */
  public List<ObjectNode> recent(int limit) {
    List<Path> files =
        origins()
            .flatMap(origin -> files(origin).stream())
            .sorted(Comparator.comparing(Path::getFileName).reversed())
            .toList();
    List<ObjectNode> records = new ArrayList<>();
    String second = "";
    for (Path file : files) {
      // A name orders runs only to the second, so the last second is read whole.
      String startedIn = file.getFileName().toString().replaceFirst("Z.*", "");
      if (records.size() >= limit && !startedIn.equals(second)) {
        break;
      }
      second = startedIn;
      read(file).ifPresent(records::add);
    }
    return records.stream()
        .sorted(Comparator.comparing((ObjectNode run) -> time(run, "started_at")).reversed())
        .limit(limit)
        .toList();
  }

  public Optional<ObjectNode> find(String runId) {
    return RUN_ID.matcher(runId).matches()
        ? origins().flatMap(origin -> read(origin.resolve(runId + SUFFIX)).stream()).findFirst()
        : Optional.empty();
  }

  void write(String origin, String runId, ObjectNode fields) throws IOException {
    AtomicFiles.write(
        folder.resolve(origin).resolve(runId + SUFFIX), JSON.writeValueAsBytes(fields));
  }

  void delete(String origin, String runId) throws IOException {
    Files.deleteIfExists(folder.resolve(origin).resolve(runId + SUFFIX));
  }

  void dropOldest(String origin) throws IOException {
    List<Path> files = files(folder.resolve(origin));
    for (Path file : files.subList(0, Math.max(0, files.size() - KEPT_AN_ORIGIN))) {
      Files.deleteIfExists(file);
    }
  }

  private Stream<Path> origins() {
    return names(folder).map(folder::resolve);
  }

  private static List<Path> files(Path origin) {
    return names(origin).filter(name -> name.endsWith(SUFFIX)).map(origin::resolve).toList();
  }

  private static Stream<String> names(Path parent) {
    return Stream.ofNullable(parent.toFile().list()).flatMap(Stream::of).sorted();
  }

  /** History is worth showing in part, so a record that is damaged or too new is left out. */
  private static Optional<ObjectNode> read(Path file) {
    try {
      if (!(JSON.readTree(file.toFile()) instanceof ObjectNode run)
          || run.path("format").asInt() != FORMAT) {
        return Optional.empty();
      }
      Instant lastSign = Collections.max(List.of(time(run, "started_at"), time(run, "updated_at")));
      if (run.path("ended_at").isNull()
          && lastSign.plus(SILENCE_OF_THE_DEAD).isBefore(Instant.now())) {
        run.put("state", "interrupted");
      }
      return Optional.of(run);
    } catch (IOException | DateTimeException e) {
      return Optional.empty();
    }
  }

  private static Instant time(ObjectNode run, String field) {
    return Instant.parse(run.path(field).asText());
  }
}
