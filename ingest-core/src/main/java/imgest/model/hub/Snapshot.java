package imgest.model.hub;

import imgest.api.ImgestException;
import imgest.api.settings.Message;
import imgest.api.settings.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The files of one commit of a repository. Names are relative to its root, with forward slashes.
 * Every failure is an {@link ImgestException}.
 */
public final class Snapshot {
  /** Hashing anything larger on every start would be felt. */
  private static final long REHASH_LIMIT_BYTES = 4 << 20;

  private final ModelHub hub;
  private final RepositoryCache cache;
  private final Revision revision;
  private final Map<String, String> pins;

  Snapshot(ModelHub hub, RepositoryCache cache, Revision revision, Map<String, String> pins) {
    this.hub = hub;
    this.cache = cache;
    this.revision = revision;
    this.pins = pins;
  }

  /** Returns the same snapshot, but refusing these files if they have another SHA-256, in hex. */
  public Snapshot expecting(Map<String, String> sha256ByFileName) {
    Map<String, String> allPins = new HashMap<>(pins);
    sha256ByFileName.forEach((name, hash) -> allPins.put(name, hash.toLowerCase(Locale.ROOT)));
    return new Snapshot(hub, cache, revision, allPins);
  }

  /** Returns a file that must exist, downloading it unless it is cached. */
  public Path file(String name) {
    return inCache(
        name,
        () -> {
          Optional<Path> cached = cachedFile(name);
          return cached.isPresent() ? cached.get() : fetch(name).orElseThrow(() -> missing(name));
        });
  }

  /**
   * Like {@link #file}, but empty if the commit has no such file. Offline, a file that a cached
   * snapshot lacks counts as absent, since Python's {@code snapshot_download} records no absences.
   */
  public Optional<Path> optionalFile(String name) {
    if (pins.containsKey(name)) {
      return Optional.of(file(name));
    }
    return inCache(
        name,
        () -> {
          Optional<Path> cached = cachedFile(name);
          if (cached.isPresent() || revision.isKnownAbsent(name) || isOfflineWithFiles()) {
            return cached;
          }
          Optional<Path> fetched = fetch(name);
          if (fetched.isEmpty()) {
            revision.noteAbsent(name);
          }
          return fetched;
        });
  }

  /** Returns the file if it is cached. Never uses the network. */
  public Optional<Path> cachedFile(String name) {
    return inCache(
        name,
        () -> {
          Optional<Path> file = locate(name);
          if (file.isPresent()) {
            checkPin(name, file.get());
          }
          return file;
        });
  }

  /** Returns the file's SHA-256, in hex, if that takes neither reading it nor the network. */
  public Optional<String> knownSha256(String name) {
    if (pins.containsKey(name)) {
      return Optional.of(pins.get(name));
    }
    return inCache(
        name,
        () -> {
          Optional<Path> file = locate(name);
          return file.isPresent() ? RepositoryCache.sha256InBlobName(file.get()) : Optional.empty();
        });
  }

  private Optional<Path> locate(String name) throws IOException {
    return revision.commit().map(commit -> cache.file(commit, name)).filter(Files::isRegularFile);
  }

  private boolean isOfflineWithFiles() throws IOException {
    Optional<String> commit = revision.commit();
    return hub.isOffline() && commit.isPresent() && cache.hasFilesOf(commit.get());
  }

  private Optional<Path> fetch(String name) throws IOException {
    if (hub.isOffline()) {
      throw Failures.cannot(
          loading(name),
          "offline mode is on, and it is not cached in " + cache.folder(),
          Message.of(
              "Unset HF_HUB_OFFLINE and TRANSFORMERS_OFFLINE for one run, or give %s a local"
                  + " folder",
              Setting.MODEL));
    }
    if (!(revision.ask(hub.client(), name) instanceof RemoteFile.Present found)) {
      return Optional.empty();
    }
    RemoteFile remote = new RemoteFile(cache.repository(), found.commit(), name);
    new Download(hub, cache, remote, found, pins.get(name)).run();
    revision.saveAbsences();
    Path file = cache.file(found.commit(), name);
    checkPin(name, file);
    return Optional.of(file);
  }

  private void checkPin(String name, Path file) throws IOException {
    String pin = pins.get(name);
    if (pin == null) {
      return;
    }
    String actual = RepositoryCache.sha256InBlobName(file).orElse(null);
    if (actual == null && Files.size(file) <= REHASH_LIMIT_BYTES) {
      actual = Checksums.sha256(file);
    }
    if (actual != null && !actual.equals(pin)) {
      throw Failures.notThePinnedFile(
          loading(name), actual, pin, "Delete " + cache.folder() + " to download it again");
    }
  }

  private ImgestException missing(String name) {
    return Failures.cannot(
        loading(name),
        "%s has no such file at revision %s".formatted(hub.client().address(), revision.name()),
        "Check the model's name and, if HF_ENDPOINT is set, that the mirror has the model");
  }

  private String loading(String name) {
    return "load %s of %s".formatted(name, cache.repository());
  }

  private <T> T inCache(String name, CacheWork<T> work) {
    RepositoryCache.requireRelative("file name", name);
    try {
      return work.run();
    } catch (IOException e) {
      throw Failures.cacheUnusable(loading(name), cache.folder(), e);
    }
  }

  private interface CacheWork<T> {
    T run() throws IOException;
  }
}
