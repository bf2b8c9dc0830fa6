package imgest.source;

import static java.util.Objects.requireNonNull;

import imgest.api.FileStamp;
import imgest.api.ImageSource;
import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.RunReport.Skipped;
import imgest.api.SourceFile;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One scan of some folders and files. Links are followed, and keep their own path as the key. Many
 * threads ask the file system, since on a network mount each call is mostly a wait; the visitor
 * hears their findings on the calling thread.
 */
final class FolderWalk {
  private static final int THREADS = 32;
  private static final int ENTRIES_A_JOB = 128;
  private static final int WAITING_JOBS = 512;
  private static final int WAITING_REPORTS = 256;
  private static final List<Finding> END = List.of(visitor -> {});

  private final PathMap pathMap;
  private final FileFilter filter;
  private final boolean oneLevel;
  private final Consumer<Path> entering;
  private final BlockingQueue<List<Finding>> reports = new ArrayBlockingQueue<>(WAITING_REPORTS);
  private final AtomicInteger openJobs = new AtomicInteger();

  /** A thread that finds the queue full does the job itself, which bounds the memory. */
  private final ThreadPoolExecutor pool =
      new ThreadPoolExecutor(
          THREADS,
          THREADS,
          0,
          TimeUnit.SECONDS,
          new ArrayBlockingQueue<>(WAITING_JOBS),
          FolderWalk::newThread,
          new ThreadPoolExecutor.CallerRunsPolicy());

  private interface Finding {
    void tell(ImageSource.Visitor visitor) throws InterruptedException;
  }

  private interface Job {
    void run(List<Finding> findings);
  }

  /** The identity tells a link that leads back to this folder. */
  private record Folder(Path root, Path path, Object identity, @Nullable Folder parent) {
    boolean isInALoop() {
      return Stream.iterate(parent, Objects::nonNull, Folder::parent)
          .anyMatch(above -> above.identity.equals(identity));
    }
  }

  FolderWalk(PathMap pathMap, FileFilter filter, boolean oneLevel, Consumer<Path> entering) {
    this.oneLevel = oneLevel;
    this.entering = entering;
    this.pathMap = pathMap;
    this.filter = filter;
  }

  /** A call to a mount that has gone away may never return, and must not keep the process alive. */
  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "imgest-walk");
    thread.setDaemon(true);
    return thread;
  }

  /** Each start comes with its root, which is itself or a folder above it. */
  void run(Map<Path, Path> starts, Map<String, Path> namedFiles, ImageSource.Visitor visitor)
      throws InterruptedException {
    try {
      start(
          findings -> {
            startInChunks(starts.entrySet().iterator(), this::examineStart, 1);
            startInChunks(
                namedFiles.entrySet().iterator(),
                (named, found) -> found.add(named(named.getValue(), named.getKey())),
                ENTRIES_A_JOB);
          });
      for (List<Finding> report = reports.take(); !report.equals(END); report = reports.take()) {
        for (Finding finding : report) {
          finding.tell(visitor);
        }
      }
    } finally {
      pool.shutdownNow();
    }
  }

  private void start(Job job) {
    openJobs.incrementAndGet();
    pool.execute(
        () -> {
          List<Finding> findings = new ArrayList<>();
          try {
            job.run(findings);
          } catch (RuntimeException | Error e) {
            // A scan that lost a job must not pass for a complete one.
            findings.add(
                visitor -> {
                  throw e;
                });
          }
          report(findings);
          if (openJobs.decrementAndGet() == 0) {
            report(END);
          }
        });
  }

  private void report(List<Finding> findings) {
    try {
      reports.put(findings);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private <T> void startInChunks(
      Iterator<T> entries, BiConsumer<T, List<Finding>> examine, int size) {
    while (entries.hasNext() && !pool.isShutdown()) {
      List<T> chunk = new ArrayList<>();
      while (chunk.size() < size && entries.hasNext()) {
        chunk.add(entries.next());
      }
      start(findings -> chunk.forEach(entry -> examine.accept(entry, findings)));
    }
  }

  private void examineStart(Map.Entry<Path, Path> start, List<Finding> findings) {
    try {
      Folder folder = reach(start.getKey(), start.getValue());
      if (Stream.iterate(folder, Objects::nonNull, Folder::parent).noneMatch(Folder::isInALoop)) {
        list(folder, findings);
      }
    } catch (IOException e) {
      findings.add(unreadable(start.getKey(), e));
    }
  }

  private static Folder reach(Path path, Path root) throws IOException {
    return new Folder(
        root,
        path,
        identity(path, Files.readAttributes(path, BasicFileAttributes.class)),
        path.equals(root) ? null : reach(requireNonNull(path.getParent()), root));
  }

  private void list(Folder folder, List<Finding> findings) {
    entering.accept(folder.path());
    try (DirectoryStream<Path> listing = Files.newDirectoryStream(folder.path())) {
      Iterator<Path> entries = listing.iterator();
      if (!entries.hasNext() && folder.parent() != null) {
        findings.add(visitor -> visitor.emptyFolder(pathMap.storedPrefix(folder.path())));
      }
      startInChunks(entries, (entry, found) -> examine(folder, entry, found), ENTRIES_A_JOB);
    } catch (DirectoryIteratorException e) {
      findings.add(unreadable(folder.path(), requireNonNull(e.getCause())));
    } catch (IOException e) {
      // A folder that was removed since it was listed hides no file.
      if (!(e instanceof NoSuchFileException) || folder.parent() == null) {
        findings.add(unreadable(folder.path(), e));
      }
    }
  }

  private void examine(Folder folder, Path entry, List<Finding> findings) {
    try {
      BasicFileAttributes attributes = attributes(entry);
      if (!attributes.isDirectory()) {
        if (attributes.isSymbolicLink()) {
          findings.add(visitor -> visitor.danglingLink(pathMap.storedPrefix(entry)));
        }
        String key = pathMap.toStored(FileNames.text(entry));
        findings.add(file(entry, key, attributes, filter.skipsListed(folder.root(), entry, key)));
      } else if (!filter.prunes(folder.root(), entry)) {
        Folder inner = new Folder(folder.root(), entry, identity(entry, attributes), folder);
        if (oneLevel) {
          findings.add(visitor -> visitor.folder(Location.of(entry)));
        } else if (!inner.isInALoop()) {
          start(found -> list(inner, found));
        }
      }
    } catch (IOException e) {
      if (!(e instanceof NoSuchFileException) && !filter.prunes(folder.root(), entry)) {
        findings.add(unreadable(entry, e));
      }
    }
  }

  /** Returns a link's own attributes only if it leads nowhere. */
  private static BasicFileAttributes attributes(Path entry) throws IOException {
    try {
      return Files.readAttributes(entry, BasicFileAttributes.class);
    } catch (IOException e) {
      return Files.readAttributes(entry, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
    }
  }

  private static Object identity(Path folder, BasicFileAttributes attributes) throws IOException {
    return attributes.fileKey() != null ? attributes.fileKey() : folder.toRealPath();
  }

  private Finding named(Path file, String key) {
    Optional<Skipped> skipped = filter.skipsNamed(file, key);
    try {
      return file(file, key, Files.readAttributes(file, BasicFileAttributes.class), skipped);
    } catch (IOException e) {
      // Reading it fails too, and names it with the reason. So it does for a mistyped folder.
      if (skipped.isPresent() && skipped.get() != Skipped.OTHER) {
        return visitor -> visitor.skipped(key, skipped.get());
      }
      return visitor -> visitor.image(new SourceFile(key, new FileStamp(0, 0), false));
    }
  }

  private Finding file(
      Path file, String key, BasicFileAttributes attributes, Optional<Skipped> byPath) {
    // Reading a pipe or a device could block for ever.
    if (byPath.isPresent() || attributes.isOther() || !filter.mayHoldAnImage(file, key)) {
      return visitor -> visitor.skipped(key, byPath.orElse(Skipped.OTHER));
    }
    SourceFile image = found(file, key, attributes);
    return visitor -> visitor.image(image);
  }

  static SourceFile found(Path file, String key, BasicFileAttributes attributes) {
    return new SourceFile(key, LocalFiles.stamp(attributes), Files.isReadable(file));
  }

  private static Finding unreadable(Path path, IOException error) {
    return visitor -> visitor.unreadable(FileNames.text(path), ImgestException.reason(error));
  }
}
