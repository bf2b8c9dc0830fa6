package imgest.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import imgest.api.ErrorCode;
import imgest.api.Fingerprint;
import imgest.api.ImgestException;
import imgest.api.MetadataColumn;
import imgest.api.RunOptions;
import imgest.api.Shard;
import imgest.api.StoreInfo;
import imgest.api.VectorSpace;
import imgest.api.settings.Message;
import imgest.api.settings.Setting;
import imgest.io.AtomicFiles;
import imgest.media.picture.ImageDecoder;
import imgest.row.Column;
import imgest.row.Item;
import imgest.row.Keys;
import imgest.row.Row;
import imgest.row.Schema;
import imgest.row.Version;
import imgest.source.Versions;
import imgest.state.Journal.Note;
import imgest.store.RowReader;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/**
 * What runs on one store and shard remember between them: the files that failed, and what a
 * two-column table has no room for. While it is open, no other run can open it.
 */
public final class RunState implements AutoCloseable {
  private static final String CLAIM = "weights.txt";
  private static final Pattern SHARD_FOLDER = Pattern.compile("shard-(\\d+)-of-(\\d+)");

  private final Path folder;
  private final Notebook failures;
  private final Notebook rows;
  private final Notebook stills;
  private final ArchiveNotes archives;
  private @Nullable StateLock lock;

  private RunState(Path storeFolder, Shard shard, boolean writable) {
    this.folder = storeFolder.resolve("shard-" + shard.index() + "-of-" + shard.count());
    this.failures = new Notebook(folder.resolve("failures.jsonl"), writable);
    this.rows = new Notebook(folder.resolve("stamps.jsonl"), writable);
    this.stills = new Notebook(folder.resolve("live-photos.jsonl"), writable);
    this.archives = new ArchiveNotes(folder.resolve("archives.json"), writable);
  }

  /** Opens the state for a run: locked, unless it is a dry run. */
  public static RunState open(StateFolder state, RunOptions options) {
    return options.dryRun() ? readOnly(state, options.shard()) : locked(state, options.shard());
  }

  /** Opens the state for a run that writes. */
  public static RunState locked(StateFolder state, Shard shard) {
    RunState opened = new RunState(state.path(), shard, true);
    opened.lock = StateLock.acquire(opened.folder, state.store());
    opened.write(() -> Files.deleteIfExists(opened.folder.resolve(CLAIM)));
    // Only the holder of the lock writes here, so any draft is a killed run's.
    opened.write(() -> AtomicFiles.deleteDraftsIn(opened.folder));
    return opened;
  }

  /** Opens the state only to look at it. */
  public static RunState readOnly(StateFolder state, Shard shard) {
    return new RunState(state.path(), shard, false);
  }

  /** Opens the state of every shard that has run here, only to look at it. */
  public static List<RunState> ofAllShards(StateFolder state) {
    return Stream.of(requireNonNullElse(state.path().toFile().list(), new String[0]))
        .sorted()
        .map(SHARD_FOLDER::matcher)
        .filter(Matcher::matches)
        .map(name -> new Shard(Integer.parseInt(name.group(1)), Integer.parseInt(name.group(2))))
        .map(shard -> readOnly(state, shard))
        .toList();
  }

  public boolean isLocked() {
    return lock != null;
  }

  /** Returns the shard's folder, in which the holder of the lock may keep files of its own. */
  public Path folder() {
    return folder;
  }

  /** Without a store the notes are dropped: they were an earlier store's. */
  public void load(boolean storeExists) {
    if (!storeExists) {
      failures.clear();
      rows.clear();
    }
  }

  /** Refuses a model other than that of a running shard, which an empty table cannot show. */
  public void claim(VectorSpace space, StoreInfo store) {
    write(
        () -> {
          AtomicFiles.write(folder.resolve(CLAIM), space.weights().getBytes(UTF_8));
          try (DirectoryStream<Path> shards =
              Files.newDirectoryStream(requireNonNull(folder.getParent()), "shard-*")) {
            for (Path shard : shards) {
              Path claim = shard.resolve(CLAIM);
              if (Files.exists(claim)
                  && !Fingerprint.sameWeights(Files.readString(claim), space.weights())
                  && StateLock.isHeld(shard)) {
                throw new ImgestException(
                    ErrorCode.SPACE_MISMATCH,
                    Message.of(
                        "Cannot use %s with %s: another run is filling it with another model. Give"
                            + " every shard the same %s.",
                        space.model(), store.location(), Setting.MODEL));
              }
            }
          }
        });
  }

  /** Returns the version of the item that a row was made from, where that is known. */
  public @Nullable Version versionOf(Row row) {
    Version own = Version.of(row.columns());
    return own != null ? own : rows.get(row.item()).map(Note::version).orElse(null);
  }

  /** Returns the table that a row came from, or an empty text. */
  public String sourceOf(Schema store, Row row) {
    return store.columns().contains(Column.ITEM_SOURCE)
        ? requireNonNullElse((String) row.get(Column.ITEM_SOURCE), "")
        : rows.get(row.item()).map(Note::source).orElse("");
  }

  /** Returns the still of the Live Photo whose video a file was found to be, as it is now. */
  public Optional<String> stillOf(Item video) {
    return stills
        .get(video.key())
        .filter(note -> note.version().equals(video.version()))
        .map(note -> video.key().replaceFirst("\\w+$", note.reason()));
  }

  public void recordStill(Item video, String still) {
    stills.put(
        Map.of(video.key(), Note.failed(video.version(), FilenameUtils.getExtension(still), 0)));
  }

  public ArchiveNotes archives() {
    return archives;
  }

  /** Returns an item for each of these hashes that some item is thought to have. */
  public Collection<String> itemsWithHashes(RowReader store, Set<String> hashes) {
    return store.info().columns().contains(MetadataColumn.CONTENT_HASH)
        ? store.keysWithHashes(hashes).stream().map(Keys::itemOf).toList()
        : rows.pathsWithHashes(hashes);
  }

  /** Returns the hash of the bytes that all of an item's rows were made from, if that is known. */
  public @Nullable String hashOf(Schema store, List<Row> item) {
    if (!store.has(MetadataColumn.CONTENT_HASH)) {
      return rows.get(item.get(0).item())
          .filter(note -> note.describes(item))
          .map(Note::hash)
          .orElse(null);
    }
    String hash = item.get(0).metadata().contentHash();
    return item.stream().allMatch(row -> Objects.equals(row.metadata().contentHash(), hash))
        ? hash
        : null;
  }

  /** As {@link #hashOf}, without the vectors that would show a note to be out of date. */
  public @Nullable String likelyHashOf(Row row) {
    return Optional.ofNullable(row.metadata().contentHash())
        .or(() -> rows.get(row.item()).map(Note::hash).filter(hash -> !hash.isEmpty()))
        .orElse(null);
  }

  /** A file that could not be read is not among these: mending that leaves its time as it was. */
  public Optional<KnownFailure> knownDefect(Item item, RunOptions options) {
    return failures
        .get(item.key())
        .filter(
            note -> note.version().equals(item.version()) && wouldRecur(note.decoder(), options))
        .map(note -> failure(item.key(), note));
  }

  private static KnownFailure failure(String key, Note note) {
    return new KnownFailure(key, note.version(), note.reason(), note.decoder());
  }

  private static boolean wouldRecur(int decoder, RunOptions options) {
    return decoder == ImageDecoder.REVISION || decoder == limits(options);
  }

  /** Returns whether this is news. */
  public boolean recordFailure(Item item, String reason, ErrorCode code, RunOptions options) {
    int decoder =
        switch (code) {
          case BAD_IMAGE, SOURCE_REFUSED -> ImageDecoder.REVISION;
          case IMAGE_TOO_LARGE -> limits(options);
          default -> 0;
        };
    return remember(new KnownFailure(item.key(), Versions.bare(item.version()), reason, decoder));
  }

  public boolean remember(KnownFailure failure) {
    Note note = Note.failed(failure.version(), failure.reason(), failure.decoder());
    Optional<Note> old = failures.get(failure.path());
    if (!old.equals(Optional.of(note))) {
      failures.put(Map.of(failure.path(), note));
    }
    // A file that a new decoder fails in the same way is no news.
    return old.filter(
            known -> known.version().equals(note.version()) && known.reason().equals(note.reason()))
        .isEmpty();
  }

  public List<KnownFailure> failures() {
    return failures.all().entrySet().stream()
        .map(entry -> failure(entry.getKey(), entry.getValue()))
        .toList();
  }

  /** Returns the failures that would only happen again, by path. */
  public Map<String, KnownFailure> defects(RunOptions options) {
    return failures().stream()
        .filter(failure -> wouldRecur(failure.decoder(), options))
        .collect(Collectors.toMap(KnownFailure::path, failure -> failure));
  }

  /** A file that was too large is tried again when a limit or the heap changes. Never 0 or more. */
  private static int limits(RunOptions options) {
    return Objects.hash(
            ImageDecoder.REVISION,
            options.maxPixels(),
            options.maxFileBytes(),
            options.settings().get(Setting.MAX_PAGES),
            options.settings().get(Setting.DOCUMENT_TIMEOUT).toSeconds(),
            Runtime.getRuntime().maxMemory() >> 26)
        | Integer.MIN_VALUE;
  }

  public void forgetFailure(String item) {
    failures.remove(List.of(item));
  }

  public void recordStored(Schema store, Map<String, Note> stored) {
    failures.remove(stored.keySet());
    Map<String, Note> needed = new HashMap<>(stored);
    if (store.has(MetadataColumn.CONTENT_HASH)) {
      needed
          .values()
          .removeIf(
              note ->
                  store.columns().containsAll(note.version().columns().schema().columns())
                      && (note.source().isEmpty() || store.columns().contains(Column.ITEM_SOURCE)));
    }
    rows.put(needed);
  }

  /** Takes each item's old key with its new one. */
  public void recordCopied(Map<String, String> keys) {
    Map<String, Note> copies = new HashMap<>();
    keys.forEach((from, to) -> rows.get(from).ifPresent(note -> copies.put(to, note)));
    rows.put(copies);
  }

  public void recordDeleted(Collection<String> items) {
    failures.remove(items);
    rows.remove(items);
  }

  private interface Change {
    void apply() throws IOException;
  }

  private void write(Change change) {
    try {
      change.apply();
    } catch (IOException e) {
      throw StateFolder.unusable(folder, e);
    }
  }

  @Override
  public void close() {
    if (lock != null) {
      try {
        archives.save();
      } finally {
        write(lock::close);
      }
    }
  }
}
