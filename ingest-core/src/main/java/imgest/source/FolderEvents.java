package imgest.source;

import imgest.api.ImgestException;
import imgest.api.Listener;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystems;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchEvent;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** What the system reports of changes in some folders. Each must be added by itself. */
final class FolderEvents implements AutoCloseable {
  private final Listener listener;
  private final @Nullable WatchService service;
  private final AtomicBoolean warned = new AtomicBoolean();

  /** A folder keeps its key under any name, so the name that a scan last gave it counts. */
  private final Map<WatchKey, Path> folders = new ConcurrentHashMap<>();

  /**
   * Entries that appeared or were written to, and folders that are gone. Some may have been missed.
   */
  record Changes(Set<Path> created, Set<Path> modified, Set<Path> lost, boolean incomplete) {}

  FolderEvents(Listener listener) {
    this.listener = listener;
    this.service = open();
  }

  private @Nullable WatchService open() {
    try {
      return FileSystems.getDefault().newWatchService();
    } catch (IOException e) {
      warn(e);
      return null;
    }
  }

  /** Any thread may add a folder, also one that has been added before. */
  void add(Path folder) {
    try {
      if (service != null) {
        WatchKey key =
            folder.register(
                service,
                StandardWatchEventKinds.ENTRY_CREATE,
                StandardWatchEventKinds.ENTRY_MODIFY);
        folders.put(key, folder);
      }
    } catch (IOException e) {
      // The scan that is about to list the folder reports these.
      if (!(e instanceof NoSuchFileException
          || e instanceof AccessDeniedException
          || e instanceof NotDirectoryException)) {
        warn(e);
      }
    }
  }

  private void warn(IOException error) {
    if (!warned.getAndSet(true)) {
      listener.warning(
          "Cannot watch every folder: %s. New files there wait for the next scan. On Linux, raise fs.inotify.max_user_watches and max_user_instances."
              .formatted(ImgestException.reason(error)));
    }
  }

  /** Returns what has happened since the last call, without waiting. */
  Changes take() {
    Set<Path> created = new LinkedHashSet<>();
    Set<Path> modified = new LinkedHashSet<>();
    Set<Path> lost = new HashSet<>();
    boolean incomplete = false;
    for (WatchKey key : signalled()) {
      for (WatchEvent<?> event : key.pollEvents()) {
        if (event.context() instanceof Path name) {
          Set<Path> kind =
              event.kind().equals(StandardWatchEventKinds.ENTRY_CREATE) ? created : modified;
          Optional.ofNullable(folders.get(key)).ifPresent(folder -> kind.add(folder.resolve(name)));
        } else {
          incomplete = true;
        }
      }
      if (!key.reset()) {
        Optional.ofNullable(folders.remove(key)).ifPresent(lost::add);
      }
    }
    return new Changes(created, modified, lost, incomplete);
  }

  /** Collected before any is reset, or a file that is being written would keep this going. */
  private List<WatchKey> signalled() {
    return service == null
        ? List.of()
        : Stream.generate(service::poll).takeWhile(Objects::nonNull).toList();
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(service);
  }
}
