package imgest.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.MetadataColumn;
import imgest.api.RunOptions;
import imgest.api.Shard;
import imgest.api.StoreInfo;
import imgest.api.StoredImage;
import imgest.api.VectorSpace;
import imgest.api.settings.Message;
import imgest.api.settings.Setting;
import imgest.embed.CrashGuard;
import imgest.embed.DecodeTrial;
import imgest.embed.Outcome;
import imgest.io.AtomicFiles;
import imgest.media.picture.ImageDecoder;
import imgest.model.Fingerprint;
import imgest.row.Item;
import imgest.row.Row;
import imgest.row.Version;
import imgest.state.Journal.Note;
import imgest.store.VectorStore;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What runs on one store and shard remember between them: the files that failed, and what a
 * two-column table has no room for. While it is open, no other run can open it.
 */
public final class RunState implements AutoCloseable {
  private static final String CLAIM = "weights.txt";

  private final Path folder;
  private final Notebook failures;
  private final Notebook rows;
  private @Nullable StateLock lock;

  private RunState(Path storeFolder, Shard shard, boolean writable) {
    this.folder = storeFolder.resolve("shard-" + shard.index() + "-of-" + shard.count());
    this.failures = new Notebook(folder.resolve("failures.jsonl"), writable);
    this.rows = new Notebook(folder.resolve("stamps.jsonl"), writable);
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

  /** Without a store the notes are dropped: they were an earlier store's. */
  public void load(Optional<VectorStore> store) {
    if (store.isEmpty()) {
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

  /** Returns the size and time at which a row's file was embedded, where that is known. */
  public Function<StoredImage, @Nullable Version> stamps(StoreInfo store) {
    return holdsStamps(store)
        ? row -> Version.of(row.metadata())
        : row -> rows.get(row.path()).map(Note::stamp).orElse(null);
  }

  /** Returns a path for each of these hashes that some row is thought to have. */
  public Collection<String> pathsWithHashes(VectorStore store, Set<String> hashes) {
    return holdsHashes(store.info()) ? store.pathsWithHashes(hashes) : rows.pathsWithHashes(hashes);
  }

  /** Returns the hash of the bytes that this very vector was made from, if that is known. */
  public @Nullable String hashOf(StoreInfo store, Row row) {
    return holdsHashes(store)
        ? row.metadata().contentHash()
        : rows.get(row.path())
            .filter(note -> note.describes(row.vector()))
            .map(Note::hash)
            .orElse(null);
  }

  /** As {@link #hashOf}, without the vector that would show a note to be out of date. */
  public @Nullable String likelyHashOf(StoreInfo store, StoredImage row) {
    return holdsHashes(store)
        ? row.metadata().contentHash()
        : rows.get(row.path()).map(Note::hash).filter(hash -> !hash.isEmpty()).orElse(null);
  }

  /** A file that could not be read is not among these: mending that leaves its time as it was. */
  public Optional<String> knownDefect(Item file, RunOptions options) {
    return failures
        .get(file.path())
        .filter(note -> note.stamp().equals(file.stamp()) && wouldRecur(note.decoder(), options))
        .map(Note::reason);
  }

  private static boolean wouldRecur(int decoder, RunOptions options) {
    return decoder == ImageDecoder.REVISION || decoder == limits(options);
  }

  /** Returns whether this is news. */
  public boolean recordFailure(Outcome.Failed failed, RunOptions options) {
    int decoder =
        switch (failed.code()) {
          case BAD_IMAGE -> ImageDecoder.REVISION;
          case IMAGE_TOO_LARGE -> limits(options);
          default -> 0;
        };
    Version stamp = failed.file().stamp();
    return remember(
        new KnownFailure(
            failed.file().path(), stamp.size(), stamp.modifiedMillis(), failed.reason(), decoder));
  }

  public boolean remember(KnownFailure failure) {
    Note note = Note.failed(failure.stamp(), failure.reason(), failure.decoder());
    boolean isNew = !failures.get(failure.path()).equals(Optional.of(note));
    if (isNew) {
      failures.put(Map.of(failure.path(), note));
    }
    return isNew;
  }

  public List<KnownFailure> failures() {
    List<KnownFailure> all = new ArrayList<>();
    failures
        .all()
        .forEach(
            (path, note) ->
                all.add(
                    new KnownFailure(
                        path,
                        note.stamp().size(),
                        note.stamp().modifiedMillis(),
                        note.reason(),
                        note.decoder())));
    return all;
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
            Runtime.getRuntime().maxMemory() >> 26)
        | Integer.MIN_VALUE;
  }

  public void forgetFailure(Item file) {
    failures.remove(List.of(file.path()));
  }

  public void recordStored(StoreInfo store, Map<String, Note> stored) {
    failures.remove(stored.keySet());
    if (needsNotes(store)) {
      rows.put(stored);
    }
  }

  /** Takes each old path with its new one. */
  public void recordCopied(StoreInfo store, Map<String, String> paths) {
    if (needsNotes(store)) {
      Map<String, Note> copies = new HashMap<>();
      paths.forEach((from, to) -> rows.get(from).ifPresent(note -> copies.put(to, note)));
      rows.put(copies);
    }
  }

  public void recordDeleted(StoreInfo store, List<String> paths) {
    failures.remove(paths);
    if (needsNotes(store)) {
      rows.remove(paths);
    }
  }

  public Path scratchFile() {
    return folder.resolve("displaced.tmp");
  }

  public CrashGuard crashGuard() {
    return new CrashGuard(folder, DecodeTrial.inAnotherJvm());
  }

  private static boolean holdsStamps(StoreInfo store) {
    return store.columns().contains(MetadataColumn.FILE_SIZE)
        && store.columns().contains(MetadataColumn.FILE_MTIME_MS);
  }

  private static boolean holdsHashes(StoreInfo store) {
    return store.columns().contains(MetadataColumn.CONTENT_HASH);
  }

  private static boolean needsNotes(StoreInfo store) {
    return !holdsStamps(store) || !holdsHashes(store);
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
      write(lock::close);
    }
  }
}
