package imgest.source;

import static java.util.Objects.requireNonNullElse;

import imgest.api.ErrorCode;
import imgest.api.ImgestException;
import imgest.api.Listener;
import imgest.api.Location;
import imgest.row.Item;
import imgest.row.Version;
import java.io.IOException;
import java.nio.file.ClosedWatchServiceException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Follows the file events under some roots, and makes the sources of a worker's runs. */
public final class FolderWatch implements AutoCloseable {
  private static final Duration ROUND = Duration.ofMillis(100);

  /** A file server's clock may be this far ahead. A later time is no sign of a recent write. */
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);

  private static final Object ABSENT = new Object();

  private final Map<Path, Object> identities = new ConcurrentHashMap<>();
  private final FolderEvents events;
  private final Roots roots;
  private final FolderSource folders;
  private final Arrivals arrivals;
  private final Duration settle;
  private final AtomicBoolean missed = new AtomicBoolean();
  private final Thread thread = new Thread(this::follow, "imgest-watch");

  /** A folder is watched from the moment that a scan first enters it. */
  public FolderWatch(Roots source, Duration settle, Listener listener) {
    this.events = new FolderEvents(listener);
    this.roots = source.entering(events::add);
    this.folders = roots.local();
    this.arrivals = new Arrivals(settle);
    this.settle = settle;
    thread.setDaemon(true);
    thread.start();
  }

  /** Returns a scan of every root. */
  public Source everything() {
    return new Watched(roots);
  }

  /** Returns a scan of one folder, or nothing if a scan of the roots would not enter it. */
  public Optional<Source> below(Location folder) {
    Roots part = roots.below(List.of(folder));
    return part.roots().isEmpty() ? Optional.empty() : Optional.of(new Watched(part));
  }

  /** Takes the files that have settled, if there are any. */
  public Optional<Source> arrived() {
    List<Item> files = arrivals.takeReady();
    return files.isEmpty() ? Optional.empty() : Optional.of(new FoundFiles(folders, files));
  }

  /** Says whether events were lost since the last call, so that only a scan finds their files. */
  public boolean takeMissed() {
    return missed.getAndSet(false);
  }

  /** Returns the roots that were not there at the last look. */
  public List<Path> missingRoots() {
    return folders.folders().stream().filter(root -> ABSENT.equals(identities.get(root))).toList();
  }

  public int waitingFiles() {
    return arrivals.size();
  }

  private void follow() {
    try {
      while (true) {
        Thread.sleep(ROUND.toMillis());
        FolderEvents.Changes changes = events.take();
        missed.compareAndSet(false, changes.incomplete());
        noticeNewRoots(changes.lost());
        Stream.concat(changes.created().stream(), changes.modified().stream())
            .distinct()
            .forEach(path -> folders.examine(path).ifPresent(this::note));
        // A new folder may have been filled before it was watched, or moved here full.
        FolderSource added =
            folders.below(folders.calls().foldersAmong(List.copyOf(changes.created())), false);
        if (!added.roots().isEmpty()) {
          added.scan(this::note);
        }
        arrivals.settle(folders::examine);
      }
    } catch (InterruptedException | ClosedWatchServiceException e) {
      Thread.currentThread().interrupt();
    } catch (ImgestException e) {
      if (e.code() != ErrorCode.INTERRUPTED) {
        throw e;
      }
    }
  }

  /** No event tells of a root that is made or mounted anew, since its parent is not watched. */
  private void noticeNewRoots(Set<Path> lost) {
    for (Path root : folders.folders()) {
      Object now = lost.contains(root) ? ABSENT : identity(root);
      Object before = identities.put(root, now);
      missed.compareAndSet(false, before != null && !now.equals(before) && !now.equals(ABSENT));
    }
  }

  private Object identity(Path folder) {
    try {
      return requireNonNullElse(folders.calls().attributes(folder).fileKey(), folder);
    } catch (IOException e) {
      return ABSENT;
    }
  }

  private void note(Item file) {
    missed.compareAndSet(false, !arrivals.note(file));
  }

  @Override
  public void close() {
    thread.interrupt();
    events.close();
  }

  /** A scan that leaves files which may still be written alone, and lets settled ones go first. */
  private final class Watched extends ForwardingSource {
    private final Map<String, Version> sentAhead = new ConcurrentHashMap<>();

    Watched(Source source) {
      super(source);
    }

    @Override
    public List<Item> arrivals() {
      List<Item> files = arrivals.takeReady();
      files.forEach(file -> sentAhead.put(file.key(), file.version()));
      return files;
    }

    @Override
    public boolean defers(Item file) {
      // An object appears only when it is whole.
      if (roots.ownsObject(file.key())) {
        return false;
      }
      long age = System.currentTimeMillis() - file.version().modifiedMillis();
      return file.version().equals(sentAhead.get(file.key()))
          || arrivals.holds(file.key())
          || (age < settle.toMillis() && age > -CLOCK_SKEW.toMillis() && arrivals.note(file));
    }
  }
}
