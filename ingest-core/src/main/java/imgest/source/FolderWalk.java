package imgest.source;

import imgest.api.ImgestException;
import imgest.api.Location;
import imgest.api.RunReport.Skipped;
import imgest.row.Item;
import imgest.row.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * One scan of some folders and files. A folder behind a link is entered only under the name that it
 * is given. Many threads ask the file system, since on a network mount each call is mostly a wait;
 * the visitor hears their findings on the calling thread.
 */
final class FolderWalk {
  private static final int THREADS = 32;
  private static final int ENTRIES_A_JOB = 128;
  private static final int WAITING_JOBS = 512;
  private static final int WAITING_REPORTS = 256;
  private static final List<Finding> END = List.of(visitor -> {});

  private final PathMap pathMap;
  private final FileFilter filter;
  private final FileCalls calls;
  private final boolean oneLevel;
  private final Consumer<Path> entering;
  private final BlockingQueue<List<Finding>> reports = new ArrayBlockingQueue<>(WAITING_REPORTS);
  private final AtomicInteger openJobs = new AtomicInteger();

  /** The folders that wait for the end of the round. Only the calling thread uses it. */
  private final List<Folder> behindLinks = new ArrayList<>();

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
    void tell(Source.Visitor visitor) throws InterruptedException;
  }

  private interface Job {
    void run(List<Finding> findings);
  }

  /** Gives the path under which a folder behind a link is scanned. */
  interface Naming {
    Path nameOf(Folder folder) throws InterruptedException;
  }

  FolderWalk(
      PathMap pathMap,
      FileFilter filter,
      FileCalls calls,
      boolean oneLevel,
      Consumer<Path> entering) {
    this.calls = calls;
    this.oneLevel = oneLevel;
    this.entering = entering;
    this.pathMap = pathMap;
    this.filter = filter;
  }

  private static Thread newThread(Runnable work) {
    Thread thread = new Thread(work, "imgest-walk");
    thread.setDaemon(true);
    return thread;
  }

  /** Each start comes with its root, which is itself or a folder above it. */
  void run(Map<Path, Path> starts, List<Path> namedItems, Naming naming, Source.Visitor visitor)
      throws InterruptedException {
    try {
      round(
          findings -> {
            reach(starts, this::approach);
            startNamed(namedItems);
          },
          visitor);
      while (!behindLinks.isEmpty()) {
        List<Folder> chosen = choose(naming, visitor);
        round(findings -> chosen.forEach(this::enter), visitor);
      }
    } finally {
      pool.shutdownNow();
    }
  }

  /** Names some folders as one round does, and returns those to enter, without entering them. */
  List<Path> name(Map<Path, Path> folders, Naming naming, Source.Visitor visitor)
      throws InterruptedException {
    try {
      round(findings -> reach(folders, this::holdBack), visitor);
      return choose(naming, visitor).stream().map(Folder::path).toList();
    } finally {
      pool.shutdownNow();
    }
  }

  /** Does a job and all that it starts. */
  private void round(Job job, Source.Visitor visitor) throws InterruptedException {
    start(job);
    for (List<Finding> report = reports.take(); !report.equals(END); report = reports.take()) {
      for (Finding finding : report) {
        finding.tell(visitor);
      }
    }
  }

  /** Names the waiting folders in a fixed order, so that the threads' timing decides nothing. */
  private List<Folder> choose(Naming naming, Source.Visitor visitor) throws InterruptedException {
    behindLinks.sort(
        Comparator.comparingInt((Folder folder) -> folder.real().getNameCount())
            .thenComparing(Folder::path));
    List<Folder> chosen = new ArrayList<>();
    for (Folder folder : behindLinks) {
      Path name = naming.nameOf(folder);
      if (name.equals(folder.path())) {
        chosen.add(folder);
      } else {
        visitor.otherName(pathMap.storedPrefix(folder.path()), pathMap.storedPrefix(name));
      }
    }
    behindLinks.clear();
    return chosen;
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

  private void startNamed(List<Path> files) {
    for (int from = 0; from < files.size() && !pool.isShutdown(); from += ENTRIES_A_JOB) {
      List<Path> chunk = files.subList(from, Math.min(files.size(), from + ENTRIES_A_JOB));
      start(findings -> findings.addAll(calls.each(chunk, this::named, (file, e) -> unseen(file))));
    }
  }

  private void reach(Map<Path, Path> starts, BiConsumer<Folder, List<Finding>> next) {
    starts.forEach(
        (path, root) ->
            start(
                findings -> {
                  try {
                    next.accept(calls.call(path, progress -> Folder.reach(path, root)), findings);
                  } catch (IOException e) {
                    findings.add(unreadable(path, e));
                  }
                }));
  }

  private void approach(Folder folder, List<Finding> findings) {
    if (folder.links() == 0) {
      enter(folder);
    } else {
      holdBack(folder, findings);
    }
  }

  private void holdBack(Folder folder, List<Finding> findings) {
    findings.add(visitor -> behindLinks.add(folder));
  }

  private void enter(Folder folder) {
    if (!folder.isInALoop()) {
      start(findings -> list(folder, findings));
    }
  }

  private void list(Folder folder, List<Finding> findings) {
    FolderListing listing = new FolderListing(folder.path(), entering);
    try {
      for (boolean first = true, more = true; more; first = false) {
        List<Path> chunk =
            calls.call(folder.path(), progress -> listing.next(ENTRIES_A_JOB, progress));
        if (first && chunk.isEmpty() && folder.parent() != null) {
          findings.add(visitor -> visitor.emptyFolder(pathMap.storedPrefix(folder.path())));
        }
        start(found -> examineAll(folder, chunk, found));
        more = chunk.size() == ENTRIES_A_JOB && !pool.isShutdown();
      }
      listing.close();
    } catch (IOException e) {
      // A folder that was removed since it was listed hides no file.
      if (!(e instanceof NoSuchFileException) || folder.parent() == null) {
        findings.add(unreadable(folder.path(), e));
      }
    }
  }

  private void examineAll(Folder folder, List<Path> entries, List<Finding> findings) {
    calls
        .each(entries, entry -> examine(folder, entry), (entry, e) -> failed(folder, entry, e))
        .forEach(rest -> rest.run(findings));
  }

  /** Looks at an entry, and returns what remains to be done if the look ended in time. */
  private Job examine(Folder folder, Path entry) {
    try {
      BasicFileAttributes attributes = attributes(entry);
      if (attributes.isDirectory()) {
        Folder inner = folder.inner(entry, attributes);
        return findings -> meet(inner, findings);
      }
      String key = pathMap.toStored(FileNames.text(entry));
      Finding file = file(entry, key, attributes, filter.skipsListed(folder.root(), entry, key));
      return findings -> {
        if (attributes.isSymbolicLink()) {
          findings.add(visitor -> visitor.danglingLink(pathMap.storedPrefix(entry)));
        }
        findings.add(file);
      };
    } catch (IOException e) {
      return failed(folder, entry, e);
    }
  }

  private Job failed(Folder folder, Path entry, IOException error) {
    return findings -> {
      if (!(error instanceof NoSuchFileException) && !filter.prunes(folder.root(), entry)) {
        findings.add(unreadable(entry, error));
      }
    };
  }

  private void meet(Folder folder, List<Finding> findings) {
    if (filter.prunes(folder.root(), folder.path())) {
      return;
    }
    if (!oneLevel) {
      approach(folder, findings);
    } else if (folder.links() == 0) {
      findings.add(visitor -> visitor.folder(Location.of(folder.path())));
    } else {
      findings.add(visitor -> visitor.linkedFolder(Location.of(folder.path())));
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

  private Finding named(Path file) {
    String key = pathMap.toStored(FileNames.text(file));
    try {
      BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
      return file(file, key, attributes, filter.skipsNamed(file, key));
    } catch (IOException e) {
      return unseen(file);
    }
  }

  /** Passes on a named file or mistyped folder that cannot be looked at: its read will say why. */
  private Finding unseen(Path file) {
    String key = pathMap.toStored(FileNames.text(file));
    Optional<Skipped> skipped = filter.skipsNamed(file, key);
    if (skipped.isPresent() && skipped.get() != Skipped.OTHER) {
      return visitor -> visitor.skipped(key, skipped.get());
    }
    return visitor -> visitor.item(new Item(key, new Version(0, 0), false));
  }

  private Finding file(
      Path file, String key, BasicFileAttributes attributes, Optional<Skipped> byPath) {
    // Reading a pipe or a device could block for ever.
    if (byPath.isPresent()
        || attributes.isOther()
        || !filter.mayHoldAnImage(file, key, attributes.size())) {
      return visitor -> visitor.skipped(key, byPath.orElse(Skipped.OTHER));
    }
    Item image = found(file, key, attributes);
    return visitor -> visitor.item(image);
  }

  static Item found(Path file, String key, BasicFileAttributes attributes) {
    return new Item(key, LocalFiles.stamp(attributes), Files.isReadable(file));
  }

  private static Finding unreadable(Path path, IOException error) {
    return visitor -> visitor.unreadable(FileNames.text(path), ImgestException.reason(error));
  }
}
